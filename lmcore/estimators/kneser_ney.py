"""Modified Kneser-Ney (Chen and Goodman 1998, section 3): adjusted counts in, probabilities out.

    P(w | h) = (a(h w) - D(a(h w))) / total(h)  +  left_over(h) * P(w | h[1:])
    left_over(h) = (D1 * N1(h) + D2 * N2(h) + D3 * N3+(h)) / total(h)

Nk(h) is the number of followers of h with adjusted count k. Unigrams rest on the uniform
distribution, and a history that was never seen passes on the order below.
"""

from collections.abc import Sequence

import numpy as np

from lmcore.arrays import MISSING, Floats, Ints, take
from lmcore.counts.layers import AdjustedCounts
from lmcore.counts.vocabulary import Vocabulary
from lmcore.estimators.sparse import SparsePrediction, Unigrams
from lmcore.model import ABSENT, LanguageModel, Scores, Tokens

FIXED_DISCOUNTS = (0.5, 1.0, 1.5)
"""For a text too small to define its own."""


def estimate_discounts(spectrum: Ints) -> tuple[float, ...] | None:
    """D1, D2 and D3+ from how many n-grams have counts 1 to 4 (their equation 26); None if undefined."""
    n = [0, *spectrum.tolist()]
    if not all(n[1:]):
        return None
    y = n[1] / (n[1] + 2 * n[2])
    discounts = tuple(k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3))
    return discounts if min(discounts) > 0 else None


def left_over(tallies: Ints, discounts: Floats) -> Floats:
    """The weight of the order below. `discounts` is indexed by count: 0, D1, D2, D3+."""
    totals = tallies[..., 0]
    return np.where(totals > 0, tallies @ discounts / np.maximum(totals, 1), 1.0)


def interpolate(counts: Ints, tallies: Ints, discounts: Floats, lower: Floats | float) -> Floats:
    kept: Floats = (counts - discounts.take(counts, mode="clip")) / np.maximum(tallies[..., 0], 1)
    return kept + left_over(tallies, discounts) * lower


class LiveKneserNey(LanguageModel):
    """Works each probability out from the counts when asked, so that they can change at any time."""

    def __init__(self, vocabulary: Vocabulary, counts: AdjustedCounts) -> None:
        self.vocabulary, self.counts = vocabulary, counts
        self._discounts = [
            np.array([0, *(estimate_discounts(n) or FIXED_DISCOUNTS)]) for n in counts.spectrum
        ]
        seen = counts.followers([])
        self._least_evidence = 0 if seen else ABSENT
        unigram_counts = np.zeros(len(vocabulary.words), np.int32)
        tally: Ints = np.zeros(4, np.int32)
        if seen:
            ids, found, tally = seen
            unigram_counts[ids] = found
        unigrams = interpolate(unigram_counts, tally, self._discounts[0], 1 / (len(vocabulary) - 1))
        unigrams[counts.start] = 0
        self.unigrams = Unigrams(vocabulary, unigrams)

    def after(self, history: Sequence[str]) -> SparsePrediction:
        ids = [self.vocabulary.ids.get(word, MISSING) for word in history[-self.counts.order :]]
        prediction = self.unigrams.prediction()
        prediction.evidence = self._least_evidence
        for depth in range(1, min(self.counts.order, len(ids) + 1)):
            if not (seen := self.counts.followers(ids[-depth:])):
                break
            followers, counts, tally = seen
            discounts = self._discounts[depth]
            values = interpolate(counts, tally, discounts, prediction.of_ids(followers))
            prediction = prediction.backed_off(float(left_over(tally, discounts)), followers, values, depth)
        return prediction

    def score(self, tokens: Tokens) -> Scores:
        ids = tokens.ids_in(self.vocabulary)
        found, evidence = take(self.unigrams.probabilities, ids), np.full(len(ids), self._least_evidence)
        for depth, (counts, tallies) in enumerate(self.counts.walk(ids, tokens.parents)[1:], 1):
            found = interpolate(counts, tallies, self._discounts[depth], found)
            evidence[tallies[:, 0] > 0] = depth
        return Scores(found, evidence)
