"""A folder of prose and its stored counts, brought into step on request."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from foreword.workspace import home
from foreword.workspace.files import Listing, list_prose, name_of, read_entry, size_in
from foreword.workspace.learning import Reporter, Text
from foreword.workspace.settings import Settings
from foreword.workspace.shelf import Shelf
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

    def learn_touched(self, settings: Settings, vetoes: Vetoes, paths: Collection[Path]) -> Snapshot | None:
        """Read some files again, even if their stamps are the same. None if no path is one to learn."""
        listing = list_prose(self.root, settings.exclude, settings.comments, only=paths)
        texts = _texts(listing, is_touched=True)
        return self.sync(texts, vetoes, spare=lambda name: True) if texts else None

    def learn(self, settings: Settings, vetoes: Vetoes) -> Snapshot:
        """Look at every file, and learn what changed."""
        self.listing = list_prose(self.root, settings.exclude, settings.comments)
        for problem in self.listing.problems:
            self._reporter.warn(problem)
        return self.sync(_texts(self.listing, is_touched=False), vetoes)


def _texts(listing: Listing, is_touched: bool) -> dict[str, Text]:
    return {
        name: Text(str(path), stamp, partial(read_entry, path, stamp), is_touched, size_in(stamp))
        for name, (path, stamp) in listing.files.items()
    }
