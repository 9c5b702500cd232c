"""The tables of a count store, and opening one."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlite_utils import Database, Migrations

from lmcore.counts.vocabulary import END, START, UNKNOWN
from lmcore.errors import InputError

VERSION = 1
"""Kept in `PRAGMA user_version`. Each migration below raises it."""
_PATIENCE_SECONDS = 600
"""How long to wait for another process. Nothing that answers a key press ever waits here."""
_PAGE_BYTES = 16_384
"""Larger pages load a model faster, and make each save write more."""
RESERVED = START, END, UNKNOWN
"""They have the first ids in every store, and no frequency."""
START_ID = RESERVED.index(START)

_migrations = Migrations("counts")


class DamageError(ValueError):
    """What is stored is not what was written. SQLite itself notices only damage to its own structure."""


@_migrations()
def create_tables(db: Database) -> None:
    # A file that could not be learnt has a problem instead of a digest.
    db.create_table("files", {"name": str, "stamp": str, "digest": str, "problem": str}, pk="name")
    db.table("files").create_index(["digest"])
    # Each distinct text's contribution: its word ids (int32), and its spellings as JSON.
    db.create_table("texts", {"digest": str, "size": int, "ids": bytes, "spellings": str}, pk="digest")
    # The texts again, cut up and shuffled for sampling: see `passages.py`.
    db.execute(
        "CREATE TABLE stretches (rank INTEGER, digest TEXT, start INTEGER, size INTEGER,"
        " PRIMARY KEY (rank, digest, start)) WITHOUT ROWID"
    )
    # `forms` is the word's line of spellings: see `spellings.py`.
    db.execute(
        "CREATE TABLE words (word TEXT PRIMARY KEY, id INTEGER, count INTEGER, forms TEXT) WITHOUT ROWID"
    )
    db.conn.executemany(
        "INSERT INTO words (id, word, count, forms) VALUES (?, ?, 0, '')", enumerate(RESERVED)
    )
    # The arrays of the bottom layer of counts. With none here, the texts must be counted again.
    db.create_table("arrays", {"name": str, "crc": int, "data": bytes}, pk="name")
    # Sentences added (1) and removed (-1) since those arrays were counted.
    db.create_table("changes", {"id": int, "sign": int, "ids": bytes}, pk="id")
    db.create_table("facts", {"name": str, "value": str}, pk="name")
    db.execute("PRAGMA user_version = 1")


def connect(path: Path | None) -> Database:
    """Open a store, creating or migrating it as needed. With no path it lives in memory."""
    connection = sqlite3.connect(
        path or ":memory:", _PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
    )
    try:
        db = Database(connection, execute_plugins=False)
        # The default rollback journal, unlike WAL, keeps no old pages once a change is done.
        db.execute("PRAGMA secure_delete = ON")
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise InputError(f"{path} was written by a newer Foreword (format {version}). Upgrade to use it.")
        if version < VERSION:
            db.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
            with transaction(db, write=True):
                _migrations.apply(db)
    except BaseException:
        connection.close()
        raise
    return db


@contextmanager
def transaction(db: Database, write: bool = False) -> Iterator[None]:
    """A writer takes the lock first: two that began by reading could not both wait for it."""
    db.conn.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    with db.conn:
        yield
