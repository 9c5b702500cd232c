"""N-grams as sorted arrays: token ids in, one table for each order out.

An n-gram's key is the index of its first n - 1 words in the table below, shifted left by 32 bits,
plus the id of its last word. So keys have 63 bits at any order and any size of vocabulary, and
the followers of a history lie side by side. Tables are numbered by the length of the history:
table 0 holds unigrams, whose history is the root, index 0.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lmcore.arrays import MISSING, Ints, locate, take

_SHIFT = 32
_WORD = (1 << _SHIFT) - 1


def pack(histories: Ints, words: Ints) -> Ints:
    """Keys of n-grams. A MISSING part makes a negative key, which no table holds."""
    return histories.astype(np.int64, copy=False) << _SHIFT | words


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

    def find(self, depth: int, histories: Ints, words: Ints) -> Ints:
        """The index of each n-gram in its table, or MISSING."""
        keys = pack(histories, words)
        possible = (keys >= 0).nonzero()[0]
        found = np.full(len(keys), MISSING)
        found[possible] = locate(self.keys[depth], keys[possible])
        return found

    def walk(self, ids: Ints, parents: Ints) -> list[tuple[Ints, Ints]]:
        """For each table, the index of every token's history and of the n-gram that it ends."""
        steps: list[tuple[Ints, Ints]] = []
        for depth in range(self.order):
            histories = take(steps[-1][1], parents, MISSING) if depth else np.zeros(len(ids), np.int64)
            steps.append((histories, self.find(depth, histories, ids)))
        return steps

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


def count_ngrams(ids: Ints, order: int, start: int, signs: Ints | None = None) -> NgramCounts:
    """Count running text in which the id `start` opens each sentence. No n-gram reaches back over it.

    With `signs`, each token adds its sign instead of 1, which takes text out as well as putting it in.
    """
    counted = NgramCounts(Trie([]), [], [])
    ends = np.zeros(len(ids), np.int32)  # The index of the n-gram that ends at each token.
    for depth in range(order):
        at = ((ends[:-1] >= 0) & (ids[1:] != start)).nonzero()[0] + 1 if depth else np.arange(len(ids))
        keys, which = np.unique(pack(ends[at - 1], ids[at]), return_inverse=True)
        suffixes = np.zeros(len(keys), np.int32)
        suffixes[which] = ends[at]
        counts = np.bincount(which, None if signs is None else signs[at], len(keys))
        counted.trie.keys.append(keys)
        counted.counts.append(counts.astype(np.int32))
        counted.suffixes.append(suffixes)
        ends = np.full(len(ids), MISSING, np.int32)
        ends[at] = which
    return counted
