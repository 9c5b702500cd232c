"""Has a transformer read the likelier edits, and weighs its answers with the classifier's odds."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from lmcore.arrays import Floats, Ints
from lmcore.hints.context import Scan
from lmcore.hints.detector import EditDetector
from lmcore.hints.edits.candidates import Edit
from lmcore.hints.edits.proposer import Proposals, Proposer
from lmcore.hints.passage import Passage
from lmcore.hints.wording import rewriting
from lmcore.network import Features, load_network
from lmcore.neural.queries import TextPair
from lmcore.text.masks import BREAK, OPAQUE, SKIP

WEIGHTS = Path(__file__).with_suffix(".json")
_REACH = 7.0
"""Edits are read down to so far below the threshold, in log odds: about one for every four words."""
_RIVALS, _FOLLOWING = 4, 4
_STRETCH = 800
"""In characters. Sentences are read in stretches of about this length, and none beyond it."""
_TELLING_GAIN = 12.0
_CODE = re.compile(f"{OPAQUE}+")

PairScorer = Callable[[int, list[TextPair]], Sequence[float]]
"""Given the index of a piece and pairs from it, the logarithm of each pair's answer, or NaN where it has none."""


def rescore(
    scan: Scan,
    proposer: Proposer,
    proposals: Proposals,
    odds: Floats,
    threshold: float,
    score_pairs: PairScorer,
) -> Floats:
    rows, features = rescoring_features(scan, proposer, proposals, odds, threshold, score_pairs)
    revised = odds.copy()
    revised[rows] = load_network(WEIGHTS)(features)
    return revised


def rescoring_features(
    scan: Scan,
    proposer: Proposer,
    proposals: Proposals,
    odds: Floats,
    threshold: float,
    score_pairs: PairScorer,
) -> tuple[Ints, Features]:
    """Of the edits that the transformer has answered for."""
    passage, edits, gains = scan.passage, proposals.edits, np.full(len(odds), np.nan)
    rows = (odds - threshold > -_REACH).nonzero()[0]
    rows = rows[np.lexsort((-odds[rows], edits.at[rows]))]
    rows = rows[np.arange(len(rows)) - edits.at[rows].searchsorted(edits.at[rows]) < _RIVALS]
    chosen = dict(zip(rows.tolist(), edits[rows].each(passage.tokens.vocabulary), strict=True))

    def stretch(row: int) -> tuple[int, int]:
        at = chosen[row].at
        return int(passage.owners[at]), passage.items[passage.sentence_start(at)].start // _STRETCH

    for (piece, _), group in groupby(chosen, stretch):
        made = {row: _pair(passage, proposer.detectors[chosen[row].kind], chosen[row]) for row in group}
        pairs = {row: pair for row, pair in made.items() if pair}
        gains[list(pairs)] = score_pairs(piece, list(pairs.values()))
    gains = gains[rows := np.isfinite(gains).nonzero()[0]]
    columns = {
        "log odds": odds[rows],
        "gain": gains.clip(-_TELLING_GAIN, _TELLING_GAIN),
        "loss": gains.clip(max=0),
    }
    return rows, Features.of(columns | {f"kind {kind}": edits[rows].are(kind) for kind in proposer.detectors})


def _pair(passage: Passage, detector: EditDetector, edit: Edit) -> TextPair | None:
    if not (change := rewriting(passage, detector, edit)):
        return None
    (last, (fix,)), at, items, text = change, edit.at, passage.items, passage.piece(edit.at).masked
    opening, end = (
        items[passage.sentence_start(at)].start,
        items[min(last + _FOLLOWING, passage.ends[at])].end,
    )
    if end - opening > _STRETCH:
        return None
    context = text[max(opening // _STRETCH * _STRETCH - _STRETCH // 8, 0) : opening]
    new = text[opening : items[at].start] + fix + text[items[last].end : end]
    return TextPair(
        _unwrapped(context) + " " * context[-1:].isspace(), _unwrapped(text[opening:end]), _unwrapped(new)
    )


def _unwrapped(text: str) -> str:
    return " ".join(_CODE.sub("`x`", text.replace(SKIP, "").replace(BREAK, " ")).split())
