"""Letting a key press go first.

Two threads that both want the interpreter take turns, and each call into numpy gives a turn away, so a key
press beside a check would take several times as long. Work in the background therefore calls `give_way`
every millisecond or so. There is one interpreter to share, and so one state here.
"""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

LONGEST_WAIT_SECONDS = 0.05
"""Urgent work that takes longer may be waiting for the very thread that gave way."""


class _Claim:
    until = 0.0
    thread = 0
    changed = threading.Condition()


@contextmanager
def going_first() -> Iterator[None]:
    """For the one thread that answers requests."""
    outer, _Claim.thread = _Claim.until, threading.get_ident()
    _Claim.until = time.monotonic() + LONGEST_WAIT_SECONDS
    try:
        yield
    finally:
        with _Claim.changed:
            _Claim.until = outer
            _Claim.changed.notify_all()


def give_way() -> None:
    """Wait for as long as another thread is going first."""
    if _Claim.until and _Claim.thread != threading.get_ident():
        with _Claim.changed:
            while (left := _Claim.until - time.monotonic()) > 0:
                _Claim.changed.wait(left)


def giving_way(items: Iterable[T]) -> Iterator[T]:
    for item in items:
        give_way()
        yield item
