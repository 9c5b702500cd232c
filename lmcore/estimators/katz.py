"""Katz's back-off (Katz 1987), with Good-Turing discounts.

    P(w | h) = d(c) * c / c(h)             where c = c(h w) > cutoff
             = weight(h) * P(w | h[1:])    otherwise

    d(r) = (r* / r - A) / (1 - A)  for r <= K, and 1 above it
    r* = (r + 1) * n(r + 1) / n(r),   A = (K + 1) * n(K + 1) / n(1)

K is `discount_limit`. Where the counts of counts give a d(r) outside (0, 1], K is lowered until they do not.
"""

import numpy as np

from lmcore.arrays import Floats, Ints
from lmcore.estimators.estimate import Estimate
from lmcore.estimators.tables import Counts, Table, warn_of_fixed

FIXED_DISCOUNT = 0.5
"""Taken from each count up to K, where no K defines Good-Turing's discounts."""


def good_turing(n: Ints, limit: int) -> Floats | None:
    """d(1) to d(limit), from how many n-grams have each count; None if they are undefined."""
    for top in range(min(limit, int(np.append(n[1:], 0).argmin()) - 1), 1, -1):
        r, share = np.arange(1, top + 1), (top + 1) * n[top + 1] / n[1]
        if share < 1:
            ratios = ((r + 1) * n[r + 1] / n[r] / r - share) / (1 - share)
            if ((ratios > 0) & (ratios <= 1)).all():
                return np.append(ratios, np.ones(limit - top))
    return None


def katz(counts: Counts, cutoff: int = 0, discount_limit: int = 7) -> Estimate:
    def ratios_for(depth: int) -> Floats:
        counts_of_counts = counts.counts_of_counts(depth, discount_limit + 2)
        limit = min(discount_limit, int(counts_of_counts.nonzero()[0].max(initial=0)))
        ratios = good_turing(counts_of_counts, limit)
        if ratios is None:
            if limit:
                warn_of_fixed(depth, f"{FIXED_DISCOUNT} off each count up to {discount_limit}")
            ratios = 1 - FIXED_DISCOUNT / np.arange(1, limit + 1)
        counts.fitted[f"discount ratios of {depth + 1}-grams"] = tuple(ratios.tolist())
        return np.concatenate([[0], ratios, [1]])

    by_count = [ratios_for(depth) for depth in range(counts.order)]

    def step(table: Table) -> tuple[Floats, Floats]:
        discounts = by_count[table.depth].take(table.counts, mode="clip")
        return table.backing_off(table.counts > cutoff, discounts * table.relative)

    return counts.model(step)
