"""Evidence in; hints on likely slips, and on unusual phrasing that no small change mends, out."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lmcore.arrays import Flags, Floats, sums
from lmcore.hints.evidence import RUN, Case, Evidence
from lmcore.hints.haste import BENEFITS
from lmcore.hints.hint import Found, Kind
from lmcore.hints.mendings import KINDS
from lmcore.hints.opinion import Judge, second_opinion
from lmcore.hints.passage import Passage
from lmcore.hints.verdict import Verdict, verdict
from lmcore.hints.wording import hint_on, mending_hint
from lmcore.precedence import giving_way
from lmcore.predict.usage import Usage

_MOST_FIXES, _RUNNER_UP = 3, 3.0
"""Other fixes are offered if their log odds are within this much of the best. No weaker one is ever shown."""

_NOT_A_WORD = 3.0
"""Added to the log odds where a word is in no dictionary: real misspellings stray further than planted ones."""
_DOUBT, _SURE = 1.0, 50.0
_BEYOND_DOUBT = 6.0
"""A misspelling with this margin is one however often it is repeated."""
_LEAST_SLIP_GAIN = np.log(30)
"""Every word has neighbours, so one of them being somewhat likelier proves nothing."""


def find_slips(
    passage: Passage, evidence: Evidence, usage: Usage, sensitivity: int, taken: Flags, judge: Judge | None
) -> Iterator[Found]:
    """The surest first. One fault lowers its neighbours' odds too, so none is raised beside a `taken` word."""
    case, rule = evidence.for_slips(), verdict("slips")
    mendings, odds, threshold = (
        case.mendings,
        mending_odds(case, rule),
        float(rule.thresholds[sensitivity - 1]),
    )
    is_chance = mendings.are(Kind.SLIP) & (case.gains < _LEAST_SLIP_GAIN)
    if judge:
        first, odds = odds, second_opinion(passage, case, odds, threshold, usage, judge)
        is_chance &= odds <= first
    of_place = place_odds(case, odds)[mendings.at]
    margins = np.where((odds > of_place - _RUNNER_UP) & ~is_chance, of_place - threshold, -np.inf)
    ranked = (margins > -np.array([BENEFITS[kind] for kind in KINDS])[mendings.kinds]).nonzero()[0]
    ranked = ranked[np.lexsort((-odds[ranked], margins[ranked] <= 0))]
    spoken_for = taken.copy()
    for row in giving_way(ranked.tolist()):
        kind, at, removed = KINDS[mendings.kinds[row]], int(mendings.at[row]), int(mendings.removed[row])
        end = at + max(removed, 1)
        # A misspelling is one whatever stands beside it.
        if spoken_for[slice(at, end) if kind == Kind.SPELLING else slice(at - 1, end + 1)].any():
            continue
        rivals = ranked[(mendings.at[ranked] == at) & (mendings.removed[ranked] == removed) & (ranked != row)]
        rivals = rivals[(odds[rivals] > odds[row] - _RUNNER_UP) & (mendings.first[rivals] >= 0)]
        rows = [row, *(rivals.tolist() if removed < 2 and kind != Kind.EXTRA else ())][:_MOST_FIXES]
        choices = [mendings.words(rival, passage.tokens.vocabulary) for rival in rows]
        if hint := mending_hint(passage, usage, kind, at, removed, choices, float(case.gains[row])):
            spoken_for[at:end], taken[at:end] = True, margins[row] > 0
            yield (
                at,
                replace(
                    hint,
                    is_tentative=bool(margins[row] <= 0),
                    is_sure=bool(margins[row] > _BEYOND_DOUBT and mendings.costs[row] < 1 / 2),
                ),
            )


def mending_odds(case: Case, rule: Verdict) -> Floats:
    bonus = np.where(case.is_certain, _SURE, _NOT_A_WORD * case.is_misspelt - _DOUBT * case.is_doubtful)
    odds: Floats = rule.log_odds(case.rows) + bonus
    return odds


def place_odds(case: Case, odds: Floats) -> Floats:
    """For each token, the log odds that some mending there is right. Doubt about which is no cause for silence."""
    with np.errstate(divide="ignore"):
        return np.log(sums(case.mendings.at, np.exp(np.minimum(odds, _SURE))))


def find_unusual(passage: Passage, evidence: Evidence, sensitivity: int, taken: Flags) -> Iterator[Found]:
    starts, rows = evidence.for_runs()
    margins = verdict("runs").margins(rows, sensitivity)
    for at in starts[(-margins).argsort(kind="stable")[: np.count_nonzero(margins > 0)]].tolist():
        if not taken[at - 1 : at + RUN + 1].any():
            taken[at : at + RUN] = True
            message = (
                "These words seldom come in this order, in your writing or in general. No small change helps."
            )
            yield at, hint_on(passage, at, at + RUN - 1, Kind.UNUSUAL, message)
