"""What the estimators share: counts arranged by order, and completing a model in back-off form.

Every estimator takes `Counts` and returns a `BackoffModel`, so all are stored, scored and sampled alike.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from lmcore.arrays import Flags, Floats, Ints, sums
from lmcore.counts.trie import NgramCounts, count_ngrams
from lmcore.counts.vocabulary import START, Vocabulary
from lmcore.errors import ModelWarning
from lmcore.estimators.backoff import BackoffModel
from lmcore.model import Tokens

_NOTHING = 1e-9
"""Mass below this is rounding error."""


@dataclass(frozen=True)
class Table:
    """The n-grams of one order, with the finished order below."""

    depth: int
    counts: Ints
    histories: Ints
    totals: Floats
    """For each history, the sum of its followers' counts."""
    lower: Floats
    """For each n-gram, its last word's probability in the order below; for unigrams, 1/V."""

    @property
    def relative(self) -> Floats:
        """c(h w) / c(h)."""
        return self.counts / np.maximum(self.totals, 1)[self.histories]

    def sum(self, values: Floats | Flags) -> Floats:
        """For each history, the sum over its followers."""
        return sums(self.histories, values, len(self.totals))

    def backing_off(self, kept: Flags, probabilities: Floats) -> tuple[Floats, Floats]:
        """Give kept n-grams these probabilities, and share what is left by the order below.

        Where they leave nothing, the history counts one more event, which is left for the rest.
        Where there is no rest, they are scaled to sum to 1.
        """
        probabilities = np.where(kept, probabilities, 0)
        used, lower_left = self.sum(probabilities), 1 - self.sum(self.lower * kept)
        scale = np.where(used > 1 - _NOTHING, self.totals / (self.totals + 1), 1)
        scale = np.where(lower_left > _NOTHING, scale, 1 / np.maximum(used, _NOTHING))
        weights = np.where(lower_left > _NOTHING, (1 - used * scale) / np.maximum(lower_left, _NOTHING), 0)
        return np.where(
            kept, probabilities * scale[self.histories], weights[self.histories] * self.lower
        ), weights


Step = Callable[[Table], tuple[Floats, Floats]]
"""Gives each n-gram's probability, and each history's weight for the order below."""


@dataclass(frozen=True)
class Counts:
    vocabulary: Vocabulary
    ngrams: NgramCounts
    fitted: dict[str, tuple[float, ...]] = field(default_factory=dict)
    """Where an estimator notes the numbers that it worked out, for the user to see."""

    @classmethod
    def of(cls, text: Tokens, order: int) -> "Counts":
        start = text.vocabulary.ids[START]
        ngrams = count_ngrams(text.ids, order, start, size=len(text.vocabulary))
        ngrams.counts[0][start] = 0
        return cls(text.vocabulary, ngrams)

    @property
    def order(self) -> int:
        return self.ngrams.trie.order

    @property
    def start(self) -> int:
        return self.vocabulary.ids[START]

    @property
    def size(self) -> int:
        """V: how many tokens can be predicted."""
        return len(self.vocabulary) - 1

    def model(self, step: Step, counts: list[Ints] | None = None) -> BackoffModel:
        """Estimate each order in turn, from the plain counts or from other `counts`."""
        trie = self.ngrams.trie
        probabilities: list[Floats] = []
        weights: list[Floats] = []
        below: Floats = np.array([1 / self.size])
        for depth, found in enumerate(counts or self.ngrams.counts):
            histories, lower = trie.histories(depth), below[self.ngrams.suffixes[depth]]
            if not depth:
                lower[self.start] = 0
            totals = sums(histories, found, trie.history_count(depth))
            below, weight = step(Table(depth, found, histories, totals, lower))
            if not depth:
                below[self.start] = 0
            probabilities.append(below)
            weights.append(np.where(totals > 0, weight, 1))  # A history never seen passes on the order below.
        return BackoffModel(self.vocabulary, trie, probabilities, weights[1:])


def warn_of_fixed(depth: int, fixed: str) -> None:
    message = (
        f"The text is too small, or too regular, to define discounts for {depth + 1}-grams. Using {fixed}."
    )
    warnings.warn(message, ModelWarning, stacklevel=2)
