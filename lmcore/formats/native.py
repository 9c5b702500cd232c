"""A back-off model in our own file format."""

from pathlib import Path

from lmcore.counts.trie import Trie
from lmcore.counts.vocabulary import Vocabulary
from lmcore.estimators.backoff import BackoffModel
from lmcore.formats.container import Arrays, pack_words, read_container, unpack_words, write_container


def write_native(model: BackoffModel, path: Path) -> None:
    arrays: Arrays = {"words": pack_words(model.vocabulary.words)}
    for name, tables in (
        ("keys", model.trie.keys),
        ("probabilities", model.probabilities),
        ("weights", model.weights),
    ):
        arrays |= {f"{name}.{depth}": table for depth, table in enumerate(tables)}
    write_container(path, {"order": model.order}, arrays)


def read_native(path: Path) -> BackoffModel:
    facts, arrays = read_container(path)
    depths = range(facts["order"])
    return BackoffModel(
        Vocabulary(unpack_words(arrays["words"])),
        Trie([arrays[f"keys.{depth}"] for depth in depths]),
        [arrays[f"probabilities.{depth}"] for depth in depths],
        [arrays[f"weights.{depth}"] for depth in depths[:-1]],
    )
