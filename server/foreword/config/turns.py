"""Lets Foreword's processes take turns at work that it would be wasteful, but not wrong, to do together."""

from contextlib import AbstractContextManager, nullcontext, suppress

from foreword.config import home


def taking_turns(name: str, patience: float) -> AbstractContextManager[object]:
    """After so many seconds, or with nowhere to put the lock, the work goes ahead without it."""
    from filelock import FileLock  # Slow to import, and seldom needed.

    with suppress(OSError):
        return FileLock(home.lock_file(name), timeout=patience, mode=0o600).acquire()
    return nullcontext()
