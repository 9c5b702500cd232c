"""Linear interpolation (Jelinek and Mercer 1980).

    P(w | h) = L_n * c(h w) / c(h) + ... + L_1 * c(w) / N + L_0 / V

It is worked out as P_k = m_k * ML_k + (1 - m_k) * P_(k-1), where m_k = L_k / (L_k + ... + L_0). That
is the same sum, and where a history was never seen, the orders below share its weight in proportion.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from lmcore.arrays import MISSING, Flags, Floats, sums, take
from lmcore.counts.corpus import Text
from lmcore.counts.keys import pack, search
from lmcore.estimators.estimate import Estimate
from lmcore.estimators.tables import Counts, Table

_ROUNDS = 40


def linear_interpolation(counts: Counts, weights: Sequence[float]) -> Estimate:
    """`weights` run from the highest order down to the uniform distribution."""
    counts.fitted["weights"] = tuple(weights)
    rising = np.array(weights[::-1], np.float64)
    shares = rising[1:] / np.maximum(rising.cumsum()[1:], np.finfo(float).tiny)

    def step(table: Table) -> tuple[Floats, Floats]:
        share = shares[table.depth]
        return share * table.relative + (1 - share) * table.lower, np.full_like(table.totals, 1 - share)

    return counts.model(step)


def fit_weights(counts: Counts, held_out: Text) -> list[float]:
    """The weights under which the held-out text is likeliest, by expectation-maximisation."""
    relative, is_seen = zip(*_frequencies(counts, held_out), strict=True)
    shares = np.full(counts.order, 0.5)
    for _ in range(_ROUNDS):
        levels = [np.full(len(relative[0]), 1 / counts.size)]
        for share, own, seen in zip(shares, relative, is_seen, strict=True):
            levels.append(np.where(seen, share * own + (1 - share) * levels[-1], levels[-1]))
        reached = np.ones(len(relative[0]))  # The chance that a token came from this order or one below.
        for depth in reversed(range(counts.order)):
            stopped = reached * is_seen[depth] * shares[depth] * relative[depth] / levels[depth + 1]
            # Half an event on each side keeps every order in play, however little text there is.
            shares[depth] = (stopped.sum() + 0.5) / ((reached * is_seen[depth]).sum() + 1)
            reached -= stopped
    falling = shares[::-1]
    return list(map(float, np.append(falling, 1) * np.append(1, (1 - falling).cumprod())))


def _frequencies(counts: Counts, text: Text) -> Iterator[tuple[Floats, Flags]]:
    """For each order: every scored token's c(h w) / c(h), and whether its history was seen."""
    ids = text.tokens.ids_in(counts.vocabulary)
    histories = np.zeros(len(ids), np.int64)
    for counted in counts.orders:
        ngrams, (found, totals) = np.full(len(ids), MISSING), np.zeros((2, len(ids)))
        for part in counted.parts:
            first, last, own = part.histories.start, part.histories.stop, counted.counts[part.rows]
            at = ((histories >= first) & (histories < last)).nonzero()[0]
            totals[at] = sums(counted.histories(part), own, last - first)[histories[at] - first]
            hits, rows = search(counted.keys[part.rows], pack(histories[at], ids[at]))
            found[at[hits]], ngrams[at[hits]] = own[rows], part.rows.start + rows
        yield (found / np.maximum(totals, 1))[text.is_scored], totals[text.is_scored] > 0
        histories = take(ngrams, text.tokens.parents, MISSING)
