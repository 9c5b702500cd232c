"""What the user has decided, for every workspace. Unlike a model, it could not be made again."""

import json
import os
import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from foreword.config import home
from lmcore.counts.sqlite.database import DamageError, format_of, migrate, transaction, wrap
from lmcore.errors import InputError
from lmcore.hints.hint import Hint
from lmcore.hints.kinds import FORMER_CODES
from lmcore.language.english.word_forms import base_forms, stem, with_possessive
from lmcore.sources.vetoes import MOST_PARTS, Vetoes
from lmcore.text.words import HYPHEN, fold, is_plain_word

if TYPE_CHECKING:
    from sqlite_utils import Database

T = TypeVar("T")

_PATIENCE_SECONDS = 30
_SALT, _DISMISSED, _ACCEPTED = "salt", "dismissed", "accepted"
_BANNED, _FORGOTTEN, _SOURCE = "banned", "forgotten", "source"


def _create_table(db: "Database") -> None:
    table = db.create_table("decisions", {"kind": str, "value": str}, pk=("kind", "value"))
    table.insert({"kind": _SALT, "value": secrets.token_hex(16)})


_MIGRATIONS = [_create_table]


class Source(NamedTuple):
    """Of the personal corpus."""

    path: str
    me: tuple[str, ...] = ()
    commits: bool = False


@dataclass(frozen=True)
class Decided:
    """The decisions at one moment."""

    vetoes: Vetoes = field(default_factory=Vetoes)
    dismissed: frozenset[str] = frozenset()
    accepted: frozenset[str] = frozenset()
    sources: tuple[Source, ...] = ()
    last_dismissed: str = ""

    def summary(self) -> dict[str, Any]:
        """Forgotten words and dismissed hints are kept only as hashes, so they can only be counted."""
        counts = {"forgotten": len(self.vetoes.forgotten), "dismissed": len(self.dismissed)}
        return {"banned": sorted(self.vetoes.banned), "accepted": sorted(self.accepted), **counts}

    def speaks_of(self, word: str) -> bool:
        return self.vetoes.rules_out(word) or word in self.accepted

    def dismisses(self, hint: Hint) -> bool:
        codes = (hint.kind, *FORMER_CODES.get(hint.kind, ())) if self.dismissed else ()
        return any(self.vetoes.digest(f"{code} {hint.context}") in self.dismissed for code in codes)


