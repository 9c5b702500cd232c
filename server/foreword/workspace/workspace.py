"""One workspace: its settings, its folder and the base, put together as what is known."""

import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from foreword.workspace import report_file
from foreword.workspace.base import find_word_lists, load_base, load_dictionary
from foreword.workspace.decisions import Decided, Decisions
from foreword.workspace.folder import Folder
from foreword.workspace.learning import Reporter
from foreword.workspace.neural.counsel import Counsel
from foreword.workspace.neural.service import Listener, Service
from foreword.workspace.personal import Personal
from foreword.workspace.settings import ENGLISH, NO_BASE, Settings, load_settings
from foreword.workspace.shelf import Shelf
from lmcore.counts.snapshot import Snapshot
from lmcore.counts.store import CountStore
from lmcore.counts.vocabulary import END, START
from lmcore.errors import InputError
from lmcore.hints.checker import Checker
from lmcore.predict.advice import Adviser
from lmcore.predict.knowledge import Knowledge
from lmcore.predict.languages import Language, WordLists
from lmcore.text.words import UNSPACED

NO_SPACES = "Chinese, Japanese, Thai and other scripts without spaces between words are not predicted."
_NO_LISTS = WordLists()
_converting = threading.Lock()
"""Workspaces that start together share one conversion of the base."""


