"""Strings and files in, sentences of tokens out, for training and judging models."""

import gzip
import os
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from lmcore.counts.vocabulary import END, START
from lmcore.errors import InputError
from lmcore.scheme import SPACE, Unit
from lmcore.text.decoding import decode
from lmcore.text.markup import syntax_for
from lmcore.text.markup.plain import PLAIN
from lmcore.text.masks import OPAQUE, SKIP
from lmcore.text.sentences import sentence_runs
from lmcore.text.words import NUMBER

_GZIP_MAGIC = b"\x1f\x8b"


def tokenize(
    text: str, *, tokenized: bool = False, unit: Unit = "word", name: str = ""
) -> Iterator[list[str]]:
    """The sentences of a text, read as the editor reads a file of that `name`; by default, as plain text.

    If it is already `tokenized`, each line is a sentence, and its tokens are parted by white space.
    """
    if tokenized:
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        for words in map(str.split, lines if lines[-1] else lines[:-1]):
            if words and (words[0] == START or words[-1] == END):  # Other toolkits want these written out.
                words = words[words[0] == START : len(words) - (words[-1] == END)]
            yield words if unit == "word" else characters(" ".join(words))
        return
    for runs in sentence_runs((syntax_for(name) or PLAIN).mask(text)):
        if unit == "char":
            yield characters(" ".join(run.source for run in runs).replace(SKIP, "").replace(OPAQUE, ""))
        else:
            spelt = (
                (run.source, form, span)
                for run in runs
                for form, span in zip(run.forms, run.spans, strict=True)
            )
            yield [
                source[slice(*span)].replace(SKIP, "") if form == NUMBER else form
                for source, form, span in spelt
            ]


def characters(text: str) -> list[str]:
    return [SPACE if character.isspace() else character for character in text]


def unpack(data: bytes, name: object) -> str:
    """The text of a file's bytes, which may be gzipped."""
    try:
        return decode(gzip.decompress(data) if data.startswith(_GZIP_MAGIC) else data)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{name}: its gzip data is damaged or cut short. Copy it again.") from error
    except InputError as error:
        raise InputError(f"{name}: {error}. Give a text file.") from error


def read_sentences(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    tokenized: bool = False,
    unit: Unit = "word",
) -> Iterator[list[str]]:
    """The sentences of one file or several, plain or gzipped. See `tokenize`."""
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        text = unpack(path.read_bytes(), path)
        yield from tokenize(text, tokenized=tokenized, unit=unit, name=path.name.removesuffix(".gz"))
