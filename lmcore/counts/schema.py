"""The tables of a count store, and opening one."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from lmcore.counts.vocabulary import END, START, UNKNOWN
from lmcore.errors import InputError

_PATIENCE_SECONDS = 600
"""How long to wait for another process. Nothing that answers a key press ever waits here."""
_PAGE_BYTES = 16_384
"""Larger pages load a model faster, and make each save write more."""
RESERVED = START, END, UNKNOWN
"""They have the first ids in every store, and no frequency."""
START_ID = RESERVED.index(START)


class DamageError(ValueError):
    """What is stored is not what was written. SQLite itself notices only damage to its own structure."""


_FORMAT_1 = [
    # A file that could not be learnt has a problem instead of a digest.
    "CREATE TABLE files (name TEXT PRIMARY KEY, stamp TEXT, digest TEXT, problem TEXT)",
    "CREATE INDEX files_by_digest ON files (digest)",
    # Each distinct text's contribution: its word ids (int32), and its spellings as JSON.
    "CREATE TABLE texts (digest TEXT PRIMARY KEY, size INTEGER, ids BLOB, spellings TEXT)",
    # The texts again, cut up and shuffled for sampling: see `passages.py`.
    """CREATE TABLE stretches (
        rank INTEGER, digest TEXT, start INTEGER, size INTEGER, PRIMARY KEY (rank, digest, start)
    ) WITHOUT ROWID""",
    # `forms` is the word's line of spellings: see `spellings.py`.
    "CREATE TABLE words (word TEXT PRIMARY KEY, id INTEGER, count INTEGER, forms TEXT) WITHOUT ROWID",
    *(f"INSERT INTO words VALUES ('{word}', {index}, 0, '')" for index, word in enumerate(RESERVED)),
    # The arrays of the bottom layer of counts. With none here, the texts must be counted again.
    "CREATE TABLE arrays (name TEXT PRIMARY KEY, crc INTEGER, data BLOB)",
    # Sentences added (1) and removed (-1) since those arrays were counted.
    "CREATE TABLE changes (id INTEGER PRIMARY KEY, sign INTEGER, ids BLOB)",
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT)",
]
_MIGRATIONS = [_FORMAT_1]


def connect(path: Path | None) -> sqlite3.Connection:
    """Open a store, creating or migrating it as needed. With no path it lives in memory."""
    db = sqlite3.connect(
        path or ":memory:", timeout=_PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
    )
    try:
        # The default rollback journal, unlike WAL, keeps no old pages once a change is done.
        db.execute("PRAGMA secure_delete = ON")
        db.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
        migrate(db, _MIGRATIONS, path)
    except BaseException:
        db.close()
        raise
    return db


def format_of(db: sqlite3.Connection) -> int:
    """How many migrations it has been through."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection, migrations: Sequence[Sequence[str]], path: Path | None) -> None:
    """Run the statements of each migration that a database has not been through, all or none."""
    if (version := format_of(db)) > len(migrations):
        raise InputError(f"{path} was written by a newer Foreword (format {version}). Upgrade to use it.")
    if version < len(migrations):
        with transaction(db, write=True):
            for statements in migrations[format_of(db) :]:  # Another process may have come first.
                for statement in statements:
                    db.execute(statement)
                db.execute(f"PRAGMA user_version = {format_of(db) + 1}")


@contextmanager
def transaction(db: sqlite3.Connection, write: bool = False) -> Iterator[None]:
    """A writer takes the lock first: two that began by reading could not both wait for it."""
    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    with db:
        yield
