"""A file's bytes in, its text out."""

import chardet

from lmcore.errors import InputError

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251"]


def decode(data: bytes) -> str:
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise InputError("it is binary, not text")
    return data.decode(encoding, errors="replace")
