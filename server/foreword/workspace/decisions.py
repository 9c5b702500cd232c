"""What the user has decided, for every workspace. Unlike a model, it could not be made again."""

import hmac
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from sqlite_utils import Database, Migrations

from foreword.workspace import home
from lmcore.counts.schema import transaction
from lmcore.errors import InputError
from lmcore.hints.hint import Hint
from lmcore.text.words import fold

VERSION = 1
"""Kept in `PRAGMA user_version`. Each migration below raises it."""
_PATIENCE_SECONDS = 30
_SALT, _DISMISSED, _ACCEPTED = "salt", "dismissed", "accepted"

_migrations = Migrations("decisions")


@_migrations()
def create_tables(db: Database) -> None:
    db.create_table("decisions", {"kind": str, "value": str}, pk=("kind", "value"))
    db.execute("INSERT INTO decisions VALUES (?, ?)", [_SALT, secrets.token_hex(16)])
    db.execute("PRAGMA user_version = 1")


@dataclass(frozen=True)
class Decided:
    """The decisions at one moment."""

    salt: str = ""
    dismissed: frozenset[str] = frozenset()
    accepted: frozenset[str] = frozenset()

    def dismisses(self, hint: Hint) -> bool:
        return bool(self.dismissed) and _digest(self.salt, hint.kind, hint.context) in self.dismissed


class Decisions:
    """Each call opens the file anew, so any thread or process may use it. A failure is an `InputError`."""

    def __init__(self) -> None:
        self.path = home.decisions_file()

    def read(self) -> Decided:
        if not self.path.exists():
            return Decided()
        with self._open() as db, transaction(db):
            return Decided(min(_values(db, _SALT)), _values(db, _DISMISSED), _values(db, _ACCEPTED))

    def dismiss(self, kind: str, context: str) -> None:
        """Only a hash is kept, so that no sentence outlives its file here."""
        with self._open() as db, transaction(db, write=True):
            _add(db, _DISMISSED, _digest(min(_values(db, _SALT)), kind, context))

    def accept(self, word: str) -> None:
        with self._open() as db, transaction(db, write=True):
            _add(db, _ACCEPTED, as_accepted(word))

    @contextmanager
    def _open(self) -> Iterator[Database]:
        try:
            home.make_private(self.path.parent)
            with closing(sqlite3.connect(self.path, _PATIENCE_SECONDS, isolation_level=None)) as connection:
                db = Database(connection, execute_plugins=False)
                db.execute("PRAGMA secure_delete = ON")
                version = db.execute("PRAGMA user_version").fetchone()[0]
                if version > VERSION:
                    raise InputError(
                        f"{self.path} was written by a newer Foreword (format {version}). Upgrade to use it."
                    )
                if version < VERSION:
                    with transaction(db, write=True):
                        _migrations.apply(db)
                yield db
        except (sqlite3.Error, OSError) as error:
            raise InputError(
                f"{self.path}, which holds dismissed hints and accepted words, cannot be used: {error}. "
                "If it is damaged, restore it or move it away."
            ) from error


def as_accepted(word: str) -> str:
    """One form for a word as the user writes it and as a hint names it, where a hyphen stands apart."""
    return fold(word).replace(" - ", "-")


def _digest(salt: str, kind: str, context: str) -> str:
    return hmac.digest(salt.encode(), f"{kind} {context}".encode(errors="replace"), "sha256").hex()


def _values(db: Database, kind: str) -> frozenset[str]:
    return frozenset(value for (value,) in db.execute("SELECT value FROM decisions WHERE kind = ?", [kind]))


def _add(db: Database, kind: str, value: str) -> None:
    db.conn.execute("INSERT OR IGNORE INTO decisions VALUES (?, ?)", [kind, value])
