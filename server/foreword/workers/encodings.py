"""Keeps chardet out of the server, in a process that ends when no file has been read for a while."""

import atexit
from functools import partial

from foreword.workers.jobs import Callback, JobFailed, JobProcess
from lmcore.text.decoding import ask_chardet, ask_chardet_through


def detect_encodings_apart() -> None:
    atexit.register((process := JobProcess()).close)
    ask_chardet_through(partial(_ask, process))


def _ask(process: JobProcess, data: bytes) -> str | None:
    try:
        return process.run(partial(_answer, data))
    except JobFailed:
        return ask_chardet(data)


def _answer(data: bytes, _: Callback) -> str | None:
    return ask_chardet(data)