class Workspace:
    """One thread learns. Any may `configure`, and read `settings` and `knowledge`, which are replaced whole.

    With no root it serves documents that belong to no folder.
    """

    def __init__(
        self,
        root: Path | None,
        reporter: Reporter,
        neural: Service | None = None,
        on_news: Callable[[], None] = lambda: None,
        is_stored: bool = True,
    ) -> None:
        """Without `neural`, it has a transformer to itself, and waits for its answers.

        Unless it `is_stored`, the folder's counts are kept in memory alone.
        """
        self.root, self.reporter = root, reporter
        self._neural, self._listener = neural or Service(is_patient=True), Listener(on_news, self._warn)
        self.counsel: Counsel | None = None
        self.folder = Folder(root, reporter, is_stored) if root else None
        self.personal = Personal(reporter)
        self.decisions, self.decided = Decisions(self._warn), Decided()
        self._problem = ""
        self._refreshed: object = None
        self.settings = Settings()
        self.knowledge = Knowledge()
        self._is_fitted = True

    def close(self) -> None:
        if self.folder:
            self.folder.close()
        self.personal.close()
        self._neural.use(self._listener, is_wanted=False)

    def configure(self, editor_settings: Sequence[Any] = ()) -> list[str]:
        """Read the settings again. Returns a message for each bad one."""
        settings, problems = load_settings(self.root, editor_settings)
        if not settings.may_learn:
            settings = replace(settings, exclude=self.settings.exclude, comments=self.settings.comments)
            problems[-1] += " Nothing new is learnt until the settings are mended."
        self.settings = settings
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

    def load_neural(self) -> None:
        """Start or stop the transformer, as the settings ask."""
        process = self._neural.use(self._listener, self.settings.neural_enabled)
        if process is not (self.counsel and self.counsel.process):
            self.counsel = Counsel(process) if process else None

    @property
    def adviser(self) -> Adviser | None:
        return counsel.adviser if (counsel := self.counsel) else None

    def load_decisions(self) -> Decided:
        """If they cannot be read, the last that were stay in force."""
        try:
            self.decided, self._problem = self.decisions.read(), ""
        except InputError as error:
            if str(error) != self._problem:
                self._problem = str(error)
                self.reporter.warn(self._problem)
        if self.decided.vetoes != self.knowledge.vetoes:
            self._publish(vetoes=self.decided.vetoes)
        return self.decided

    def load_stored(self) -> None:
        """What was learnt last time, without a look at the files."""
        self.load_decisions()
        written = self.folder.snapshot() if self.folder and self.folder.exists else None
        self._publish(written=written, personal=self._personal_rest())

    def sync(self, touched: Collection[Path] = ()) -> None:
        """Catch up with the folder. `touched` files are read and published first, so that a save shows at once."""
        settings, vetoes, written = self.settings, self.load_decisions().vetoes, None
        report_file.discard_if_old()
        listed = self.folder.listing.files if self.folder else {}
        try:
            if self.folder:
                if touched and listed and settings.may_learn:
                    saved = self.folder.learn_touched(settings, vetoes, touched)
                    self._publish(written=saved or self.knowledge.written)
                written = self.folder.learn(settings, vetoes)
                if gone := listed.keys() - self.folder.listing.files.keys():
                    self._unlist([listed[name][0] for name in gone])
                if written.frequency(UNSPACED) * 10 > written.size:
                    self.reporter.warn(NO_SPACES)
        finally:  # A folder that cannot be learnt still has the personal corpus.
            self._publish(written=written or self.knowledge.written, personal=self._personal_rest())

    def refresh_personal(self) -> None:
        """Catch up with the personal sources, once, and again if the decisions about them have changed."""
        wanted = self.decided.sources, self.decided.vetoes.mark, self.settings.exclude
        if wanted != self._refreshed and not self._problem and self.settings.may_learn:
            self.personal.learn(self.decided.sources, self.decided.vetoes)
            self._refreshed = wanted
            self._publish(personal=self._personal_rest())

    def _unlist(self, paths: list[Path]) -> None:
        """A file that has left the workspace must not live on in a report, or in a source that held it too."""
        report_file.discard()
        if any(path.is_relative_to(source.path) for source in self.decided.sources for path in paths):
            self._refreshed = None

    def _personal_rest(self, *also: Path) -> Snapshot | None:
        if not self.personal.exists:
            return None
        own = self.folder.use(CountStore.digests) if self.folder and self.folder.exists else {}
        paths = [*also, *(self.root / name for name in own if self.root)]
        return self.personal.apart_from(
            {self.decided.vetoes.cleanse_name(str(path)) for path in paths}, set(own.values())
        )

    def fit(self) -> None:
        if not self._is_fitted:
            self._install(self.knowledge.fitted())
            self._is_fitted = True
        if self.counsel:
            self.counsel.fit(self.knowledge)

    def tidy(self) -> bool:
        """Returns whether the counts were made afresh. They say the same, but the old ones can then be freed."""
        if not self.folder or not self.folder.tidy():
            return False
        self._publish(written=self.folder.snapshot())
        return True

    def checker_for(self, path: Path | None) -> tuple[object, Callable[[], Checker]]:
        """A way to make a checker that has not seen a file, lest its saved typos vouch for themselves.

        With it comes a key, which stays equal for as long as such a checker would give the same hints.
        """
        known, sensitivity, folder = self.knowledge, self.settings.hints_sensitivity, self.folder
        others: frozenset[str] = frozenset()
        rest: Callable[[], Snapshot] | None = None
        own = None
        if folder and known.written:
            digests = folder.use(CountStore.digests)
            own = digests.get(folder.name_of(path, known.vetoes))
            others = frozenset(digests.values()) - {own}
            rest = folder.use(lambda store: store.without([own] if own else []))
        personal = self._personal_rest(path) if path and not own else known.personal
        key = others, personal and (personal.revision, personal.size), known.base, known.vetoes, sensitivity
        return key, lambda: Checker(
            Knowledge(rest() if rest else None, known.base, known.lists, personal, known.vetoes), sensitivity
        )

    @property
    def words_learnt(self) -> int:
        return self.knowledge.written.words if self.knowledge.written else 0

    def shelves(self) -> dict[str, Shelf]:
        """Those that hold anything, by the name of their source."""
        shelves = {"workspace": self.folder, "personal": self.personal}
        return {name: shelf for name, shelf in shelves.items() if shelf and shelf.exists}

    def sentences(self, personal: bool) -> Iterator[list[str]]:
        """What is learnt, with or without the personal corpus. A text that both hold comes once."""
        seen = set()
        for name, shelf in self.shelves().items():
            for digest, tokens in shelf.use(CountStore.texts) if personal or name == "workspace" else ():
                if digest not in seen:
                    seen.add(digest)
                    yield from (
                        list(group)
                        for is_marker, group in groupby(tokens, {START, END}.__contains__)
                        if not is_marker
                    )

    def _warn(self, message: str) -> None:
        self.reporter.warn(message)

    def _publish(self, **parts: Any) -> None:
        if any(getattr(self.knowledge, name) is not part for name, part in parts.items()):
            self._install(replace(self.knowledge, **parts))
            self._is_fitted = False

    def _install(self, knowledge: Knowledge) -> None:
        knowledge.model.after(["a"])  # Builds the tables now, so that no key press has to.
        for code in knowledge.identifier.used:
            knowledge.usage(code)
        self.knowledge = knowledge
