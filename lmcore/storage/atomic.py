"""Writing a file so that it is either whole or as it was.

Windows cannot replace or delete a file that is mapped. It can rename one, if all who opened it allowed that. So there
such a file is moved aside, and deleted when a later change in its folder finds it free.
"""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_SHARE_ALL, _ASIDE = 0b111, ".foreword-old"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path beside `path`, which takes its place if the block ends well."""
    scratch = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        replace(scratch, path)
    except OSError as error:
        if error.filename in (None, str(scratch)):
            error.filename = str(path)
        raise
    finally:
        if scratch.exists():
            scratch.unlink()


def replace(new: Path, path: Path) -> None:
    try:
        new.replace(path)
    except PermissionError:
        if os.name != "nt" or not path.is_file() or not os.access(path, os.W_OK):
            raise
        aside = _move_aside(path)
        try:
            new.replace(path)
        except OSError:
            aside.replace(path)
            raise
    sweep(path.parent)


def delete(path: Path) -> None:
    with suppress(FileNotFoundError):
        _move_aside(path) if os.name == "nt" else path.unlink()
    sweep(path.parent)


def open_to_map(path: Path) -> BinaryIO:
    """For reading, in a way that lets others replace the file."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        path.open("rb").close()  # Its errors name the file.
        handle = _winapi.CreateFile(
            str(path), _winapi.GENERIC_READ, _SHARE_ALL, 0, _winapi.OPEN_EXISTING, 0, 0
        )
        return open(msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT), "rb")
    return path.open("rb")


def _move_aside(path: Path) -> Path:
    return path.rename(path.with_name(f".{path.name}.{secrets.token_hex(4)}{_ASIDE}"))


def sweep(folder: Path) -> list[Path]:
    """Deletes the files that were moved aside, and returns those that are still in use."""
    for aside in (asides := list(folder.glob(f".*{_ASIDE}")) if os.name == "nt" else []):
        with suppress(OSError):
            aside.unlink()
    return list(filter(os.path.lexists, asides))
