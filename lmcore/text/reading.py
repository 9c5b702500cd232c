"""Reads strings and files as sentences of tokens, for training and judging models."""

import gzip
import io
import os
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO, cast

from lmcore.errors import InputError
from lmcore.scheme import SPACE, Unit
from lmcore.text.decoding import EncodingOf, decode_blocks, detect_encoding
from lmcore.text.markup import syntax_for
from lmcore.text.markup.plain import PLAIN
from lmcore.text.masks import OPAQUE, SKIP
from lmcore.text.sentences import sentence_runs
from lmcore.text.syntax import Syntax
from lmcore.text.words import NUMBER
from lmcore.vocabulary import END, START

_GZIP_MAGIC = b"\x1f\x8b"
BLOCK = 1 << 24
"""A file is read so many bytes at a time."""
_LOOKAHEAD = 1 << 20
"""Markup that is open at the end of a block has so many characters in which to close."""


def tokenize(
    text: str, *, tokenized: bool = False, unit: Unit = "word", name: str = ""
) -> Iterator[list[str]]:
    """The sentences of a text, read as the editor reads a file of that `name`; by default, as plain text.

    If it is already `tokenized`, each line is a sentence, and its tokens are parted by white space.
    """
    return _sentences(iter([text]), tokenized, unit, name)


def _sentences(blocks: Iterator[str], tokenized: bool, unit: Unit, name: str) -> Iterator[list[str]]:
    if tokenized:
        for words in map(str.split, _lines(blocks)):
            if words and (words[0] == START or words[-1] == END):  # Other toolkits want these written out.
                words = words[words[0] == START : len(words) - (words[-1] == END)]
            yield words if unit == "word" else characters(" ".join(words))
        return
    for runs in chain.from_iterable(map(sentence_runs, _masks(blocks, syntax_for(name) or PLAIN))):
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


def _lines(blocks: Iterator[str]) -> Iterator[str]:
    newlines, rest = io.IncrementalNewlineDecoder(None, translate=True), ""
    for block in blocks:
        *lines, rest = (rest + newlines.decode(block)).split("\n")
        yield from lines
    if rest := rest + newlines.decode("", final=True):
        yield rest


def _masks(blocks: Iterator[str], syntax: Syntax) -> Iterator[str]:
    """The mask of a text, parted where its pieces are, and so between sentences."""
    text = next(blocks, "")
    for block in blocks:
        ahead = text + block[:_LOOKAHEAD]
        end = max(cut.start for cut in syntax.cuts(ahead) if cut.start <= len(text))
        yield syntax.mask(ahead)[:end]
        text = text[end:] + block
    yield syntax.mask(text)


def characters(text: str) -> list[str]:
    return [SPACE if character.isspace() else character for character in text]


def read_text(file: BinaryIO, source: object, encoding_of: EncodingOf = detect_encoding) -> Iterator[str]:
    """The text of a file, which may be gzipped, in blocks. Errors call it `source`."""
    buffered = file if isinstance(file, io.BufferedReader) else io.BufferedReader(cast(io.RawIOBase, file))
    is_zipped = buffered.peek().startswith(_GZIP_MAGIC)
    try:
        yield from decode_blocks(
            _blocks(gzip.GzipFile(fileobj=buffered) if is_zipped else buffered), encoding_of
        )
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{source}: its gzip data is damaged or cut short. Copy it again.") from error
    except InputError as error:
        raise InputError(f"{source}: {error}. Give a text file.") from error


def _blocks(file: io.BufferedIOBase) -> Iterator[bytes]:
    while len(block := file.read(BLOCK)) == BLOCK:
        yield block + file.readline(BLOCK)  # No encoding is then guessed from half a character.
    yield block


def read_stream(
    file: BinaryIO,
    source: object,
    *,
    tokenized: bool,
    unit: Unit,
    name: str = "",
    encoding_of: EncodingOf = detect_encoding,
) -> Iterator[list[str]]:
    """The sentences of an open file. See `read_text` and `tokenize`."""
    return _sentences(read_text(file, source, encoding_of), tokenized, unit, name)


def read_sentences(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    tokenized: bool = False,
    unit: Unit = "word",
) -> Iterator[list[str]]:
    """The sentences of one file or several, plain or gzipped. See `tokenize`."""
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        with path.open("rb") as file:
            yield from read_stream(
                file, path, tokenized=tokenized, unit=unit, name=path.name.removesuffix(".gz")
            )
