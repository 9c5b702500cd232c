"""The transformer's process. It answers `process.py`, in MessagePack on standard input and output.

    in                                   out
                                         ["ready"], or ["failed", why]
    ["outlook", n, before, typed, time]  ["outlook", n, outlook or nil]
    ["gains", trials]                    ["gains", numbers]

A time of nil means no hurry. Only the latest outlook is answered, and before all else. With nothing to do it sleeps.
"""

import math
import os
import queue
import sys
import threading
import time
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import msgpack

from lmcore.errors import InputError
from lmcore.formats.container import read_container
from lmcore.hints.opinion import Trial

_QUIET_SECONDS = 0.8
"""Trials wait until the typing has paused for so long, since a key press would have to wait for their step."""


class Worker:
    def __init__(self, path: Path, send: Callable[..., None]) -> None:
        from lmcore.neural.lookahead import Lookahead
        from lmcore.neural.runtime import Runtime

        self._runtime, self._send = Runtime(*read_container(path)), send
        self._lookahead = Lookahead(self._runtime)
        self._trials: Generator[None, None, list[float]] | None = None
        self._quiet_from, self._is_behind = 0.0, False

    def run(self, inbox: queue.SimpleQueue[tuple[float, list[Any]]]) -> None:
        from lmcore.neural.trials import gains

        while True:
            outlook: list[Any] = []
            patience = self._patience()
            try:
                while True:
                    arrived, (kind, *rest) = inbox.get(timeout=patience)
                    if kind == "gains":
                        self._trials = gains(self._runtime, [Trial(*trial) for trial in rest[0]])
                    else:
                        outlook = [arrived, *rest]
                    patience = 0
            except queue.Empty:
                self._answer(*outlook) if outlook else self._work()

    def _patience(self) -> float | None:
        if self._is_behind:
            return 0
        return max(self._quiet_from - time.monotonic(), 0) if self._trials else None

    def _answer(self, arrived: float, number: int, before: str, typed: str, seconds: float | None) -> None:
        self._is_behind = not self._lookahead.move_to(before) and seconds is not None
        deadline = math.inf if seconds is None else arrived + seconds
        self._send("outlook", number, None if self._is_behind else self._lookahead.outlook(typed, deadline))
        self._quiet_from = time.monotonic() + (0 if seconds is None else _QUIET_SECONDS)

    def _work(self) -> None:
        if self._is_behind:
            self._is_behind = self._lookahead.catch_up()
        elif self._trials and time.monotonic() >= self._quiet_from:
            try:
                next(self._trials)
            except StopIteration as end:
                self._trials = None
                self._send("gains", end.value)


def _listen(inbox: queue.SimpleQueue[tuple[float, list[Any]]]) -> None:
    for message in msgpack.Unpacker(os.fdopen(0, "rb", buffering=0), unicode_errors="replace"):
        inbox.put((time.monotonic(), message))
    os._exit(0)  # Foreword has ended, or died.


def main() -> None:
    outgoing = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def send(*message: object) -> None:
        outgoing.write(msgpack.packb(message))
        outgoing.flush()

    inbox: queue.SimpleQueue[tuple[float, list[Any]]] = queue.SimpleQueue()
    try:
        threading.Thread(target=_listen, args=[inbox], daemon=True).start()
        worker = Worker(Path(sys.argv[1]), send)
        send("ready")
        worker.run(inbox)
    except Exception as error:
        send("failed", _cause(error))
        raise


def _cause(error: Exception) -> str:
    if isinstance(error, InputError):
        return "its file is damaged. Run `foreword neural install` again"
    if isinstance(error, MemoryError) or any(
        sign in str(error).lower() for sign in ("alloc", "memory", "map segment")
    ):
        return "there is too little memory for it"
    return f"it met a fault ({type(error).__name__}). Please report it"


if __name__ == "__main__":
    main()
