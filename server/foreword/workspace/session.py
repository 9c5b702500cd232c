"""One editor's workspaces and open buffers, in offsets and paths."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from foreword.workspace.keeper import Keeper
from foreword.workspace.learning import Reporter
from foreword.workspace.neural.service import Service
from foreword.workspace.settings import Settings
from foreword.workspace.workspace import NO_SPACES
from lmcore.precedence import going_first
from lmcore.predict.suggest import Suggester, Suggestion
from lmcore.text.buffer import Buffer
from lmcore.text.markup import is_source_code
from lmcore.text.words import UNSPACED, analyse

_START_PATIENCE_SECONDS = 1.0
"""For this long after a folder is opened, an answer waits for its model rather than go out poor."""
_EXIT_PATIENCE_SECONDS = 2.0


class Session:
    """For the thread that answers requests. It only ever reads what the keepers publish."""

    def __init__(self, reporter_for: Callable[[Path | None], Reporter]) -> None:
        self._reporter_for = reporter_for
        self.keepers: dict[Path | None, Keeper] = {}
        self._leaving: list[Keeper] = []
        self._neural = Service(is_patient=False)
        self._suggester = Suggester()
        self.draft = self._suggester.draft
        self._patient_until = 0.0
        self.is_paused = False
        self.on_change: Callable[[], None] = lambda: None
        """Called on a keeper's thread when its model or settings have changed."""

    def set_folders(self, roots: Sequence[Path], editor_settings: Sequence[Any]) -> None:
        wanted: list[Path | None] = [*roots] or [None]
        for root in self.keepers.keys() - wanted:
            self._leaving.append(keeper := self.keepers.pop(root))
            keeper.stop()
        for root in wanted:
            if root not in self.keepers:
                self.keepers[root] = Keeper(
                    root, editor_settings, self._reporter_for(root), self._neural, self.on_change
                )
                self._patient_until = time.monotonic() + _START_PATIENCE_SECONDS

    def keeper_of(self, path: Path | None) -> Keeper:
        """The innermost folder that holds a path. Other documents borrow the first folder."""
        holders = [
            root
            for root in self.keepers
            if root and path and len(self.keepers) > 1 and path.is_relative_to(root)
        ]
        return self.keepers[
            max(holders, key=lambda root: len(root.parts)) if holders else next(iter(self.keepers))
        ]

    def settings_of(self, path: Path | None) -> Settings:
        return self.keeper_of(path).workspace.settings

    def notice(self, paths: set[Path]) -> None:
        for keeper in self.keepers.values():
            keeper.notice(paths)

    def suggest(self, buffer: Buffer, path: Path | None, offset: int) -> list[Suggestion]:
        if self.is_paused:
            return []
        keeper = self.keeper_of(path)
        if not keeper.loaded.is_set():
            keeper.loaded.wait(max(self._patient_until - time.monotonic(), 0))
        workspace, settings = keeper.workspace, keeper.workspace.settings
        if not settings.completion_enabled or (is_source_code(buffer.syntax) and not settings.comments):
            return []
        if UNSPACED in analyse(buffer[max(offset - 1, 0) : offset] or " ").words:
            keeper.warn_once(NO_SPACES)
        with going_first():  # Afresh, since the wait for a model may have used up the request's claim.
            return self._suggester.suggest(
                workspace.knowledge, buffer, offset, settings.completion_count, workspace.adviser
            )

    def close(self) -> None:
        for keeper in self.keepers.values():
            keeper.stop()
        deadline = time.monotonic() + _EXIT_PATIENCE_SECONDS
        for keeper in (*self.keepers.values(), *self._leaving):
            keeper.join(max(deadline - time.monotonic(), 0))
