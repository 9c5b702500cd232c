"""The n-grams' likelier mendings in, their odds after a transformer has read each out.

`benchmarks/fit_opinion.py` fits what its word is worth, and writes `opinion.json`.
"""

import json
import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lmcore.arrays import Floats, Ints
from lmcore.hints.evidence import Case
from lmcore.hints.mendings import KINDS
from lmcore.hints.passage import Passage
from lmcore.hints.wording import rewriting
from lmcore.predict.usage import Usage
from lmcore.text.buffer import Piece
from lmcore.text.masks import BREAK, OPAQUE, SKIP

WEIGHTS = Path(__file__).with_name("opinion.json")
_REACH = 7.0
"""Mendings are tried down to so far below the threshold, in log odds: about one for every four words."""
_RIVALS, _FOLLOWING = 4, 4
_STRETCH = 800
"""In characters. Sentences are read in stretches of about this length, and none beyond it."""
_TELLING_GAIN = 12.0
_CODE = re.compile(f"{OPAQUE}+")


class Trial(NamedTuple):
    """How much likelier is `new` than `old`? Both begin where their sentence does, after the context."""

    context: str
    old: str
    new: str


Judge = Callable[[Piece, list[Trial]], Sequence[float]]
"""Gives the logarithm of each trial's answer, or NaN where it has none."""


def second_opinion(
    passage: Passage, case: Case, odds: Floats, threshold: float, usage: Usage, judge: Judge
) -> Floats:
    rows, gains = tried(passage, case, odds - threshold, usage, judge)
    revised = odds.copy()
    revised[rows] = signs(case, odds, rows, gains) @ _weights()
    return revised


def tried(passage: Passage, case: Case, margins: Floats, usage: Usage, judge: Judge) -> tuple[Ints, Floats]:
    """The mendings that the judge has answered for, and its answers."""
    mendings, gains = case.mendings, np.full(len(margins), np.nan)
    rows = ((margins > -_REACH) & ~case.is_certain).nonzero()[0]
    rows = rows[np.lexsort((-margins[rows], mendings.at[rows]))]
    rows = rows[np.arange(len(rows)) - mendings.at[rows].searchsorted(mendings.at[rows]) < _RIVALS]

    def stretch(row: int) -> tuple[Piece, int]:
        at = int(mendings.at[row])
        return passage.piece(at), passage.items[passage.sentence_start(at)].start // _STRETCH

    for (piece, _), group in groupby(rows.tolist(), stretch):
        here = list(group)
        trials = {row: trial for row in here if (trial := _trial(passage, case, row, usage))}
        gains[list(trials)] = judge(piece, list(trials.values()))
    rows = np.isfinite(gains).nonzero()[0]
    return rows, gains[rows]


def signs(case: Case, odds: Floats, rows: Ints, gains: Floats) -> Floats:
    kinds = case.mendings.kinds[rows] == np.arange(len(KINDS))[:, None]
    return np.array([odds[rows], gains.clip(-_TELLING_GAIN, _TELLING_GAIN), gains.clip(max=0), *kinds]).T


def _trial(passage: Passage, case: Case, row: int, usage: Usage) -> Trial | None:
    mendings, items = case.mendings, passage.items
    at, words = int(mendings.at[row]), mendings.words(row, passage.tokens.vocabulary)
    change = rewriting(passage, usage, KINDS[mendings.kinds[row]], at, int(mendings.removed[row]), [words])
    if not change:
        return None
    (last, (fix,)), text = change, passage.piece(at).masked
    opening, end = (
        items[passage.sentence_start(at)].start,
        items[min(last + _FOLLOWING, passage.ends[at])].end,
    )
    if end - opening > _STRETCH:
        return None
    context = text[max(opening // _STRETCH * _STRETCH - _STRETCH // 8, 0) : opening]
    new = text[opening : items[at].start] + fix + text[items[last].end : end]
    return Trial(
        _unwrapped(context) + " " * context[-1:].isspace(), _unwrapped(text[opening:end]), _unwrapped(new)
    )


def _unwrapped(text: str) -> str:
    return " ".join(_CODE.sub("`x`", text.replace(SKIP, "").replace(BREAK, " ")).split())


@cache
def _weights() -> Floats:
    return np.array(json.loads(WEIGHTS.read_bytes()))
