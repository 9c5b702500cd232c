"""Applies the fixes that are nearly certain, and leaves every other byte of a file as it was."""

import difflib
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import regex

from foreword.index.files import read_bytes
from lmcore.errors import InputError
from lmcore.hints.hint import Hint
from lmcore.storage.atomic import replacing
from lmcore.text.decoding import detect_encoding

_LINE = regex.compile(rb"[^\n]*\n|[^\n]+")


def with_fixes(text: str, hints: Sequence[Hint]) -> str:
    """The hints are in order, and do not overlap."""
    parts, done = list[str](), 0
    for hint in hints:
        parts += text[done : hint.start], hint.fixes[0]
        done = hint.end
    return "".join(parts) + text[done:]


def _encoding_of(data: bytes) -> str:
    return "utf-8" if (encoding := detect_encoding(data)) == "ascii" else encoding


def rewrite(path: Path, old: str, new: str) -> None:
    """Raises InputError with the cause alone."""
    encoding = _encoding_of(data := read_bytes(path))
    if data.decode(encoding, "replace") != old:
        raise InputError("it has changed since it was read")
    if old.encode(encoding, "replace") != data:
        raise InputError(f"it would not encode back to the same bytes as {encoding}")
    try:
        if not os.access(path, os.W_OK) or not (status := path.stat()).st_mode & 0o222:
            raise InputError("it is read-only")
        if status.st_nlink > 1:
            raise InputError("it has another name, a hard link, which would keep the old text")
        with replacing(path) as scratch:
            scratch.touch(0o600)
            scratch.write_bytes(new.encode(encoding))
            with suppress(AttributeError, PermissionError):  # Windows has no owners to keep.
                os.chown(scratch, status.st_uid, status.st_gid)
            shutil.copymode(path, scratch)
    except UnicodeEncodeError:
        raise InputError(f"a fix cannot be written in {encoding}") from None
    except OSError as error:
        raise InputError(f"it cannot be written ({error.strerror})") from error


def diff(name: str, old: str, new: str, path: Path | None) -> Iterator[bytes]:
    """As `patch -p1` and `git apply` take it: in the file's own encoding, where that has a byte for a line end."""
    encoding = _encoding_of(read_bytes(path)) if path else "utf-8"
    if encoding.lower().startswith(("utf-16", "utf-32")):
        raise InputError(f"a patch cannot hold {encoding}")
    before, after = (_LINE.findall(text.encode(encoding, "replace")) for text in (old, new))
    label = os.fsencode(Path(os.path.relpath(name)).as_posix()) + b"\t" * (" " in name)
    for line in difflib.diff_bytes(difflib.unified_diff, before, after, b"a/" + label, b"b/" + label):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
