"""Witten-Bell smoothing (Witten and Bell 1991, method C), interpolated.

    P(w | h) = (c(h w) + T(h) * P(w | h[1:])) / (c(h) + T(h))

T(h) is the number of different words that followed h: each was a surprise once.
"""

import numpy as np

from lmcore.arrays import Floats
from lmcore.estimators.estimate import Estimate
from lmcore.estimators.tables import Counts, Table


def witten_bell(counts: Counts) -> Estimate:
    def step(table: Table) -> tuple[Floats, Floats]:
        types = table.sum(table.counts > 0)
        weights = types / np.maximum(table.totals + types, 1)
        passed_on = weights[table.histories]
        return (1 - passed_on) * table.relative + passed_on * table.lower, weights

    return counts.model(step)
