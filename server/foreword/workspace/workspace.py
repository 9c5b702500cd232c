"""One workspace: its settings, its folder and the base, put together as what is known."""

import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from foreword.workspace.base import find_word_lists, load_base, load_dictionary
from foreword.workspace.folder import Folder, Reporter
from foreword.workspace.settings import ENGLISH, NO_BASE, Settings, load_settings
from lmcore.errors import InputError
from lmcore.hints.checker import Checker
from lmcore.predict.knowledge import Knowledge
from lmcore.predict.languages import Language, WordLists
from lmcore.text.words import UNSPACED, is_word

NO_SPACES = "Chinese, Japanese, Thai and other scripts without spaces between words are not predicted."
_NO_LISTS = WordLists()
_converting = threading.Lock()
"""Workspaces that start together share one conversion of the base."""


@dataclass(frozen=True)
class Summary:
    """What `foreword status --json` prints."""

    workspace: str
    files: int
    words: int
    vocabulary: int
    skipped: dict[str, str]
    base: str
    weights: dict[str, float]
    stored: str
    bytes: int


class Workspace:
    """One thread learns. Any may `configure`, and read `settings` and `knowledge`, which are replaced whole.

    With no root it serves documents that belong to no folder.
    """

    def __init__(self, root: Path | None, reporter: Reporter) -> None:
        self.root, self.reporter = root, reporter
        self.folder = Folder(root, reporter) if root else None
        self.settings = Settings()
        self.knowledge = Knowledge()
        self._is_fitted = True

    def close(self) -> None:
        if self.folder:
            self.folder.close()

    def configure(self, editor_settings: Sequence[Any] = ()) -> list[str]:
        """Read the settings again. Returns a message for each bad one."""
        self.settings, problems = load_settings(self.root, editor_settings)
        return problems

    def load_general(self) -> None:
        model, is_english, wants_lists = None, self.settings.base == ENGLISH, self.settings.base != NO_BASE
        with _converting:
            try:
                model = load_base(self.settings.base)
            except InputError as error:
                self.reporter.warn(str(error))
            base = self.knowledge.base
            if model is not base.model or base.dictionary is not load_dictionary():
                base = Language(model, load_dictionary(), is_english)
        self._publish(base=base, lists=find_word_lists() if wants_lists else _NO_LISTS)

    def load_stored(self) -> None:
        if self.folder:
            self._publish(written=self.folder.stored())

    def sync(self, touched: Collection[Path] = ()) -> None:
        if self.folder:
            written = self.folder.sync(self.settings, touched, self.knowledge.written)
            self._publish(written=written)
            if written.frequency(UNSPACED) * 10 > written.size:
                self.reporter.warn(NO_SPACES)

    def fit(self) -> None:
        if not self._is_fitted:
            self._install(self.knowledge.fitted())
            self._is_fitted = True

    def tidy(self) -> None:
        if self.folder:
            self.folder.tidy()

    def checker_for(self, path: Path | None) -> tuple[object, Callable[[], Checker]]:
        """A way to make a checker that has not seen a file, lest its saved typos vouch for themselves.

        With it comes a key, which stays equal for as long as such a checker would give the same hints.
        """
        known, sensitivity = self.knowledge, self.settings.hints_sensitivity
        mark, rest = (
            self.folder.without(path, known.written) if self.folder and known.written else ("", lambda: None)
        )
        return (mark, known.base, sensitivity), lambda: Checker(
            Knowledge(rest(), known.base, known.lists), sensitivity
        )

    @property
    def words_learnt(self) -> int:
        written = self.knowledge.written
        return (
            int(written.frequencies @ [is_word(word) for word in written.vocabulary.words]) if written else 0
        )

    def summary(self) -> Summary:
        written, folder = self.knowledge.written, self.folder
        counts = [written.frequency(word) for word in written.vocabulary if is_word(word)] if written else []
        skipped = folder.problems() if folder and written else {}
        path = folder.path if folder else None
        return Summary(
            workspace=str(self.root or ""),
            files=len(folder.names()) - len(skipped) if folder and written else 0,
            words=self.words_learnt,
            vocabulary=len(counts),
            skipped=skipped,
            base=self.settings.base if self.knowledge.base.model else NO_BASE,
            weights={name: round(share, 4) for name, share in self.knowledge.shares.items()},
            stored=str(path or ""),
            bytes=path.stat().st_size if path and path.exists() else 0,
        )

    def _publish(self, **parts: Any) -> None:
        if any(getattr(self.knowledge, name) is not part for name, part in parts.items()):
            self._install(replace(self.knowledge, **parts))
            self._is_fitted = False

    def _install(self, knowledge: Knowledge) -> None:
        knowledge.model.after(["a"])  # Builds the tables now, so that no key press has to.
        for code in knowledge.identifier.used:
            knowledge.usage(code)
        self.knowledge = knowledge
