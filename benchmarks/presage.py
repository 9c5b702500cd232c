"""Measures the times and memory of Presage, the nearest peer, through its C library.

It has no server, so its times hold no protocol. It does not learn while typing here, which makes it quicker.
"""

import ctypes
import os
import shutil
import subprocess
import time
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from benchmarks.client import megabytes

_SETTINGS = Path("/etc/presage.xml")
_PAST_CHARACTERS = 500
_Stream = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)


class Trial(NamedTuple):
    indexing_seconds: float
    key_seconds: list[float]
    megabytes: float


def is_installed() -> bool:
    return _SETTINGS.exists() and bool(shutil.which("text2ngram"))


def try_presage(root: Path, scratch: Path, keys: str) -> Trial:
    """Call it in a process of its own, whose memory is then Presage's and Python's."""
    text, model, settings = (scratch / f"presage-{root.name}.{end}" for end in ("txt", "db", "xml"))
    text.write_bytes(b"\n".join(path.read_bytes() for path in sorted(root.rglob("*.md"))))
    began = time.perf_counter()
    for order in "123":
        command = ["text2ngram", "-n", order, "-l", "-a", "-f", "sqlite", "-o", str(model), str(text)]
        subprocess.run(command, check=True, capture_output=True)
    indexing = time.perf_counter() - began
    tree = ElementTree.parse(_SETTINGS)
    changes = {"UserSmoothedNgramPredictor/DBFILENAME": model, "ONLINE_LEARNING": "no", "SUGGESTIONS": 10}
    for path, value in changes.items():
        for element in tree.iterfind(f".//{path}"):
            element.text = str(value)
    tree.write(settings)
    return Trial(indexing, _type(settings, keys), megabytes(os.getpid()))


def _type(settings: Path, keys: str) -> list[float]:
    library, engine = ctypes.CDLL("libpresage.so.1"), ctypes.c_void_p()
    past, future = ctypes.create_string_buffer(4 * _PAST_CHARACTERS + 1), ctypes.create_string_buffer(1)
    before, after = _Stream(lambda _: ctypes.addressof(past)), _Stream(lambda _: ctypes.addressof(future))
    if library.presage_new_with_config(before, None, after, None, bytes(settings), ctypes.byref(engine)):
        raise RuntimeError(f"Presage did not start with {settings}.")
    seconds = []
    for end in range(1, len(keys) + 1):
        past.value, words = keys[max(end - _PAST_CHARACTERS, 0) : end].encode(), ctypes.c_void_p()
        began = time.perf_counter()
        if library.presage_predict(engine, ctypes.byref(words)):
            raise RuntimeError("Presage did not predict.")
        seconds.append(time.perf_counter() - began)
        library.presage_free_string_array(words)
    library.presage_free(engine)
    return seconds
