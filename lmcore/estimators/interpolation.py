"""Linear interpolation (Jelinek and Mercer 1980).

    P(w | h) = L_n * c(h w) / c(h) + ... + L_1 * c(w) / N + L_0 / V

It is worked out as P_k = m_k * ML_k + (1 - m_k) * P_(k-1), where m_k = L_k / (L_k + ... + L_0). That
is the same sum, and where a history was never seen, the orders below share its weight in proportion.
"""

from collections.abc import Sequence

import numpy as np

from lmcore.arrays import Floats, take
from lmcore.counts.corpus import Text
from lmcore.estimators.backoff import BackoffModel
from lmcore.estimators.tables import Counts, Table

_ROUNDS = 40


def linear_interpolation(counts: Counts, weights: Sequence[float]) -> BackoffModel:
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
    trie, tokens = counts.ngrams.trie, held_out.tokens
    relative, is_seen = [], []
    for depth, (histories, ngrams) in enumerate(trie.walk(tokens.ids_in(counts.vocabulary), tokens.parents)):
        found = counts.ngrams.counts[depth]
        totals = take(np.bincount(trie.histories(depth), found, trie.history_count(depth)), histories)
        relative.append((take(found, ngrams) / np.maximum(totals, 1))[held_out.is_scored])
        is_seen.append(totals[held_out.is_scored] > 0)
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
