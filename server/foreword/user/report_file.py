"""The report that an editor asked for. It may hold unsaved text, so it is kept only long enough to be opened."""

import time
from contextlib import suppress
from pathlib import Path

from foreword.config import home

LIFETIME_SECONDS = 60


def create() -> Path:
    """An empty file that only its owner can read."""
    (path := home.report_file()).unlink(missing_ok=True)
    home.make_private_file(path)
    return path


def discard() -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        home.report_file().unlink()


def discard_if_old() -> None:
    """A server that was killed leaves its report behind."""
    with suppress(OSError):
        if time.time() - home.report_file().stat().st_mtime >= LIFETIME_SECONDS:
            discard()
