"""A distribution held as a few explicit probabilities over a scaled table of unigrams.

Every n-gram model's prediction has this shape, so a key press costs time in proportion to the
followers of the last word and not to the vocabulary.
"""

from collections.abc import Sequence

import numpy as np

from lmcore.arrays import Floats, Ints, largest, locate, take
from lmcore.counts.vocabulary import Vocabulary
from lmcore.model import Prediction, Tokens

_WIDE_SPAN = 500
"""The best words of a prefix that this many share are remembered. Few prefixes are so wide."""


class Unigrams:
    """A probability for each id of a vocabulary."""

    def __init__(self, vocabulary: Vocabulary, probabilities: Floats) -> None:
        self.vocabulary, self.probabilities = vocabulary, probabilities
        self._alphabetical = probabilities[vocabulary.alphabetical]
        self._running_total = np.concatenate([[0], np.cumsum(self._alphabetical, dtype=np.float64)])
        self._best: dict[tuple[int, int, int], Ints] = {}

    def best(self, first: int, last: int, count: int) -> Ints:
        if (found := self._best.get((first, last, count))) is None:
            found = self.vocabulary.alphabetical[first + largest(self._alphabetical[first:last], count)]
            if last - first > _WIDE_SPAN:
                self._best[first, last, count] = found
        return found

    def mass(self, first: int, last: int) -> float:
        return float(self._running_total[last] - self._running_total[first])

    def prediction(self) -> "SparsePrediction":
        return SparsePrediction(self.vocabulary, np.empty(0, np.int64), np.empty(0), self, 1.0)


class SparsePrediction(Prediction):
    """`values` for the sorted `ids`; for any other word, its unigram probability times `scale`."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        ids: Ints,
        values: Floats,
        unigrams: Unigrams | None = None,
        scale: float = 0.0,
        evidence: int = 0,
    ) -> None:
        self._vocabulary, self._ids, self._values = vocabulary, ids, values
        self._unigrams, self._scale, self.evidence = unigrams, scale, evidence

    def backed_off(self, weight: float, ids: Ints, values: Floats, evidence: int) -> "SparsePrediction":
        """The next order up: `values` for its `ids`, and `weight` times our probability for the rest."""
        if len(self._ids):
            at = locate(self._ids, ids)
            if (at < 0).any():
                every = np.union1d(self._ids, ids)
                at = every.searchsorted(ids)
                merged = weight * self.of_ids(every)
            else:
                every, merged = self._ids, weight * self._values
            merged[at] = values
            ids, values = every, merged
        return SparsePrediction(self._vocabulary, ids, values, self._unigrams, self._scale * weight, evidence)

    def of(self, words: Sequence[str]) -> Floats:
        return self.of_ids(
            words.ids_in(self._vocabulary) if isinstance(words, Tokens) else self._vocabulary.encode(words)
        )

    def of_ids(self, ids: Ints) -> Floats:
        found = (
            self._scale * take(self._unigrams.probabilities, ids) if self._unigrams else np.zeros(len(ids))
        )
        if not len(self._ids):
            return found
        at = self._ids.searchsorted(ids)
        return np.where(self._ids.take(at, mode="clip") == ids, self._values.take(at, mode="clip"), found)

    def candidates(self, prefix: str, count: int) -> list[str]:
        first, last = self._vocabulary.span(prefix)
        ids, values = self._within(first, last)
        if len(ids) > count:
            # Ties go by the alphabet, since ids depend on the order in which text was learnt.
            tied = (values >= np.partition(values, -count)[-count]).nonzero()[0]
            ids, values = ids[tied], values[tied]
            if len(ids) > count:
                ids = ids[np.lexsort((self._vocabulary.ranks[ids], -values))[:count]]
        words = self._vocabulary.decode(ids)
        if self._unigrams and self._scale:
            words += self._vocabulary.decode(self._unigrams.best(first, last, count))
        return words

    def mass(self, prefix: str) -> float:
        first, last = self._vocabulary.span(prefix)
        ids, values = self._within(first, last)
        mass = float(values.sum())
        if self._unigrams:
            mass += self._scale * (
                self._unigrams.mass(first, last) - float(self._unigrams.probabilities[ids].sum())
            )
        return mass

    def _within(self, first: int, last: int) -> tuple[Ints, Floats]:
        if last - first == len(self._vocabulary) or not len(self._ids):
            return self._ids, self._values
        ranks = self._vocabulary.ranks[self._ids]
        rows = ((ranks >= first) & (ranks < last)).nonzero()[0]
        return self._ids[rows], self._values[rows]
