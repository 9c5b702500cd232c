"""Add-alpha smoothing (Lidstone 1920). Laplace's has alpha 1, and Jeffreys and Perks's 0.5.

    P(w | h) = (c(h w) + alpha) / (c(h) + alpha * V)

There is no lower order, so an unseen history gives 1/V. Near the start of a sentence, the history
is the shorter one that begins with `<s>`.
"""

import numpy as np

from lmcore.arrays import Floats
from lmcore.estimators.backoff import BackoffModel
from lmcore.estimators.tables import Counts, Table


def add_alpha(counts: Counts, alpha: float = 1.0) -> BackoffModel:
    opens = counts.ngrams.trie.opening_with(counts.start)

    def step(table: Table) -> tuple[Floats, Floats]:
        is_top = table.depth == counts.order - 1
        is_whole = opens[table.depth - 1] | is_top if table.depth else np.array([is_top])
        totals = table.totals * is_whole + alpha * counts.size
        return (table.counts * is_whole[table.histories] + alpha) / totals[
            table.histories
        ], alpha * counts.size / totals

    return counts.model(step)
