"""The tables of a count store, and opening one."""

import sqlite3
from pathlib import Path
from typing import TYPE_CHECKING

from lmcore.counts.sqlite.database import migrate
from lmcore.vocabulary import END, START, UNKNOWN

if TYPE_CHECKING:
    from sqlite_utils import Database

LOCK_TIMEOUT_SECONDS = 600.0
"""How long to wait for another process. Nothing that answers a key press ever waits here."""
_PAGE_BYTES = 16_384
"""Larger pages load a model faster, and make each save write more."""
RESERVED = START, END, UNKNOWN
"""They have the first ids in every store, and no frequency."""
START_ID = RESERVED.index(START)


def _create_tables(db: "Database") -> None:
    # A file that could not be learnt has a problem instead of a digest.
    files = db.create_table("files", {"name": str, "stamp": str, "digest": str, "problem": str}, pk="name")
    files.create_index(["digest"], "files_by_digest")
    # Each distinct text's contribution: its word ids (int32), and its spellings as JSON.
    db.create_table("texts", {"digest": str, "size": int, "ids": bytes, "spellings": str}, pk="digest")
    # The arrays of the bottom layer of counts. With none here, the texts must be counted again.
    db.create_table("arrays", {"name": str, "crc": int, "data": bytes}, pk="name")
    # Sentences added (1) and removed (-1) since those arrays were counted.
    db.create_table("changes", {"id": int, "sign": int, "ids": bytes}, pk="id")
    db.create_table("facts", {"name": str, "value": str}, pk="name")
    # The last two are read in the order of their keys, and sqlite-utils has no option for WITHOUT ROWID.
    # The texts again, cut up and shuffled for sampling: see `passages.py`.
    db.execute(
        "CREATE TABLE stretches "
        "(rank INTEGER, digest TEXT, start INTEGER, size INTEGER, PRIMARY KEY (rank, digest, start)) WITHOUT ROWID"
    )
    # `forms` is the word's line of spellings: see `spellings.py`.
    db.execute(
        "CREATE TABLE words (word TEXT PRIMARY KEY, id INTEGER, count INTEGER, forms TEXT) WITHOUT ROWID"
    )
    db.table("words").insert_all(
        {"word": word, "id": index, "count": 0, "forms": ""} for index, word in enumerate(RESERVED)
    )


def _add_encodings(db: "Database") -> None:
    """It is null for a file that was read as UTF-8."""
    db.table("files").add_column("encoding", str)


_MIGRATIONS = [_create_tables, _add_encodings]


def connect(path: Path | None, timeout: float = LOCK_TIMEOUT_SECONDS) -> sqlite3.Connection:
    """Open a store, creating or migrating it as needed. With no path it lives in memory."""
    db = sqlite3.connect(path or ":memory:", timeout=timeout, isolation_level=None, check_same_thread=False)
    try:
        # The default rollback journal, unlike WAL, keeps no old pages once a change is done.
        db.execute("PRAGMA secure_delete = ON")
        db.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
        migrate(db, _MIGRATIONS, path)
    except BaseException:
        db.close()
        raise
    return db
