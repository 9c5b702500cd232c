"""A folder of prose and its stored counts, brought into step on request."""

import sqlite3
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from foreword.workspace import home
from foreword.workspace.files import Listing, list_prose, name_of, read_entry
from foreword.workspace.settings import Settings
from lmcore.counts.snapshot import Snapshot
from lmcore.counts.store import CountStore, Entry
from lmcore.errors import InputError

T = TypeVar("T")

_BATCH_TOKENS = 300_000
"""Files are stored in transactions of about this size, which bounds memory and what a crash loses."""


@dataclass
class Reporter:
    """How work in progress reaches the user."""

    warn: Callable[[str], None] = field(default=lambda message: None)
    progress: Callable[[int, int], None] = field(default=lambda done, total: None)
    finished: Callable[[int], None] = field(default=lambda words: None)
    """A round of work is over, whether or not it told of any progress. So many words are now learnt."""


class Folder:
    def __init__(self, root: Path, reporter: Reporter) -> None:
        self.root, self._reporter = root, reporter
        self.path: Path | None = home.model_file(root)
        """None once the counts have had to move into memory."""
        self.listing = Listing()
        self._store: CountStore | None = None

    def close(self) -> None:
        if self._store:
            self._store.close()
            self._store = None

    def stored(self) -> Snapshot | None:
        """What was learnt last time, without a look at the files."""
        return self._use(CountStore.snapshot) if self.path and self.path.exists() else None

    def names(self) -> list[str]:
        return list(self._use(CountStore.stamps))

    def problems(self) -> dict[str, str]:
        return self._use(CountStore.problems)

    def without(self, path: Path | None, known: Snapshot) -> tuple[str, Callable[[], Snapshot]]:
        name = name_of(path, self.root) if path and path.is_relative_to(self.root) else ""
        return self._use(lambda store: store.without(name, known))

    def tidy(self) -> None:
        self._use(CountStore.tidy)

    def sync(
        self, settings: Settings, touched: Collection[Path] = (), known: Snapshot | None = None
    ) -> Snapshot:
        """Learn what changed. `touched` files are read even if their stamps are the same."""
        self.listing = list_prose(self.root, settings.exclude, settings.comments)
        for problem in self.listing.problems:
            self._reporter.warn(problem)

        def update(store: CountStore) -> Snapshot:
            self._update(store, touched)
            return known if known and known.revision == store.revision else store.snapshot()

        return self._use(update)

    def _update(self, store: CountStore, touched: Collection[Path]) -> None:
        stamps, files = store.stamps(), self.listing.files
        stale = [
            name
            for name, (path, stamp) in sorted(files.items())
            if stamps.get(name) != stamp or path in touched
        ]
        batch: dict[str, Entry | None] = dict.fromkeys(stamps.keys() - files.keys())
        size = 0
        for done, name in enumerate(stale):
            self._reporter.progress(done, len(stale))
            batch[name] = entry = read_entry(*files[name])
            if entry.prose is None:
                self._reporter.warn(f"Skipped {self.root / name}: {entry.problem}.")
            elif (size := size + len(entry.prose.words)) > _BATCH_TOKENS:
                store.update(batch)
                batch, size = {}, 0
        if batch:
            store.update(batch)
        if stale:
            self._reporter.progress(len(stale), len(stale))

    def _use(self, work: Callable[[CountStore], T]) -> T:
        """Counts can always be made again, so a store that fails is replaced: on disk, or else in memory."""
        for may_rebuild in (True, False):
            try:
                return work(self._open())
            except (sqlite3.Error, OSError, InputError) as error:
                if not self.path:
                    raise
                self.close()
                is_damaged = getattr(error, "sqlite_errorname", "").startswith(
                    ("SQLITE_CORRUPT", "SQLITE_NOTADB")
                )
                if is_damaged and may_rebuild:
                    self._reporter.warn(f"The model of {self.root} was damaged, and is being built again.")
                    self.path.unlink(missing_ok=True)
                else:
                    self._reporter.warn(
                        f"The model of {self.root} cannot be stored, so it is kept in memory: {error}"
                    )
                    self.path = None
                    break
        return work(self._open())

    def _open(self) -> CountStore:
        if not self._store:
            if self.path:
                home.make_private(self.path.parent)
            self._store = CountStore(self.path)
        return self._store
