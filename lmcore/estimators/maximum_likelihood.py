"""The two ends between which smoothing lies: trusting the counts wholly, and not at all.

maximum likelihood:  P(w | h) = c(h w) / c(h)
uniform:             P(w | h) = 1 / V
"""

import numpy as np

from lmcore.counts.trie import Trie
from lmcore.estimators.backoff import BackoffModel
from lmcore.estimators.tables import Counts


def maximum_likelihood(counts: Counts) -> BackoffModel:
    return counts.model(lambda table: (table.relative, np.zeros_like(table.totals)))


def uniform(counts: Counts) -> BackoffModel:
    probabilities = np.where(np.arange(len(counts.vocabulary)) == counts.start, 0, 1 / counts.size)
    return BackoffModel(counts.vocabulary, Trie(counts.ngrams.trie.keys[:1]), [probabilities], [])
