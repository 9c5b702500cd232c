"""N-grams as sorted arrays: token ids in, one table for each order out.

An n-gram's key is the index of its first n - 1 words in the table below, shifted left by 32 bits,
plus the id of its last word. So keys have 63 bits at any order and any size of vocabulary, and
the followers of a history lie side by side. Tables are numbered by the length of the history:
table 0 holds unigrams, whose history is the root, index 0.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lmcore.arrays import MISSING, Flags, Ints

_SHIFT = 32
_WORD = (1 << _SHIFT) - 1
_BLOCK = 1024
"""Many keys are sorted and sought so many at a time, in a stretch that fits the processor's cache."""


def pack(histories: Ints, words: Ints) -> Ints:
    """Keys of n-grams. A MISSING part makes a negative key, which no table holds."""
    return histories.astype(np.int64, copy=False) << _SHIFT | words


def _sorting_order(keys: Ints) -> Ints:
    """`keys.argsort()`. Where a key and its index fit one integer, sorting that is several times faster."""
    if not len(keys):
        return np.arange(0)
    word_bits, index_bits = int((keys & _WORD).max()).bit_length(), len(keys).bit_length()
    if (int(keys.max()) >> _SHIFT).bit_length() + word_bits + index_bits > 63:
        return keys.argsort()
    packed = keys >> _SHIFT
    packed <<= word_bits
    packed |= keys & _WORD
    packed <<= index_bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= (1 << index_bits) - 1
    return packed


class Match(NamedTuple):
    """The tokens that follow a listed history, and its index; those that end a listed n-gram, and its."""

    following: Ints
    histories: Ints
    ending: Ints
    ngrams: Ints


@dataclass(frozen=True)
class Trie:
    keys: list[Ints]

    @property
    def order(self) -> int:
        return len(self.keys)

    def histories(self, depth: int) -> Ints:
        return self.keys[depth] >> _SHIFT

    def words(self, depth: int, rows: slice | Ints = slice(None)) -> Ints:
        return self.keys[depth][rows] & _WORD

    def history_count(self, depth: int) -> int:
        return len(self.keys[depth - 1]) if depth else 1

    def opening_with(self, word: int) -> list[Flags]:
        """For each table, which n-grams begin with a word."""
        opens = [self.words(0) == word]
        for depth in range(1, self.order):
            opens.append(opens[-1][self.histories(depth)])
        return opens

    def find(self, depth: int, histories: Ints, words: Ints) -> Ints:
        """The index of each n-gram in its table, or MISSING."""
        found = np.full(len(words), MISSING)
        hits, rows = self._hits(depth, pack(histories, words))
        found[hits] = rows
        return found

    def matches(self, ids: Ints, parents: Ints) -> Iterator[Match]:
        """For each table in turn, which tokens have a history there, and which end an n-gram there."""
        at: Ints = np.arange(len(ids))
        histories: Ints = np.zeros(len(ids), np.int64)
        for depth in range(self.order):
            hits, rows = self._hits(depth, pack(histories, ids[at]))
            yield (match := Match(at, histories, at[hits], rows))
            ends = np.full(len(ids) + 1, MISSING, np.int32)  # The spare one is for a MISSING parent.
            ends[match.ending] = rows
            histories = ends[parents]
            histories = histories[at := (histories >= 0).nonzero()[0]]

    def walk(self, ids: Ints, parents: Ints) -> Iterator[tuple[Ints, Ints]]:
        """For each table in turn, the index of every token's history and of the n-gram that it ends."""
        for match in self.matches(ids, parents):
            histories, ngrams = np.full((2, len(ids)), MISSING)
            histories[match.following], ngrams[match.ending] = match.histories, match.ngrams
            yield histories, ngrams

    def _hits(self, depth: int, keys: Ints) -> tuple[Ints, Ints]:
        """Which of the keys a table holds, and in which rows."""
        table = self.keys[depth]
        if not len(table):
            return np.arange(0), np.arange(0)
        if depth == 0 and table[-1] == len(table) - 1:  # It lists every id.
            return (hits := ((keys >= 0) & (keys < len(table))).nonzero()[0]), keys[hits]
        if len(keys) < _BLOCK:
            rows = table.searchsorted(keys)
            return (hits := (table.take(rows, mode="clip") == keys).nonzero()[0]), rows[hits]
        possible = (keys >= 0).nonzero()[0]
        rising = possible[_sorting_order(keys[possible])]
        keys, rows = keys[rising], np.empty(len(rising), np.int64)
        bounds = [*table.searchsorted(keys[::_BLOCK]).tolist(), len(table)]
        for at, first, last in zip(range(0, len(keys), _BLOCK), bounds, bounds[1:], strict=False):
            rows[at : at + _BLOCK] = first + table[first:last].searchsorted(keys[at : at + _BLOCK])
        hits = (table.take(rows, mode="clip") == keys).nonzero()[0]
        return rising[hits], rows[hits]

    def index(self, ids: Sequence[int]) -> int:
        """The index of one n-gram in its table, or MISSING."""
        found = 0
        for keys, word in zip(self.keys, ids, strict=False):
            key = found << _SHIFT | word
            found = int(keys.searchsorted(key))
            if found == len(keys) or keys[found] != key:
                return MISSING
        return found

    def followers(self, depth: int, history: int) -> slice:
        """The rows of a table that continue one history."""
        first, last = self.keys[depth].searchsorted([history << _SHIFT, history + 1 << _SHIFT]).tolist()
        return slice(first, last)

    def indices_in(self, other: "Trie") -> list[Ints]:
        """Where each of our n-grams is in another trie over the same ids, or MISSING."""
        found: list[Ints] = [np.zeros(1, np.int64)]
        for depth in range(self.order):
            found.append(other.find(depth, found[-1][self.histories(depth)], self.words(depth)))
        return found[1:]


@dataclass(frozen=True)
class NgramCounts:
    """How often each n-gram occurs, and where its last n - 1 words are in the table below."""

    trie: Trie
    counts: list[Ints]
    suffixes: list[Ints]


def count_ngrams(ids: Ints, order: int, start: int, signs: Ints | None = None, size: int = 0) -> NgramCounts:
    """Count running text in which the id `start` opens each sentence. No n-gram reaches back over it.

    With `signs`, each token adds its sign instead of 1, which takes text out as well as putting it in.
    The first `size` ids are listed as unigrams even if they never occur.
    """
    is_listed = np.bincount(ids, minlength=size) > 0
    is_listed[:size] = True
    words = is_listed.nonzero()[0]
    ends = (is_listed.cumsum(dtype=np.int32) - 1)[ids]  # The index of the n-gram that ends at each token.
    counts = np.bincount(ends, signs, len(words)).astype(np.int32)
    counted = NgramCounts(Trie([words]), [counts], [np.zeros(len(words), np.int32)])
    continues = ids[1:] != start
    for _ in range(1, order):
        at = ((ends[:-1] >= 0) & continues).nonzero()[0]
        keys = pack(ends[at], ids[1:][at])
        rising = _sorting_order(keys)
        at, keys = at[rising] + 1, keys[rising]
        is_first = np.ones(len(keys), bool)
        np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
        firsts, which = is_first.nonzero()[0], is_first.cumsum(dtype=np.int32) - 1
        found = (
            np.diff(firsts, append=len(keys)) if signs is None else np.bincount(which, signs[at], len(firsts))
        )
        counted.trie.keys.append(keys[firsts])
        counted.counts.append(found.astype(np.int32))
        counted.suffixes.append(ends[at[firsts]])
        ends = np.full(len(ids), MISSING, np.int32)
        ends[at] = which
    return counted
