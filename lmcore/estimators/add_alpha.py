"""Add-alpha smoothing (Lidstone 1920). Laplace's has alpha 1, and Jeffreys and Perks's 0.5.

    P(w | h) = (c(h w) + alpha) / (c(h) + alpha * V)

There is no lower order, so an unseen history gives 1/V. Near the start of a sentence, the history
is the shorter one that begins with `<s>`.
"""

import numpy as np

from lmcore.arrays import Floats
from lmcore.estimators.estimate import Estimate
from lmcore.estimators.tables import Counts, Table


def add_alpha(counts: Counts, alpha: float = 1.0) -> Estimate:
    openings = counts.openings()

    def step(table: Table) -> tuple[Floats, Floats]:
        is_whole = np.full(len(table.totals), table.depth == counts.order - 1)
        if table.depth:
            opening, histories = openings[table.depth - 1], table.first_history + np.arange(len(is_whole))
            is_whole |= (opening.start <= histories) & (histories < opening.stop)
        totals = table.totals * is_whole + alpha * counts.size
        probabilities = (table.counts * is_whole[table.histories] + alpha) / totals[table.histories]
        return probabilities, alpha * counts.size / totals

    return counts.model(step)
