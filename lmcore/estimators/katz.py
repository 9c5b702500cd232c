"""Katz's back-off (Katz 1987), with Good-Turing discounts.

    P(w | h) = d(c) * c / c(h)             where c = c(h w) > cutoff
             = weight(h) * P(w | h[1:])    otherwise

    d(r) = (r* / r - A) / (1 - A)  for r <= K, and 1 above it
    r* = (r + 1) * n(r + 1) / n(r),   A = (K + 1) * n(K + 1) / n(1)

K is `discount_limit`. Where the counts of counts give a d(r) outside (0, 1], K is lowered until they do not.
"""

import numpy as np

from lmcore.arrays import Floats, Ints
from lmcore.estimators.backoff import BackoffModel
from lmcore.estimators.tables import Counts, Table, warn_of_fixed

FIXED_DISCOUNT = 0.5
"""Taken from each count up to K, where no K defines Good-Turing's discounts."""


def good_turing(counts: Ints, limit: int) -> Floats | None:
    """d(1) to d(limit); None if they are undefined."""
    n = np.bincount(np.minimum(counts, limit + 2), minlength=limit + 3)
    for top in range(min(limit, int(np.append(n[1:], 0).argmin()) - 1), 1, -1):
        r, share = np.arange(1, top + 1), (top + 1) * n[top + 1] / n[1]
        if share < 1:
            ratios = ((r + 1) * n[r + 1] / n[r] / r - share) / (1 - share)
            if ((ratios > 0) & (ratios <= 1)).all():
                return np.append(ratios, np.ones(limit - top))
    return None


def katz(counts: Counts, cutoff: int = 0, discount_limit: int = 7) -> BackoffModel:
    def step(table: Table) -> tuple[Floats, Floats]:
        limit = min(discount_limit, int(table.counts.max(initial=0)))
        ratios = good_turing(table.counts, limit)
        if ratios is None:
            if limit:
                warn_of_fixed(table.depth, f"{FIXED_DISCOUNT} off each count up to {discount_limit}")
            ratios = 1 - FIXED_DISCOUNT / np.arange(1, limit + 1)
        counts.fitted[f"discount ratios of {table.depth + 1}-grams"] = tuple(ratios.tolist())
        discounts = np.concatenate([[0], ratios, [1]]).take(table.counts, mode="clip")
        return table.backing_off(table.counts > cutoff, discounts * table.relative)

    return counts.model(step)
