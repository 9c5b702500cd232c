"""A command replaces only a file of the kind that it writes, so that a slip after `-o` loses no prose."""

import gzip
import re
import sqlite3
import zlib
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from foreword.cli.terminal import Failure

_HEAD = 1 << 16
"""In bytes: a model shows its kind within this."""
_ARPA = re.compile(rb"(?:\s|#[^\n]*\n)*+\\data\\\s+ngram\s")
"""The format lets anything stand before its data, but then an essay that quotes a model would be one."""


def refuse_to_replace(output: Path, kind: str, is_of_kind: Callable[[Path], bool]) -> None:
    if output.is_file() and output.stat().st_size and not is_of_kind(output):
        raise Failure(f"{output} exists and is not a {kind}. Choose another name, or delete it first.")


def is_model(path: Path) -> bool:
    """Whether it is in a format that Foreword exports."""
    from lmcore.storage.container import MAGIC

    with path.open("rb") as file:
        head = file.read(_HEAD)
    try:
        if head.startswith(b"SQLite format 3\0"):
            with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as database:
                tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            return bool(tables) and all(re.fullmatch(r"ngrams_\d+", name) for (name,) in tables)
        if head.startswith(b"\x1f\x8b"):
            with gzip.open(path) as unzipped:
                head = unzipped.read(_HEAD)
    except (sqlite3.Error, gzip.BadGzipFile, zlib.error, EOFError):
        return False
    # A book may well open with the word FOREWORD, but not with the zero bytes of a version after it.
    return (head.startswith(MAGIC) and head[len(MAGIC) + 1 :].startswith(bytes(3))) or bool(_ARPA.match(head))
