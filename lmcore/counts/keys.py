"""An n-gram as one integer, and sorting and finding such keys.

A key is the index of the n-gram's first n - 1 words in the table below, shifted left by 32 bits, plus
the id of its last word. So keys have 63 bits at any order and any size of vocabulary, and in a sorted
table the followers of a history lie side by side.
"""

import numpy as np

from lmcore.arrays import Ints

SHIFT = 32
WORD = (1 << SHIFT) - 1
_BLOCK = 1024
"""Many keys are sorted and sought so many at a time, in a stretch that fits the processor's cache."""


def pack(histories: Ints, words: Ints) -> Ints:
    """Keys of n-grams. A MISSING part makes a negative key, which no table holds."""
    return histories.astype(np.int64, copy=False) << SHIFT | words


def sorting_order(keys: Ints) -> Ints:
    """`keys.argsort()`. Where a key and its index fit one integer, sorting that is several times faster."""
    if not len(keys):
        return np.arange(0)
    words, packed = keys & WORD, keys >> SHIFT
    packed -= packed.min()
    word_bits, index_bits = int(words.max()).bit_length(), len(keys).bit_length()
    if int(packed.max()).bit_length() + word_bits + index_bits > 63:
        return keys.argsort()
    packed <<= word_bits
    packed |= words
    packed <<= index_bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= (1 << index_bits) - 1
    return packed


def search(table: Ints, keys: Ints) -> tuple[Ints, Ints]:
    """Which of the keys a sorted table holds, and in which rows."""
    if not len(table):
        return np.arange(0), np.arange(0)
    if table[-1] == len(table) - 1:  # It lists every id.
        return (hits := ((keys >= 0) & (keys < len(table))).nonzero()[0]), keys[hits]
    if len(keys) < _BLOCK:
        rows = table.searchsorted(keys)
        return (hits := (table.take(rows, mode="clip") == keys).nonzero()[0]), rows[hits]
    possible = (keys >= 0).nonzero()[0]
    rising = possible[sorting_order(keys[possible])]
    keys, rows = keys[rising], np.empty(len(rising), np.int64)
    bounds = [*table.searchsorted(keys[::_BLOCK]).tolist(), len(table)]
    for at, first, last in zip(range(0, len(keys), _BLOCK), bounds, bounds[1:], strict=False):
        rows[at : at + _BLOCK] = first + table[first:last].searchsorted(keys[at : at + _BLOCK])
    hits = (table.take(rows, mode="clip") == keys).nonzero()[0]
    return rising[hits], rows[hits]
