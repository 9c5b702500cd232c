"""Evidence in; hints on likely slips, and on unusual phrasing that no small change mends, out."""

from collections.abc import Iterator

import numpy as np

from lmcore.arrays import Flags
from lmcore.hints.evidence import RUN, Evidence
from lmcore.hints.hint import Hint, Kind
from lmcore.hints.mendings import KINDS
from lmcore.hints.passage import Passage
from lmcore.hints.verdict import verdict
from lmcore.hints.wording import hint_on, mending_hint
from lmcore.predict.usage import Usage

_MOST_FIXES, _RUNNER_UP = 3, 3.0
"""Other fixes are offered if their log odds are within this much of the best."""

Found = tuple[int, Hint]
"""A hint, with the index of its first token."""


def find_slips(passage: Passage, evidence: Evidence, usage: Usage, sensitivity: int, taken: Flags) -> Iterator[Found]:
    """The surest first. One fault lowers its neighbours' odds too, so they are marked as `taken`."""
    case = evidence.for_slips()
    mendings, margins = case.mendings, verdict("slips").margins(case.rows, sensitivity)
    ranked = (-margins).argsort(kind="stable")[: np.count_nonzero(margins > -_RUNNER_UP)]
    for row in ranked[margins[ranked] > 0].tolist():
        kind, at, removed = KINDS[mendings.kinds[row]], int(mendings.at[row]), int(mendings.removed[row])
        # A misspelling is one whatever stands beside it.
        near = slice(at, at + 1) if kind == Kind.SPELLING else slice(at - 1, at + max(removed, 1) + 1)
        if taken[near].any():
            continue
        rivals = ranked[(mendings.at[ranked] == at) & (mendings.removed[ranked] == removed)]
        rivals = rivals[(margins[rivals] > margins[row] - _RUNNER_UP) & (mendings.first[rivals] >= 0)]
        rows = [row, *(rival for rival in rivals.tolist() if rival != row and removed < 2 and kind != Kind.EXTRA)]
        choices = [mendings.words(rival, passage.tokens.vocabulary) for rival in rows[:_MOST_FIXES]]
        if hint := mending_hint(passage, usage, kind, at, removed, choices, float(case.gains[row])):
            taken[at : at + max(removed, 1)] = True
            yield at, hint


def find_unusual(passage: Passage, evidence: Evidence, sensitivity: int, taken: Flags) -> Iterator[Found]:
    starts, rows = evidence.for_runs()
    margins = verdict("runs").margins(rows, sensitivity)
    for at in starts[(-margins).argsort(kind="stable")[: np.count_nonzero(margins > 0)]].tolist():
        if not taken[at - 1 : at + RUN + 1].any():
            taken[at : at + RUN] = True
            message = "These words seldom come in this order, in your writing or in general. No small change helps."
            yield at, hint_on(passage, at, at + RUN - 1, Kind.UNUSUAL, message)
