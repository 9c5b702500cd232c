"""A count store that survives whatever happens to its file, and bringing one into step with some texts."""

import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from foreword.workspace import home
from foreword.workspace.files import VANISHED
from lmcore.counts.snapshot import Snapshot
from lmcore.counts.store import CountStore, Entry
from lmcore.errors import InputError
from lmcore.predict.vetoes import Vetoes

T = TypeVar("T")

_BATCH_TOKENS = 300_000
"""Files are stored in transactions of about this size, which bounds memory and what a crash loses."""
_SIGNS_OF_DAMAGE = (ValueError, LookupError, TypeError, AttributeError)
"""What reading overwritten rows leads to."""


@dataclass
class Reporter:
    """How work in progress reaches the user."""

    warn: Callable[[str], None] = field(default=lambda message: None)
    progress: Callable[[int, int], None] = field(default=lambda done, total: None)
    finished: Callable[[int], None] = field(default=lambda words: None)
    """A round of work is over, whether or not it told of any progress. So many words are now learnt."""


class Text(NamedTuple):
    """Something to learn."""

    label: str
    stamp: str
    read: Callable[[], Entry]
    is_touched: bool = False
    """It is read even if its stamp is the same."""


class Shelf:
    def __init__(self, path: Path, subject: object, reporter: Reporter) -> None:
        self.path: Path | None = path
        """None once the counts have had to move into memory."""
        self._subject, self._reporter = subject, reporter
        self._store: CountStore | None = None
        self._identity: int | None = None

    @property
    def exists(self) -> bool:
        return self._store is not None or self._inode() is not None

    def close(self) -> None:
        if self._store:
            self._store.close()
            self._store = None

    def snapshot(self, known: Snapshot | None = None) -> Snapshot:
        return self.use(
            lambda store: known if known and known.revision == store.revision else store.snapshot()
        )

    def sync(
        self,
        texts: Mapping[str, Text],
        vetoes: Vetoes,
        known: Snapshot | None,
        spare: Callable[[str], bool] = lambda name: False,
    ) -> Snapshot:
        """Make the store hold these texts, by name, and no others but those that it is to `spare`."""
        named = {vetoes.cleanse_name(name): text for name, text in texts.items()}

        def update(store: CountStore) -> Snapshot:
            stamps = store.stamps()
            stale = [
                n
                for n in sorted(named)
                if named[n].is_touched or stamps.get(n) != named[n].stamp + vetoes.mark
            ]
            batch: dict[str, Entry | None] = {
                name: None for name in stamps.keys() - named.keys() if not spare(name)
            }
            size = 0
            for done, name in enumerate(stale):
                self._reporter.progress(done, len(stale))
                _, prose, problem = (text := named[name]).read()
                batch[name] = Entry(text.stamp + vetoes.mark, prose and vetoes.cleanse(prose), problem)
                if problem == VANISHED:
                    batch[name] = None  # As in a change of branch, which is no news to the writer.
                elif prose is None:
                    self._reporter.warn(f"Skipped {text.label}: {problem}.")
                elif (size := size + len(prose.words)) > _BATCH_TOKENS:
                    store.update(batch, vetoes.mark)
                    batch, size = {}, 0
            if batch:
                store.update(batch, vetoes.mark)
            if stale:
                self._reporter.progress(len(stale), len(stale))
            return known if known and known.revision == store.revision else store.snapshot()

        return self.use(update)

    def use(self, work: Callable[[CountStore], T]) -> T:
        """Counts can always be made again, so a store that fails is replaced: on disk, or else in memory."""
        for may_rebuild in (True, False):
            try:
                return work(self._open())
            except (sqlite3.Error, OSError, *_SIGNS_OF_DAMAGE) as error:
                if not self.path:
                    raise
                self.close()
                if may_rebuild and _is_damage(error):
                    self._reporter.warn(
                        f"The model of {self._subject} was damaged, and is being built again."
                    )
                    self.path.unlink(missing_ok=True)
                elif not (
                    may_rebuild and self._inode() != self._identity
                ):  # Else another process replaced it.
                    self._reporter.warn(
                        f"The model of {self._subject} cannot be stored, so it is kept in memory: {error}"
                    )
                    self.path = None
                    break
        return work(self._open())

    def _open(self) -> CountStore:
        if self._store and self._inode() != self._identity:
            self.close()
        if not self._store:
            if self.path:
                home.make_private_file(self.path)
            self._identity, self._store = self._inode(), CountStore(self.path)
        return self._store

    def _inode(self) -> int | None:
        try:
            return self.path.stat().st_ino if self.path else None
        except OSError:
            return None


def _is_damage(error: Exception) -> bool:
    if isinstance(error, sqlite3.Error):
        name = getattr(error, "sqlite_errorname", "SQLITE_ERROR")
        return name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR", "SQLITE_CONSTRAINT"))
    return not isinstance(error, InputError | OSError)
