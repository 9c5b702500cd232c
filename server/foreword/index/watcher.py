"""Telling of changes on disk in a set of folders."""

import os
import platform
import re
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import watchfiles

from foreword.config.home import as_on_disk

_QUIET_MS = 100
"""Changes are gathered until there has been none for this long."""
_POLL_MS = 5000
_WATCHES_TREES = sys.platform in ("darwin", "win32")
"""There, a watch for each folder would use up descriptors, or lock the folders against renaming."""
_SURROGATE = re.compile("[\ud800-\udfff]")
_UNWATCHED = "Changes on disk cannot be watched, so they are learnt at the next save"


class Watcher:
    """Watches each folder by itself, not its tree, so that ignored trees cost nothing.

    Where a tree costs no more than a folder, it watches the topmost and sifts what it hears.
    """

    def __init__(
        self, folders: set[Path], changed: Callable[[set[Path]], None], warn: Callable[[str], None]
    ) -> None:
        self.folders, self._changed, self._warn = folders, changed, warn
        self.is_stale = False
        """Set once a folder has gone: a new one of the same name is not watched."""
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _run(self) -> None:
        # watchfiles takes no name that is not UTF-8.
        watchable = {folder for folder in self.folders if not _SURROGATE.search(str(folder))}
        if others := self.folders - watchable:
            self._warn(
                f"The name of {str(min(others))!r} is not UTF-8, so changes on disk within it "
                "are learnt only at the next save. Rename it."
            )
        is_partial = False
        while watchable and not self._stopped.is_set():
            try:
                self._watch(watchable, is_partial)
            except FileNotFoundError:
                self.is_stale = True
                self._changed(self.folders)
                return
            except (OSError, RuntimeError) as error:
                if is_partial or not isinstance(error, PermissionError):
                    self._warn(f"{_UNWATCHED}: {error}")
                if is_partial:
                    return
                is_partial = True

    def _watch(self, folders: set[Path], is_partial: bool) -> None:
        """It returns when stopped, or when the watch has to begin again."""
        # macOS names a change as the disk spells it, whatever the name by which its tree is watched.
        trees = {as_on_disk(top.resolve()): top for top in _topmost(folders)} if _WATCHES_TREES else {}

        def as_given(name: str) -> Path:
            path = Path(name)
            return next(
                (top / path.relative_to(real) for real, top in trees.items() if path.is_relative_to(real)),
                path,
            )

        batches = watchfiles.watch(
            *(trees or folders),
            watch_filter=lambda _, name: not folders.isdisjoint([path := as_given(name), path.parent]),
            recursive=_WATCHES_TREES,
            force_polling=_needs_polling(folders),
            poll_delay_ms=_POLL_MS,
            step=_QUIET_MS,
            rust_timeout=5 * _QUIET_MS,
            yield_on_timeout=True,
            stop_event=self._stopped,
            ignore_permission_denied=is_partial,  # It hides every failure to watch a folder, of any kind.
        )
        try:
            for number, batch in enumerate(batches):
                paths = {as_given(path) for _, path in batch}
                if any(
                    kind is watchfiles.Change.deleted and as_given(path) in self.folders
                    for kind, path in batch
                ):
                    self.is_stale = True
                if number == 0:  # Anything may have changed before the watch began.
                    paths |= self.folders
                if paths:
                    self._changed(paths)
        except RuntimeError as error:
            # watchfiles gives up whenever a file is so much as opened whose name is not UTF-8.
            if "Unable to decode path" not in str(error):
                raise
            self._stopped.wait(_QUIET_MS / 1000)


def _topmost(folders: set[Path]) -> list[Path]:
    return [folder for folder in folders if folders.isdisjoint(folder.parents)]


def _needs_polling(folders: set[Path]) -> bool | None:
    """Under WSL, only Windows's own drives give no events. None leaves it to the variable of watchfiles."""
    if "WATCHFILES_FORCE_POLLING" in os.environ:
        return None
    is_wsl = sys.platform == "linux" and "microsoft" in platform.release().lower()
    return is_wsl and any(re.match(r"/mnt/[a-z](?:/|$)", folder.as_posix()) for folder in folders)
