"""Decides which of the proposed edits fix a real mistake, and makes hints of them.

How much a gain in probability proves depends on the kind of mistake, on how thin the counts are, and on whether the
general model and the workspace agree. A small network learns that from prose with mistakes planted in it.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from lmcore.arrays import Floats, sums
from lmcore.hints.context import Scan
from lmcore.hints.detector import Strength
from lmcore.hints.edits.candidates import KINDS
from lmcore.hints.edits.neural_rescore import PairScorer, rescore
from lmcore.hints.edits.proposer import Proposals, Proposer
from lmcore.hints.hint import Found
from lmcore.hints.wording import edit_hint
from lmcore.network import Network, load_network
from lmcore.text.words import CODE

WEIGHTS = Path(__file__).with_suffix(".json")
_MOST_FIXES, _RUNNER_UP = 3, 3.0
"""Other fixes are offered if their log odds are within this much of the best. No weaker one is ever shown."""
_DOUBTFUL, _LIKELY, _CERTAIN = -1.0, 3.0, 50.0
"""What each strength adds to the log odds. These are judgements: real misspellings stray further than planted ones."""
_BEYOND_DOUBT = 6.0
"""A misspelling with this margin is one however often it is repeated."""


def classify(scan: Scan, proposer: Proposer, score_pairs: PairScorer | None) -> Iterator[Found]:
    """The surest first."""
    proposals, network, detectors = proposer.propose(scan), load_network(WEIGHTS), proposer.detectors
    edits, gains, odds = proposals.edits, proposals.gains, edit_odds(scan, proposals, network)
    threshold = float(network.thresholds[scan.context.sensitivity - 1])
    is_chance = (
        gains < np.array([detectors[k].least_gain if k in detectors else 0 for k in KINDS])[edits.kinds]
    )
    if score_pairs:
        first, odds = odds, rescore(scan, proposer, proposals, odds, threshold, score_pairs)
        is_chance &= odds <= first
    of_place = place_odds(proposals, odds)[edits.at]
    margins = np.where((odds > of_place - _RUNNER_UP) & ~is_chance, of_place - threshold, -np.inf)
    ranked = (margins > -np.array([kind.allowance for kind in KINDS])[edits.kinds]).nonzero()[0]
    ranked = ranked[np.lexsort((-odds[ranked], margins[ranked] <= 0))]
    spoken_for, vocabulary = scan.taken.copy(), scan.passage.tokens.vocabulary
    for row, edit in zip(ranked.tolist(), edits[ranked].each(vocabulary), strict=True):
        detector, at, end = detectors[edit.kind], edit.at, edit.at + max(edit.removed, 1)
        if spoken_for[at - detector.reach : end + detector.reach].any():
            continue
        rivals = ranked[(edits.at[ranked] == at) & (edits.removed[ranked] == edit.removed) & (ranked != row)]
        rivals = rivals[(odds[rivals] > odds[row] - _RUNNER_UP) & (edits.first[rivals] >= 0)]
        room = _MOST_FIXES - 1 if edit.removed < 2 and not detector.takes_next_word else 0
        others = [rival.words for rival in edits[rivals[:room]].each(vocabulary)]
        if hint := edit_hint(scan.passage, detector, edit, others, float(gains[row])):
            spoken_for[at:end], scan.taken[at:end] = True, margins[row] > 0
            is_sure = bool(margins[row] > _BEYOND_DOUBT and edits.costs[row] < 1 / 2)
            yield at, replace(hint, is_tentative=bool(margins[row] <= 0), is_sure=is_sure)


def edit_odds(scan: Scan, proposals: Proposals, network: Network) -> Floats:
    """As logarithms, up to a constant that the thresholds take in. Code beside an edit could be any word."""
    tokens, edits, strengths = scan.passage.tokens, proposals.edits, proposals.strengths
    is_code = tokens.ids == tokens.vocabulary.ids.get(CODE)
    is_beside_code = (is_code[edits.at - 1] | is_code[edits.at + edits.removed]) & scan.is_known[edits.at]
    bonus = _LIKELY * (strengths == Strength.LIKELY) + _DOUBTFUL * (
        is_beside_code | (strengths == Strength.DOUBTFUL)
    )
    odds: Floats = network(proposals.features) + np.where(strengths == Strength.CERTAIN, _CERTAIN, bonus)
    return odds


def place_odds(proposals: Proposals, odds: Floats) -> Floats:
    """For each token, the log odds that some edit there is right. Doubt about which is no cause for silence."""
    with np.errstate(divide="ignore"):
        return np.log(sums(proposals.edits.at, np.exp(np.minimum(odds, _CERTAIN))))
