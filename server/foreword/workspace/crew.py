"""Processes that take long work off this one, and so use other cores and leave its memory and its keys alone.

They only save time. Whatever one fails to do is left for the caller, which meets the same fault and tells of it.
"""

import gc
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, Any, TypeVar

from foreword.workspace.children import start_child
from lmcore.cores import cores

T = TypeVar("T")
Job = Callable[[Callable[[int], None]], T]
"""It must be picklable. It is given a function by which to tell how much it has done."""

_MOST_HANDS = 4
"""They take turns to write, so more would only wait."""
_NEWS_SECONDS = 0.1
_NICENESS = 10


def hands() -> int:
    return cores(_MOST_HANDS)


class Crew:
    """Its processes start when first needed, and end with it or with this process."""

    def __init__(self) -> None:
        self._children: list[subprocess.Popen[bytes]] = []

    def run(self, jobs: Sequence[Job[T]], progress: Callable[[int], None] = lambda done: None) -> list[T]:
        """Do the jobs side by side, and return the results of those that succeeded. `progress` may raise."""
        with suppress(OSError):
            while len(self._children) < len(jobs):
                self._children.append(start_child(__name__))
        results: list[T] = []
        done = [0] * len(jobs)

        def attend(number: int, child: subprocess.Popen[bytes]) -> None:
            assert child.stdin and child.stdout
            with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
                _send(child.stdin, jobs[number])
                while isinstance(news := pickle.load(child.stdout), int):
                    done[number] = news
                results.extend(news)

        threads = [
            threading.Thread(target=attend, args=pair, name="crew", daemon=True)
            for pair in enumerate(self._children[: len(jobs)])
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            while thread.is_alive():
                progress(sum(done))
                thread.join(_NEWS_SECONDS)
        return results

    def close(self) -> None:
        for child in self._children:
            child.kill()
            with suppress(OSError):
                child.__exit__(None, None, None)
        self._children = []


def _send(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def _serve() -> None:
    """A number tells of progress, and a list holds a result."""
    jobs: queue.SimpleQueue[Job[Any]] = queue.SimpleQueue()
    told = 0.0

    def listen() -> None:
        try:
            while True:
                jobs.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)  # The parent has gone.

    def tell(done: int) -> None:
        nonlocal told
        if time.monotonic() > told + _NEWS_SECONDS:
            told = time.monotonic()
            _send(sys.stdout.buffer, done)

    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    gc.disable()  # Reading makes millions of small objects, and hardly a cycle.
    threading.Thread(target=listen, daemon=True).start()
    try:
        while True:
            _send(sys.stdout.buffer, [jobs.get()(tell)])
    finally:
        os._exit(1)


if __name__ == "__main__":
    _serve()
