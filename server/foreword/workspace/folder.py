"""A folder of prose and its stored counts, brought into step on request."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from foreword.workspace import home
from foreword.workspace.files import Listing, list_prose, name_of, read_entry
from foreword.workspace.settings import Settings
from foreword.workspace.shelf import Reporter, Shelf, Text
from lmcore.counts.snapshot import Snapshot
from lmcore.predict.vetoes import Vetoes


class Folder(Shelf):
    def __init__(self, root: Path, reporter: Reporter) -> None:
        super().__init__(home.model_file(root), root, reporter)
        self.root, self.listing = root, Listing()

    def name_of(self, path: Path | None, vetoes: Vetoes) -> str:
        """As the store knows a file; empty for one elsewhere."""
        return (
            vetoes.cleanse_name(name_of(path, self.root)) if path and path.is_relative_to(self.root) else ""
        )

    def learn(
        self, settings: Settings, vetoes: Vetoes, touched: Collection[Path], known: Snapshot | None
    ) -> Snapshot:
        """Learn what changed. `touched` files are read even if their stamps are the same."""
        self.listing = list_prose(self.root, settings.exclude, settings.comments)
        for problem in self.listing.problems:
            self._reporter.warn(problem)
        texts = {
            name: Text(str(path), stamp, partial(read_entry, path, stamp), path in touched)
            for name, (path, stamp) in self.listing.files.items()
        }
        return self.sync(texts, vetoes, known)
