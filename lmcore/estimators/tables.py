"""What the estimators share: counts arranged by order, and completing a model in back-off form.

Every estimator takes `Counts` and returns an `Estimate`, so all are stored, scored and sampled alike.
It gives only a `Step`, which sees a table in parts and need not know how large the whole is.
"""

import warnings
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from lmcore.arrays import Flags, Floats, Ints, sums
from lmcore.counts.counting import Counted, count_orders
from lmcore.counts.keys import SHIFT
from lmcore.counts.trie import NgramCounts
from lmcore.errors import ModelWarning
from lmcore.estimators.estimate import Estimate
from lmcore.model import Tokens
from lmcore.storage.columns import Column, ColumnWriter, chunks, occurrences
from lmcore.vocabulary import START, Vocabulary

_NOTHING = 1e-9
"""Mass below this is rounding error."""


@dataclass(frozen=True)
class Table:
    """All the followers of some histories of one length, with the finished order below."""

    depth: int
    counts: Ints
    histories: Ints
    """For each n-gram, the index of its history among these."""
    first_history: int
    """Where these histories begin in the table below."""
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
    orders: list[Counted]
    scratch: Path | None = None
    """The folder for these columns and those made from them. Without one, they are in memory."""
    fitted: dict[str, tuple[float, ...]] = field(default_factory=dict)
    """Where an estimator notes the numbers that it worked out, for the user to see."""
    sentences: int = 0

    @classmethod
    def of(cls, text: Tokens, order: int, scratch: Path | None = None) -> "Counts":
        start = text.vocabulary.ids[START]
        orders = count_orders(text.ids, order, start, size=len(text.vocabulary), scratch=scratch)
        predicted = np.where(orders[0].keys[:] == start, 0, orders[0].counts[:])
        sentences = int(orders[0].counts[start : start + 1][0])
        return cls(
            text.vocabulary, [replace(orders[0], counts=predicted), *orders[1:]], scratch, {}, sentences
        )

    @cached_property
    def ngrams(self) -> NgramCounts:
        """All of them, in memory."""
        return NgramCounts.of(self.orders)

    @property
    def order(self) -> int:
        return len(self.orders)

    @property
    def start(self) -> int:
        return self.vocabulary.ids[START]

    @property
    def size(self) -> int:
        """V: how many tokens can be predicted."""
        return len(self.vocabulary) - 1

    def openings(self) -> list[slice]:
        """For each order, the rows of the n-grams that open a sentence."""
        rows = [slice(self.start, self.start + 1)]
        for counted in self.orders[1:]:
            rows.append(
                slice(*(_first_row(counted.keys, bound) for bound in (rows[-1].start, rows[-1].stop)))
            )
        return rows

    def counts_of_counts(self, depth: int, most: int) -> Ints:
        """How many n-grams of one order have each count from 0 to `most`, which stands for any higher too."""
        found = np.zeros(most + 1, np.int64)
        for counts in chunks(self.orders[depth].counts):
            found += np.bincount(np.minimum(counts, most), minlength=most + 1)
        return found

    def adjusted(self) -> "Counts":
        """Kneser-Ney's counts, as `counts/layers.py` defines them."""
        orders = []
        for counted, above, opening in zip(self.orders, self.orders[1:], self.openings(), strict=False):
            found, column = (
                occurrences(above.suffixes, len(counted.keys)),
                ColumnWriter(np.int32, self.scratch),
            )
            found[opening] = counted.counts[opening]
            column.append(found)
            orders.append(replace(counted, counts=column.finish()))
        return replace(self, orders=[*orders, self.orders[-1]])

    def model(self, step: Step) -> Estimate:
        """Estimate each order in turn."""
        probabilities: list[Column] = [np.array([1 / self.size])]
        weights: list[Column] = []
        for depth in range(self.order):
            found, passed_on = self._estimate(depth, step, probabilities[-1][:])
            probabilities.append(found)
            weights.append(passed_on)
        return Estimate(
            self.vocabulary, [counted.keys for counted in self.orders], probabilities[1:], weights[1:]
        )

    def _estimate(self, depth: int, step: Step, below: Floats) -> tuple[Column, Column]:
        counted = self.orders[depth]
        probabilities, weights = ColumnWriter(float, self.scratch), ColumnWriter(float, self.scratch)
        for part in counted.parts:
            counts, lower = counted.counts[part.rows], below[counted.suffixes[part.rows]]
            if not depth:
                lower[self.start] = 0
            histories, first = counted.histories(part), part.histories.start
            totals = sums(histories, counts, part.histories.stop - first)
            found, weight = step(Table(depth, counts, histories, first, totals, lower))
            if not depth:
                found[self.start] = 0
            probabilities.append(found)
            weights.append(np.where(totals > 0, weight, 1))  # A history never seen passes on the order below.
        return probabilities.finish(), weights.finish()


def _first_row(keys: Column, history: int) -> int:
    """Where the followers of a history begin."""
    return bisect_left(range(len(keys)), history, key=lambda row: int(keys[row : row + 1][0]) >> SHIFT)


def warn_of_fixed(depth: int, fixed: str) -> None:
    message = (
        f"The text is too small, or too regular, to define discounts for {depth + 1}-grams. Using {fixed}."
    )
    warnings.warn(message, ModelWarning, stacklevel=2)
