"""Models that learn from the history alone: a word or a phrase just used tends to come again.

Each earlier token within the window casts a vote for its word, and

    P(w | h) = the votes for w / all votes.

A vote fades with distance as a power law. (Kuhn and De Mori 1990 gave all the same weight.)
"""

from collections.abc import Iterator, Sequence

import numpy as np

from lmcore.arrays import MISSING, Floats, Ints, take
from lmcore.errors import InputError
from lmcore.estimators.sparse import SparsePrediction
from lmcore.model import ABSENT, LanguageModel, Scores, Tokens
from lmcore.vocabulary import START

WINDOW = 8000
"""Tokens further back than this cast no vote."""
LONGEST_MATCH = 4
VOTE_PER_MATCHED_TOKEN = 5.0


def _fading(half_distance: float) -> Floats:
    """Votes by distance. They are halved at `half_distance`."""
    if not half_distance > 0:
        raise InputError(f"half_distance must be above 0, not {half_distance!r}.")
    return 1 / (1 + np.arange(WINDOW + 1) / half_distance)


class RecentWords(LanguageModel):
    """Every earlier token votes. Its evidence grows with the length of the history: 0 to 3."""

    _LENGTHS = np.array([1, 30, 120, 500])

    def __init__(self, half_distance: float = 60) -> None:
        self.half_distance, self._votes = half_distance, _fading(half_distance)

    def after(self, history: Sequence[str]) -> SparsePrediction:
        tokens = Tokens.of(history)
        ids = tokens.ids[-WINDOW:]
        votes = np.where(ids == tokens.vocabulary.ids.get(START, MISSING), 0, self._votes[len(ids) : 0 : -1])
        return _elect(tokens, ids, votes, int(self._LENGTHS.searchsorted(len(ids), "right")) - 1)

    def score(self, tokens: Tokens) -> Scores:
        if tokens.links is not None or not len(tokens):
            return super().score(tokens)
        ids, votes = tokens.ids, np.zeros(len(tokens))
        voters = ids != tokens.vocabulary.ids.get(START, MISSING)
        for here, there in _repeats(ids):
            votes[here] += self._votes[here - there]
        totals = np.convolve(voters, np.append(0, self._votes[1 : len(ids)]))[: len(ids)]
        evidence = self._LENGTHS.searchsorted(np.arange(len(ids)), "right") - 1
        return _shares(votes * voters, totals, evidence)


class RepeatedPhrases(LanguageModel):
    """Only tokens that followed the last one vote, the more strongly the longer their histories agree.

    Its evidence is the length of the longest agreement.
    """

    def __init__(self, half_distance: float = 500) -> None:
        self.half_distance, self._votes = half_distance, _fading(half_distance)

    def after(self, history: Sequence[str]) -> SparsePrediction:
        tokens = Tokens.of(history)
        ids, start = tokens.ids[-WINDOW - LONGEST_MATCH :], tokens.vocabulary.ids.get(START, MISSING)
        there = (ids[:-1] == ids[-1:]).nonzero()[0]
        there = there[(there >= len(ids) - 1 - WINDOW) & (ids[there + 1] != start)]
        votes, lengths = self._vote(ids, np.full(len(there), len(ids) - 1), there, start)
        return _elect(tokens, ids[there + 1], votes, int(lengths.max(initial=0)))

    def score(self, tokens: Tokens) -> Scores:
        if tokens.links is not None:
            return super().score(tokens)
        ids, start = tokens.ids, tokens.vocabulary.ids.get(START, MISSING)
        right, totals, evidence = np.zeros(len(ids)), np.zeros(len(ids)), np.zeros(len(ids), np.int64)
        for here, there in _repeats(ids[:-1]):
            votes, lengths = self._vote(ids, here, there, start)
            votes[ids[there + 1] == start] = 0
            right[here + 1] += votes * (ids[here + 1] == ids[there + 1])
            totals[here + 1] += votes
            evidence[here + 1] = np.maximum(evidence[here + 1], lengths * (votes > 0))
        return _shares(right, totals, evidence)

    def _vote(self, ids: Ints, here: Ints, there: Ints, start: int) -> tuple[Floats, Ints]:
        """For pairs of places with the same token: the vote, and how far back in the sentence they agree."""
        lengths, agree = np.ones(len(there), np.int64), ids[there] != start
        for back in range(1, LONGEST_MATCH):
            earlier = ids.take(there - back, mode="clip")
            agree &= (there >= back) & (earlier == ids.take(here - back, mode="clip"))
            if not agree.any():
                break
            lengths += agree
            agree &= earlier != start
        return self._votes[here - there] * VOTE_PER_MATCHED_TOKEN**lengths, lengths


def _repeats(ids: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Every pair of places within the window that hold the same token, the nearest pairs first."""
    order = ids.argsort(kind="stable")
    previous = np.full(len(ids), MISSING)
    previous[order[1:]] = np.where(ids[order[1:]] == ids[order[:-1]], order[:-1], MISSING)
    here, there = np.arange(len(ids)), previous
    while (near := (there >= 0) & (here - there <= WINDOW)).any():
        here, there = here[near], there[near]
        yield here, there
        there = take(previous, there, MISSING)


def _elect(tokens: Tokens, ids: Ints, votes: Floats, evidence: int) -> SparsePrediction:
    sums = np.bincount(ids, votes)
    voted = sums.nonzero()[0]
    shares = sums[voted] / (sums.sum() or 1)
    return SparsePrediction(tokens.vocabulary, voted, shares, evidence=evidence if len(voted) else ABSENT)


def _shares(votes: Floats, totals: Floats, evidence: Ints) -> Scores:
    return Scores(votes / np.where(totals > 0, totals, 1), np.where(totals > 0, evidence, ABSENT))
