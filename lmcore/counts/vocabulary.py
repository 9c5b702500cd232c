"""Words <-> numbers, and the words that begin with a prefix."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat

import numpy as np

from lmcore.arrays import MISSING, Ints

START, END, UNKNOWN = "<s>", "</s>", "<unk>"
_AFTER_EVERY_LETTER = "\U0010ffff"


class Vocabulary:
    """A word's id is its index in `words`. An empty string there is an id that is not in use."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        self.words = list(words)
        self.ids = dict(zip(self.words, range(len(self.words)), strict=True))
        self.ids.pop("", None)
        self._sorted: list[str] = []
        self._alphabetical: Ints = np.empty(0, np.int64)
        self._ranks: Ints = np.empty(0, np.int32)

    def __len__(self) -> int:
        return len(self.ids)

    def __contains__(self, word: object) -> bool:
        return word in self.ids

    def __iter__(self) -> Iterator[str]:
        return iter(self.ids)

    def encode(self, words: Sequence[str]) -> Ints:
        """The id of each word, or MISSING."""
        return np.fromiter(map(self.ids.get, words, repeat(MISSING)), np.int64, len(words))

    def decode(self, ids: Ints) -> list[str]:
        return list(map(self.words.__getitem__, ids.tolist()))

    def add(self, words: Sequence[str]) -> Ints:
        """The id of each word, giving the next free ids to new ones."""
        for word in dict.fromkeys(words):
            if word not in self.ids:
                self.ids[word] = len(self.words)
                self.words.append(word)
        return self.encode(words)

    @property
    def alphabetical(self) -> Ints:
        """The ids in the order of their words."""
        self._sort()
        return self._alphabetical

    @property
    def ranks(self) -> Ints:
        """For each id, its place in `alphabetical`."""
        self._sort()
        return self._ranks

    def span(self, prefix: str) -> tuple[int, int]:
        """The stretch of `alphabetical` whose words begin with `prefix`."""
        self._sort()
        return bisect_left(self._sorted, prefix), bisect_left(self._sorted, prefix + _AFTER_EVERY_LETTER)

    def next_letters(self, prefix: str, least: str = "\x01") -> Iterator[str]:
        """The characters from `least` on that follow a prefix in some word."""
        self._sort()
        at = bisect_left(self._sorted, prefix + least)
        while at < len(self._sorted) and self._sorted[at].startswith(prefix):
            yield (letter := self._sorted[at][len(prefix)])
            at = bisect_left(self._sorted, prefix + letter + _AFTER_EVERY_LETTER, at + 1)

    def _sort(self) -> None:
        if len(self._ranks) == len(self.words):
            return
        new = sorted(filter(None, self.words[len(self._ranks) :]))
        if len(new) < len(self._sorted):  # A draft gains a word now and then, between two keys.
            places = [bisect_left(self._sorted, word) for word in new]
            self._alphabetical = np.insert(self._alphabetical, places, self.encode(new))
            for place, word in zip(reversed(places), reversed(new), strict=True):
                self._sorted.insert(place, word)
        else:
            self._sorted = sorted(self.ids)
            self._alphabetical = self.encode(self._sorted)
        ranks = np.full(len(self.words), MISSING, np.int32)
        ranks[self._alphabetical] = np.arange(len(self._alphabetical))
        self._ranks = ranks


class OpenVocabulary(Vocabulary):
    """Of a model that can score any word. It lists only those that it would propose."""

    def __contains__(self, word: object) -> bool:
        return True
