"""Finds many keys at once by hashing, with linear probing, in a table of row numbers beside the sorted keys."""

import numpy as np

from lmcore.arrays import MISSING, Ints

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SLOTS_PER_KEY = 2.5
_BUILT_AT_ONCE = 1 << 18


class HashIndex:
    def __init__(self, keys: Ints) -> None:
        self.keys, self._shift = keys, np.uint64(64 - _bits(len(keys)))
        self._rows = np.full(1 << _bits(len(keys)), MISSING, np.int32)
        for first in range(0, len(keys), _BUILT_AT_ONCE):
            slots = self._slots(keys[first : first + _BUILT_AT_ONCE])
            rows = np.arange(first, first + len(slots), dtype=np.int32)
            while len(rows):
                is_free = self._rows[slots] == MISSING
                self._rows[slots[is_free]] = rows[is_free]
                losers = (self._rows[slots] != rows).nonzero()[0]
                slots, rows = (slots[losers] + 1) % len(self._rows), rows[losers]

    @staticmethod
    def bytes_for(count: int) -> int:
        return 4 << _bits(count)

    def find(self, keys: Ints) -> Ints:
        """The row of each, or MISSING."""
        slots = self._slots(keys)
        found = self._rows.take(slots)
        others = ((self.keys.take(found) != keys) & (found != MISSING)).nonzero()[0]
        while len(others):
            slots[others] = following = slots.take(others) + 1
            found[others] = rows = self._rows.take(following, mode="wrap")
            others = others[(self.keys.take(rows) != keys.take(others)) & (rows != MISSING)]
        return found

    def _slots(self, keys: Ints) -> Ints:
        slots = keys.view(np.uint64) * _MULTIPLIER
        slots >>= self._shift
        return slots.view(np.int64)


def _bits(count: int) -> int:
    return int(_SLOTS_PER_KEY * count + 1).bit_length()
