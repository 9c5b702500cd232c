"""The two ends between which smoothing lies: trusting the counts wholly, and not at all.

maximum likelihood:  P(w | h) = c(h w) / c(h)
uniform:             P(w | h) = 1 / V
"""

import numpy as np

from lmcore.estimators.estimate import Estimate
from lmcore.estimators.tables import Counts


def maximum_likelihood(counts: Counts) -> Estimate:
    return counts.model(lambda table: (table.relative, np.zeros_like(table.totals)))


def uniform(counts: Counts) -> Estimate:
    probabilities = np.where(np.arange(len(counts.vocabulary)) == counts.start, 0, 1 / counts.size)
    return Estimate(counts.vocabulary, [counts.orders[0].keys], [probabilities], [])
