"""The transformer's process, which answers `process.py`.

    asked                                      answered
                                               ("ready"), or ("failed", why)
    ("words", n, before, typed, deadline)      ("words", n, the next words or None)
    ("read", questions)                        ("read", answers)

Only the latest question about words is answered, and before all else. With nothing to do it sleeps.
"""

import math
import queue
import time
from collections.abc import Generator
from pathlib import Path
from typing import Any

from foreword.workers.channel import Channel
from lmcore.errors import InputError
from lmcore.neural.queries import Answer
from lmcore.storage.container import read_container

_QUIET_SECONDS = 0.8
"""Questions wait until the typing has paused for so long, since a key press would have to wait for their step."""


class _Server:
    def __init__(self, path: Path, channel: Channel) -> None:
        from lmcore.neural.lookahead import Lookahead
        from lmcore.neural.runtime import Runtime

        self._runtime, self._send, self._receive = (
            Runtime(*read_container(path)),
            channel.send,
            channel.receive,
        )
        self._lookahead = Lookahead(self._runtime)
        self._reading: Generator[None, None, list[Answer]] | None = None
        self._quiet_from, self._is_behind = 0.0, False

    def run(self) -> None:
        from lmcore.neural.rescoring import answers

        while True:
            next_words: list[Any] = []
            patience = self._patience()
            try:
                while True:
                    kind, *rest = self._receive(patience)
                    if kind == "read":
                        self._reading = answers(self._runtime, rest[0])
                    else:
                        next_words = rest
                    patience = 0
            except queue.Empty:
                self._answer(*next_words) if next_words else self._work()

    def _patience(self) -> float | None:
        if self._is_behind:
            return 0
        return max(self._quiet_from - time.monotonic(), 0) if self._reading else None

    def _answer(self, number: int, before: str, typed: str, deadline: float | None) -> None:
        before, typed = (text.encode(errors="replace").decode() for text in (before, typed))
        self._is_behind = not self._lookahead.move_to(before) and deadline is not None
        self._send(
            "words",
            number,
            None if self._is_behind else self._lookahead.next_words(typed, deadline or math.inf),
        )
        self._quiet_from = time.monotonic() + (_QUIET_SECONDS if deadline else 0)

    def _work(self) -> None:
        if self._is_behind:
            self._is_behind = self._lookahead.catch_up()
        elif self._reading and time.monotonic() >= self._quiet_from:
            try:
                next(self._reading)
            except StopIteration as end:
                self._reading = None
                self._send("read", end.value)


def main(channel: Channel, path: Path) -> None:
    try:
        server = _Server(path, channel)
        channel.send("ready")
        server.run()
    except Exception as error:
        channel.send("failed", _cause(error))
        raise


def _cause(error: Exception) -> str:
    if isinstance(error, InputError):
        return "its file is damaged. Run `foreword neural install` again"
    if isinstance(error, MemoryError) or any(
        sign in str(error).lower() for sign in ("alloc", "memory", "map segment")
    ):
        return "there is too little memory for it"
    return f"it met a fault ({type(error).__name__}). Please report it"