class Decisions:
    """Each call opens the file anew, so any thread or process may use it. A failure is an `InputError`."""

    def __init__(self, warn: Callable[[str], None] = lambda message: None) -> None:
        self.path, self.warn = home.decisions_file(), warn

    def read(self) -> Decided:
        return self._use(_decided) if os.path.exists(self.path) else Decided()

    def dismiss(self, kind: str, context: str) -> None:
        """Only a hash is kept, so that no sentence outlives its file here."""
        self._change(
            lambda old: replace(old, dismissed=old.dismissed | {old.vetoes.digest(f"{kind} {context}")})
        )

    def restore_hints(self, is_all: bool) -> int:
        """Undoes the last dismissal, or all. Returns how many that was."""
        before = len(self.read().dismissed)
        self._change(
            lambda old: replace(
                old, dismissed=frozenset() if is_all else old.dismissed - {old.last_dismissed}
            )
        )
        return before - len(self.read().dismissed)

    def accept(self, word: str) -> None:
        self._change(lambda old: replace(old, accepted=old.accepted | {as_decided(word)}))

    def ban(self, words: Iterable[str]) -> None:
        banned = set(map(_one_word, words))
        self._change(lambda old: replace(old, vetoes=replace(old.vetoes, banned=old.vetoes.banned | banned)))

    def forget(self, words: Iterable[str]) -> None:
        gone = [stem(_one_word(word)) for word in words]

        def change(old: Decided) -> Decided:
            return replace(
                old,
                vetoes=replace(
                    old.vetoes, forgotten=old.vetoes.forgotten | set(map(old.vetoes.digest, gone))
                ),
            )

        self._change(change, erases=True)

    def unban(self, words: Iterable[str]) -> set[str]:
        """A name and its possessive are freed together. Returns the words for which this changed anything."""
        named, before = {word: with_possessive(as_decided(word.strip())) for word in words}, self.read()

        def change(old: Decided) -> Decided:
            freed, vetoes = set[str]().union(*named.values()), old.vetoes
            erased = {vetoes.digest(form) for word in freed for form in base_forms(word)}
            vetoes = Vetoes(vetoes.banned - freed, vetoes.forgotten - erased, vetoes.salt)
            return replace(old, vetoes=vetoes, accepted=old.accepted - freed)

        self._change(change)
        after = self.read()
        return {
            word
            for word, forms in named.items()
            if any(before.speaks_of(form) and not after.speaks_of(form) for form in forms)
        }

    def add_sources(self, sources: Collection[Source]) -> None:
        new = {(source.path, source.commits) for source in sources}
        self._change(
            lambda old: replace(
                old, sources=(*(s for s in old.sources if (s.path, s.commits) not in new), *sources)
            )
        )

    def remove_sources(self, paths: Iterable[str]) -> None:
        gone = set(paths)
        self._change(
            lambda old: replace(old, sources=tuple(s for s in old.sources if s.path not in gone)), erases=True
        )

    def clear(self) -> None:
        try:
            self._change(lambda old: Decided(Vetoes(salt=old.vetoes.salt)), erases=True)
        finally:
            for aside in self.path.parent.glob(f"{self.path.name}.damaged-*"):
                aside.unlink()

    def _change(self, change: Callable[[Decided], Decided], erases: bool = False) -> None:
        def work(db: sqlite3.Connection) -> None:
            table = wrap(db).table("decisions")
            with transaction(db, write=True):
                before = _rows(old := _decided(db))
                after = _rows(change(old))
                for row in before - after:
                    table.delete(row)
                table.insert_all({"kind": kind, "value": value} for kind, value in after - before)
            if erases:
                table.db.vacuum()

        self._use(work)

    def _use(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            try:
                return self._open(work)
            except (sqlite3.DatabaseError, DamageError) as error:
                if (
                    isinstance(error, sqlite3.OperationalError)
                    and getattr(error, "sqlite_errorname", "SQLITE_ERROR") != "SQLITE_ERROR"
                ):
                    raise
                aside = self.path.rename(f"{self.path}.damaged-{secrets.token_hex(4)}")
                self.warn(
                    f"Your banned and forgotten words, sources and dismissed hints were damaged, and no longer "
                    f"apply. The file is set aside as {aside}. Restore {self.path} from a backup, or decide again."
                )
                return self._open(work)
        except (sqlite3.Error, OSError) as error:
            raise InputError(f"{self.path}, which holds your decisions, cannot be used: {error}.") from error

    def _open(self, work: Callable[[sqlite3.Connection], T]) -> T:
        if not self.path.exists():
            self._create()
        with closing(_connect(self.path)) as db:
            if not format_of(db):
                raise DamageError(self.path)
            migrate(db, _MIGRATIONS, self.path)
            if db.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
                raise DamageError(self.path)
            return work(db)

    def _create(self) -> None:
        """It appears whole, so an empty file can only mean damage."""
        from filelock import FileLock  # Slow to import, and needed once.

        scratch = self.path.with_name(f".{self.path.name}.{secrets.token_hex(4)}")
        home.make_private_file(scratch)
        try:
            with closing(_connect(scratch)) as db:
                migrate(db, _MIGRATIONS, self.path)
            lock = self.path.with_name(f".{self.path.name}.lock")
            with FileLock(lock, mode=0o600):  # Another process may be making one too.
                if not self.path.exists():
                    scratch.replace(self.path)
            with suppress(OSError):
                lock.unlink()
        finally:
            scratch.unlink(missing_ok=True)


def _connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=_PATIENCE_SECONDS, isolation_level=None)
    db.execute("PRAGMA secure_delete = ON")
    return db


def _decided(db: sqlite3.Connection) -> Decided:
    values: defaultdict[str, set[str]] = defaultdict(set)
    last: dict[str, str] = {}
    for kind, value in db.execute("SELECT kind, value FROM decisions ORDER BY rowid"):
        values[kind].add(value)
        last[kind] = value
    if len(values[_SALT]) != 1:
        raise DamageError("there is no salt")
    vetoes = Vetoes(frozenset(values[_BANNED]), frozenset(values[_FORGOTTEN]), min(values[_SALT]))
    sources = tuple(
        Source(path, tuple(me), commits) for path, me, commits in map(json.loads, sorted(values[_SOURCE]))
    )
    return Decided(
        vetoes, frozenset(values[_DISMISSED]), frozenset(values[_ACCEPTED]), sources, last.get(_DISMISSED, "")
    )


def _rows(decided: Decided) -> set[tuple[str, str]]:
    """No row spells a forgotten word, not even one that was also banned or accepted."""
    vetoes = decided.vetoes
    values: dict[str, Iterable[str]] = {
        _BANNED: (word for word in vetoes.banned if not vetoes.forgets(word)),
        _ACCEPTED: (word for word in decided.accepted if not vetoes.forgets(word)),
        _FORGOTTEN: vetoes.forgotten,
        _DISMISSED: decided.dismissed,
        _SOURCE: map(json.dumps, decided.sources),
    }
    return {(kind, value) for kind, group in values.items() for value in group}


def _one_word(text: str) -> str:
    parts = (word := as_decided(text.strip())).split(HYPHEN)
    if len(parts) > MOST_PARTS or not all(map(is_plain_word, parts)):
        raise InputError(
            f"{text!r} is not one word. Give each word by itself, without spaces; "
            f"hyphens may join up to {MOST_PARTS}."
        )
    return word


def as_decided(word: str) -> str:
    """One form for a word as the user writes it and as a hint names it, where a hyphen stands apart."""
    return fold(word).replace("\u2010", HYPHEN).replace("\u2011", HYPHEN).replace(" - ", HYPHEN)
