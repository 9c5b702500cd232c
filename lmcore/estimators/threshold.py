"""Count-threshold back-off.

    P(w | h) = c(h w) / c(h)               where c(h w) >= C_min
             = weight(h) * P(w | h[1:])    otherwise, with the weight that makes the sum 1

Where every follower of h reaches C_min, no mass is left and any other word would be impossible. Such a
history divides by c(h) + 1 instead, and leaves 1 / (c(h) + 1) for the order below.
"""

from lmcore.estimators.estimate import Estimate
from lmcore.estimators.tables import Counts

THRESHOLD = 2


def threshold_backoff(counts: Counts, threshold: int = THRESHOLD) -> Estimate:
    return counts.model(lambda table: table.backing_off(table.counts >= threshold, table.relative))
