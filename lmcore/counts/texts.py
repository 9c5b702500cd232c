"""The stored form of ids, spellings and layers, and working on runs of sentences as ids."""

import json
import zlib
from collections.abc import Iterator, Mapping

import numpy as np

from lmcore.arrays import Ints
from lmcore.counts.layers import Layer
from lmcore.counts.ledger import START_ID, DamageError
from lmcore.counts.trie import Trie


def to_blob(ids: Ints) -> bytes:
    return ids.astype("<i4", copy=False).tobytes()


def to_ids(blob: bytes) -> Ints:
    return np.frombuffer(blob, "<i4")


def to_spellings(spelt: str) -> dict[tuple[str, int], int]:
    return {(form, place): number for form, place, number in json.loads(spelt)}


def layer_to_blobs(layer: Layer) -> Iterator[tuple[str, bytes]]:
    """Each blob ends in its CRC-32."""
    arrays = {"spectrum": to_blob(layer.spectrum)}
    for depth, keys in enumerate(layer.trie.keys):
        arrays[f"keys.{depth}"] = keys.astype("<i8", copy=False).tobytes()
        arrays[f"counts.{depth}"], arrays[f"tallies.{depth}"] = (
            to_blob(layer.counts[depth]),
            to_blob(layer.tallies[depth]),
        )
        while arrays:
            name, data = arrays.popitem()
            yield name, data + zlib.crc32(data).to_bytes(4, "little")


def layer_from_blobs(blobs: Mapping[str, bytes], order: int) -> Layer:
    def array(name: str, kind: str = "<i4") -> Ints:
        data = memoryview(blobs[name])
        if zlib.crc32(data[:-4]).to_bytes(4, "little") != data[-4:]:
            raise DamageError(name)
        return np.frombuffer(data[:-4], kind)

    return Layer(
        Trie([array(f"keys.{depth}", "<i8") for depth in range(order)]),
        [array(f"counts.{depth}") for depth in range(order)],
        [array(f"tallies.{depth}").reshape(-1, 4) for depth in range(order)],
        array("spectrum").reshape(-1, 4),
    )


def sentence_bounds(ids: Ints) -> Ints:
    return np.append((ids == START_ID).nonzero()[0], len(ids))


def differing_sentences(new: Ints, old: Ints) -> tuple[Ints, Ints]:
    """Two texts without the sentences that open and close both, which is most of a saved file."""

    def agreement(a: Ints, b: Ints) -> int:
        shorter = min(len(a), len(b))
        return int(np.append(a[:shorter] != b[:shorter], True).argmax())

    bounds = sentence_bounds(new)
    head = bounds[bounds <= agreement(new, old)][-1]
    tail = len(new) - bounds[bounds >= len(new) - agreement(new[head:][::-1], old[head:][::-1])][0]
    return new[head : len(new) - tail], old[head : len(old) - tail]
