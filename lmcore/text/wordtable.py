"""A compact, read-only table from words to short texts.

It takes a tenth of the memory of a dictionary of strings, and is read from a file in a millisecond. The pairs
are lines of text in buckets, and a word's checksum tells its bucket.
"""

from collections.abc import Iterable
from zlib import crc32

_BUCKETS = 8192


class WordTable:
    """A word may have several values. No word or value holds a tab, a line feed or a NUL."""

    def __init__(self, data: bytes = b"") -> None:
        """`data` is what `bytes(table)` gave."""
        self._buckets = data.split(b"\0") if data else [b""] * _BUCKETS

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> "WordTable":
        buckets = [bytearray() for _ in range(_BUCKETS)]
        for word, value in pairs:
            key = f"\n{word}\t".encode()
            buckets[crc32(key) % _BUCKETS] += key + value.encode()
        return cls(b"\0".join(buckets))

    def __bytes__(self) -> bytes:
        return b"\0".join(self._buckets)

    def __contains__(self, word: object) -> bool:
        key = f"\n{word}\t".encode("utf-8", "replace")
        return self._buckets[crc32(key) % _BUCKETS].find(key) >= 0

    def values(self, word: str) -> list[str]:
        """In the order in which they were given."""
        key = f"\n{word}\t".encode("utf-8", "replace")
        _, *lines = self._buckets[crc32(key) % _BUCKETS].split(key)
        return [line.partition(b"\n")[0].decode() for line in lines]
