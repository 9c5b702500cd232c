"""Simple, or "stupid", back-off (Brants and others 2007). Its scores do not sum to 1.

S(w | h) = c(h w) / c(h)           where c(h w) > 0
         = factor * S(w | h[1:])   otherwise, whether or not h was seen
"""

import numpy as np

from lmcore.arrays import Floats
from lmcore.estimators.estimate import Estimate
from lmcore.estimators.tables import Counts, Table


def stupid_backoff(counts: Counts, factor: float = 0.4) -> Estimate:
    def step(table: Table) -> tuple[Floats, Floats]:
        return np.where(table.counts > 0, table.relative, factor * table.lower), np.full_like(
            table.totals, factor
        )

    model = counts.model(step)
    model.is_normalised = False
    return model
