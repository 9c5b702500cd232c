"""Absolute discounting (Ney, Essen and Kneser 1994), interpolated.

    P(w | h) = (c(h w) - D(c(h w))) / c(h)  +  left_over(h) * P(w | h[1:])
    left_over(h) = (D1 * N1(h) + D2 * N2(h) + D3 * N3+(h)) / c(h)

Nk(h) is the number of followers of h with count k. Here D1 = D2 = D3 = n1 / (n1 + 2 * n2), where nk is
the number of n-grams of that order with count k. Kneser-Ney is the same sum over other counts.
"""

from collections.abc import Callable

import numpy as np

from lmcore.arrays import Floats, Ints
from lmcore.estimators.estimate import Estimate
from lmcore.estimators.tables import Counts, Table, warn_of_fixed

FIXED_DISCOUNT = 0.75
"""For a text too small to define its own."""


def kept(counts: Ints, totals: Ints | Floats | int, discounts: Floats) -> Floats:
    """The first term. `discounts` is indexed by count: 0, D1, D2, D3+."""
    shares: Floats = (counts - discounts.take(counts, mode="clip")) / totals
    return shares


def left_over(tallies: Ints, totals: Ints | int, discounts: Floats) -> Floats:
    """A tally is c(h), N1(h), N2(h) and N3+(h)."""
    weights: Floats = tallies.dot(discounts) / totals
    return weights


def interpolate(counts: Ints, tallies: Ints, discounts: Floats, lower: Floats | float) -> Floats:
    """The whole sum. After a history that was never seen, it is `lower`: the probability in the order below."""
    is_seen, totals = tallies[..., 0] > 0, np.maximum(tallies[..., 0], 1)
    weights = np.where(is_seen, left_over(tallies, totals, discounts), 1.0)
    return kept(counts, totals, discounts) + weights * lower


def discounted(counts: Counts, discounts_for: Callable[[int, Ints], tuple[float, ...]]) -> Estimate:
    """`discounts_for` takes a table's depth and its n1 to n4, and gives D1, D2 and D3+."""
    by_depth = [discounts_for(depth, counts.counts_of_counts(depth, 5)[1:5]) for depth in range(counts.order)]
    counts.fitted.update({f"discounts of {order}-grams": found for order, found in enumerate(by_depth, 1)})

    def step(table: Table) -> tuple[Floats, Floats]:
        discounts = np.array([0, *by_depth[table.depth]], float)
        totals = np.maximum(table.totals, 1)
        weights = table.sum(discounts.take(table.counts, mode="clip")) / totals
        passed_on = weights[table.histories] * table.lower
        return kept(table.counts, totals[table.histories], discounts) + passed_on, weights

    return counts.model(step)


def absolute_discounting(counts: Counts, discount: float | None = None) -> Estimate:
    def discounts_for(depth: int, counts_of_counts: Ints) -> tuple[float, ...]:
        n1, n2 = counts_of_counts[:2].tolist()
        if discount is None and not (n1 and n2):
            warn_of_fixed(depth, str(FIXED_DISCOUNT))
        return (float(discount or (n1 / (n1 + 2 * n2) if n1 and n2 else FIXED_DISCOUNT)),) * 3

    return discounted(counts, discounts_for)
