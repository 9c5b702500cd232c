"""Decoding files, whose encoding chardet detects unless the user names it."""

import codecs
from collections.abc import Callable, Iterable, Iterator

from lmcore.errors import InputError

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251"]
"""Without ASCII, the commonest files would go through chardet's statistics, at three times the cost."""

EncodingOf = Callable[[bytes], str]
"""Names the encoding of some bytes, or raises InputError."""


def detect_encoding(data: bytes) -> str:
    import chardet  # It is slow to import, and a start may have nothing to decode.

    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise InputError("it is binary, not text")
    return encoding


def unless_utf8(encoding: str) -> str | None:
    """The name to tell the user, who needs to hear of no encoding that UTF-8 covers."""
    return None if codecs.lookup(encoding).name in ("ascii", "utf-8", "utf-8-sig") else encoding.lower()


def decode(data: bytes, encoding: str | None = None) -> str:
    return data.decode(encoding or detect_encoding(data), errors="replace")


def decode_blocks(blocks: Iterable[bytes], encoding_of: EncodingOf = detect_encoding) -> Iterator[str]:
    """The text of a file too large to hold. The first block that is more than ASCII settles its encoding."""
    decoder, is_settled = codecs.getincrementaldecoder("ascii")(), False
    for block in blocks:
        if not is_settled:
            decoder = codecs.getincrementaldecoder(encoding_of(block))(errors="replace")
            is_settled = not block.isascii() or b"\0" in block
        try:
            yield decoder.decode(block)
        except UnicodeError as error:  # UTF-16 and UTF-32 need their byte order named, or a mark.
            raise InputError(f"it is not in that encoding ({error})") from error
    if cut_short := decoder.decode(b"", final=True):
        yield cut_short
