"""One text of a source, and how it is named and stamped."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from lmcore.text.markup import READER_VERSION


class Item(NamedTuple):
    name: str
    """An absolute path, or a path, "#" and a part."""
    stamp: str
    """Changes when the content or the reader does."""
    read: Callable[[], str]
    """Gives the masked prose. Raises InputError with the cause alone."""


def name_of(path: Path, part: str = "") -> str:
    """Bytes of a name that are not UTF-8 are escaped, so that it can be stored and shown."""
    name = str(path).encode(errors="backslashreplace").decode()
    return f"{name}#{part}" if part else name


def stamp_of(*facts: object) -> str:
    return ":".join(map(str, (READER_VERSION, *facts)))


def file_stamp(status: os.stat_result) -> str:
    return stamp_of(status.st_size, status.st_mtime_ns, status.st_ctime_ns)
