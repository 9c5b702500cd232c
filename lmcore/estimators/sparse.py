"""A distribution held as a few explicit probabilities over a scaled table of unigrams.

Every n-gram model's prediction has this shape, so a key press costs time in proportion to the
followers of the last word and not to the vocabulary.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmcore.arrays import Flags, Floats, Ints, largest, least_of_largest
from lmcore.model import Prediction, ids_of
from lmcore.vocabulary import Vocabulary

_WIDE_SPAN = 100
"""The best words of a prefix that this many share are remembered. Few prefixes are so wide."""


class Unigrams:
    """A probability for each id of a vocabulary."""

    def __init__(self, vocabulary: Vocabulary, probabilities: Floats) -> None:
        self._padded = np.append(probabilities, probabilities.dtype.type(0))
        self.vocabulary, self.probabilities = vocabulary, self._padded[:-1]
        self._alphabetical = probabilities[vocabulary.alphabetical]
        self._running_total = np.concatenate([[0], np.cumsum(self._alphabetical, dtype=np.float64)])
        self._best: dict[tuple[int, int, int], list[str]] = {}

    def of_ids(self, ids: Ints) -> Floats:
        """0 for MISSING, which is the last index."""
        return self._padded.take(ids)

    def best(self, first: int, last: int, count: int) -> list[str]:
        vocabulary = self.vocabulary
        if last - first <= count:
            return vocabulary.decode(vocabulary.alphabetical[first:last])
        if (found := self._best.get((first, last, count))) is None:
            found = vocabulary.decode(
                vocabulary.alphabetical[first + largest(self._alphabetical[first:last], count)]
            )
            if last - first > _WIDE_SPAN:
                self._best[first, last, count] = found
        return found

    def mass(self, first: int, last: int) -> float:
        return float(self._running_total.item(last) - self._running_total.item(first))

    def prediction(self) -> "SparsePrediction":
        return SparsePrediction(self.vocabulary, np.empty(0, np.int64), np.empty(0), self, 1.0)


class _Stretch(NamedTuple):
    """The words with one prefix: their span of the alphabet, and those that have values of their own."""

    first: int
    last: int
    ids: Ints
    values: Floats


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
        self._stretches: dict[str, _Stretch] = {}

    @property
    def width(self) -> int:
        """How many words have values of their own."""
        return len(self._ids)

    def copy(self) -> "SparsePrediction":
        """It shares the arrays, and remembers no prefixes."""
        return SparsePrediction(
            self._vocabulary, self._ids, self._values, self._unigrams, self._scale, self.evidence
        )

    def interpolated(self, weight: float, ids: Ints, kept: Floats, evidence: int) -> "SparsePrediction":
        """The next order up: `weight` times our probabilities, plus `kept` for its `ids`.

        If we have any ids, they must include those.
        """
        if len(self._ids):
            values = weight * self._values
            values[self._ids.searchsorted(ids)] += kept
            ids = self._ids
        else:
            values = kept + weight * self.of_ids(ids)
        return SparsePrediction(self._vocabulary, ids, values, self._unigrams, self._scale * weight, evidence)

    def backed_off(self, weight: float, ids: Ints, values: Floats, evidence: int) -> "SparsePrediction":
        """The next order up: `values` for its `ids`, and `weight` times our probability for the rest."""
        if len(self._ids):
            at, every, merged = self._ids.searchsorted(ids), self._ids, weight * self._values
            if (is_new := every.take(at, mode="clip") != ids).any():
                at += is_new.cumsum() - is_new
                is_old = np.ones(len(every) + np.count_nonzero(is_new), bool)
                is_old[at[is_new]] = False
                every, merged = _spread(every, is_old), _spread(merged, is_old)
                every[at] = ids
            merged[at] = values
            ids, values = every, merged
        return SparsePrediction(self._vocabulary, ids, values, self._unigrams, self._scale * weight, evidence)

    def of(self, words: Sequence[str]) -> Floats:
        return self.of_ids(ids_of(words, self._vocabulary))

    def of_ids(self, ids: Ints) -> Floats:
        found = self._scale * self._unigrams.of_ids(ids) if self._unigrams else 0.0
        if not len(self._ids):
            return found + np.zeros(len(ids))
        at = self._ids.searchsorted(ids)
        return np.where(self._ids.take(at, mode="clip") == ids, self._values.take(at, mode="clip"), found)

    def candidates(self, prefix: str, count: int) -> list[str]:
        first, last, ids, values = self._stretch(prefix)
        if len(ids) > count:
            # Ties go by the alphabet, since ids depend on the order in which text was learnt.
            tied = (values >= least_of_largest(values, count)).nonzero()[0]
            if len(ids := ids[tied]) > count:
                ids = ids[np.lexsort((self._vocabulary.ranks[ids], -values[tied]))[:count]]
        words = self._vocabulary.decode(ids)
        return words + self._unigrams.best(first, last, count) if self._unigrams and self._scale else words

    def mass(self, prefix: str) -> float:
        first, last, ids, values = self._stretch(prefix)
        if not self._unigrams:
            return float(values.sum()) if len(ids) else 0.0
        own = (values - self._scale * self._unigrams.probabilities[ids]).sum() if len(ids) else 0
        return float(own + self._scale * self._unigrams.mass(first, last))

    def _stretch(self, prefix: str) -> _Stretch:
        """Each letter typed narrows down the stretch of the one before, so only the first looks at every id."""
        if (stretch := self._stretches.get(prefix)) is None:
            ids, values = self._ids, self._values
            if len(prefix) > 1:
                _, _, ids, values = self._stretches.get(prefix[:-1]) or self._stretch(prefix[0])
            first, last = self._vocabulary.span(prefix)
            if prefix and len(ids):
                ranks = self._vocabulary.ranks[ids]
                rows = ((ranks >= first) & (ranks < last)).nonzero()[0]
                ids, values = ids[rows], values[rows]
            stretch = self._stretches[prefix] = _Stretch(first, last, ids, values)
        return stretch


def _spread(values: NDArray[Any], places: Flags) -> NDArray[Any]:
    """With gaps between them, which are yet to be filled."""
    spread = np.empty(len(places), values.dtype)
    spread[places] = values
    return spread
