"""Absolute discounting (Ney, Essen and Kneser 1994), interpolated.

    P(w | h) = (c(h w) - D(c(h w))) / c(h)  +  left_over(h) * P(w | h[1:])
    left_over(h) = (D1 * N1(h) + D2 * N2(h) + D3 * N3+(h)) / c(h)

Nk(h) is the number of followers of h with count k. Here D1 = D2 = D3 = n1 / (n1 + 2 * n2), where nk is
the number of n-grams of that order with count k. Kneser-Ney is the same sum over other counts.
"""

from collections.abc import Callable

import numpy as np

from lmcore.arrays import Floats, Ints
from lmcore.counts.layers import spectrum_of, tally_of
from lmcore.estimators.backoff import BackoffModel
from lmcore.estimators.tables import Counts, Step, Table, warn_of_fixed

FIXED_DISCOUNT = 0.75
"""For a text too small to define its own."""


def left_over(tallies: Ints, discounts: Floats) -> Floats:
    """The weight of the order below. `discounts` is indexed by count: 0, D1, D2, D3+."""
    totals = tallies[..., 0]
    return np.where(totals > 0, tallies @ discounts / np.maximum(totals, 1), 1.0)


def interpolate(counts: Ints, totals: Ints | Floats, discounts: Floats, passed_on: Floats) -> Floats:
    """`passed_on` is the left-over weight times the probability in the order below."""
    kept: Floats = (counts - discounts.take(counts, mode="clip")) / np.maximum(totals, 1)
    return kept + passed_on


def discounting(counts: Counts, discounts_for: Callable[[int, Ints], tuple[float, ...]]) -> Step:
    """`discounts_for` takes a table's depth and its n1 to n4, and gives D1, D2 and D3+."""

    def step(table: Table) -> tuple[Floats, Floats]:
        discounts = np.array([0, *discounts_for(table.depth, spectrum_of(table.counts))])
        counts.fitted[f"discounts of {table.depth + 1}-grams"] = tuple(discounts[1:].tolist())
        weights = left_over(tally_of(table.histories, table.counts, len(table.totals)), discounts)
        passed_on = weights[table.histories] * table.lower
        return interpolate(table.counts, table.totals[table.histories], discounts, passed_on), weights

    return step


def one_discount(counts: Counts, given: float | None) -> Step:
    def discounts_for(depth: int, spectrum: Ints) -> tuple[float, ...]:
        n1, n2 = spectrum[:2].tolist()
        if given is None and not (n1 and n2):
            warn_of_fixed(depth, str(FIXED_DISCOUNT))
        return (given or (n1 / (n1 + 2 * n2) if n1 and n2 else FIXED_DISCOUNT),) * 3

    return discounting(counts, discounts_for)


def absolute_discounting(counts: Counts, discount: float | None = None) -> BackoffModel:
    return counts.model(one_discount(counts, discount))
