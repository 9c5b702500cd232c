"""A file's bytes in, its text out."""

import codecs
from collections.abc import Iterable, Iterator

from lmcore.errors import InputError

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251"]
"""Without ASCII, the commonest files would go through chardet's statistics, at three times the cost."""


def decode(data: bytes) -> str:
    return data.decode(_encoding(data), errors="replace")


def decode_blocks(blocks: Iterable[bytes]) -> Iterator[str]:
    """The text of a file too large to hold. The first block that is more than ASCII settles its encoding."""
    decoder, is_settled = codecs.getincrementaldecoder("ascii")(), False
    for block in blocks:
        if not is_settled:
            decoder = codecs.getincrementaldecoder(_encoding(block))(errors="replace")
            is_settled = not block.isascii() or b"\0" in block
        yield decoder.decode(block)
    if cut_short := decoder.decode(b"", final=True):
        yield cut_short


def _encoding(data: bytes) -> str:
    import chardet  # It is slow to import, and a start may have nothing to decode.

    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise InputError("it is binary, not text")
    return encoding
