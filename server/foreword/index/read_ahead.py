"""Stores that are read in the background before any workspace exists, for the first store that wants them."""

import threading
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from pathlib import Path

from lmcore.counts.sqlite.store import CountStore

SILENT_WAIT_SECONDS = 3.0
"""How long another process may lock a store before the user hears of it."""
Opened = tuple[int, CountStore]
"""A file's inode, and its store."""
_waiting: dict[Path | None, Future[Opened | None]] = {}


def read_ahead(path: Path) -> None:
    _waiting[path] = future = Future[Opened | None]()
    threading.Thread(target=lambda: future.set_result(_read(path)), name="read ahead", daemon=True).start()


def take_over(path: Path | None) -> Opened | None:
    """It waits for the reading to end."""
    return future.result() if (future := _waiting.pop(path, None)) else None


def _read(path: Path) -> Opened | None:
    """This only saves time. The store meets the same fault, and mends it or tells of it."""
    with suppress(Exception), ExitStack() as on_failure:
        inode, store = path.stat().st_ino, CountStore(path, SILENT_WAIT_SECONDS)
        on_failure.callback(store.close)
        if store.is_counted:
            store.snapshot()
        on_failure.pop_all()
        return inode, store
    return None
