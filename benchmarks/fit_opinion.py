"""Fit what a transformer's second opinion is worth, and write `lmcore/hints/opinion.json`.

    python -m benchmarks.fit_opinion DIR...

It needs `foreword neural install`. Each folder is one writer's clean English prose, other than that on which
figures are reported. Faults are planted in every other sentence. The odds are fitted by logistic regression,
then shifted so that the sentences left alone get a fifth fewer false hints than from the n-grams alone.
"""

import json
import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.faults import with_slips
from benchmarks.fit_hints import labels_of, read, sentences_of
from foreword.cli.workspace import learnt
from foreword.workspace.files import list_prose, read_text
from foreword.workspace.workspace import Workspace
from lmcore.arrays import Flags, Floats, Ints
from lmcore.hints.evidence import Case
from lmcore.hints.opinion import WEIGHTS, signs, tried
from lmcore.hints.slips import mending_odds, place_odds
from lmcore.hints.verdict import verdict
from lmcore.predict.languages import BASE
from lmcore.text.buffer import Buffer
from lmcore.text.markup import syntax_for

_FILES, _CHARACTERS_PER_FILE = 8, 7000
_FEWER_FALSE_HINTS = 0.8
_THRESHOLD = float(verdict("slips").thresholds[2])


class Example(NamedTuple):
    case: Case
    odds: Floats
    rows: Ints
    gains: Floats
    labels: Flags
    is_clean: Flags
    """For each token, whether its sentence was left alone."""


def examples(workspace: Workspace, folder: Path, rng: random.Random) -> Iterator[Example]:
    workspace.settings = replace(workspace.settings, neural_enabled=True)
    workspace.load_neural()
    assert workspace.counsel
    for path, _ in rng.sample(sorted(list_prose(folder).files.values()), _FILES):
        syntax, checker = syntax_for(path.name), workspace.checker_for(path)[1]()
        assert syntax
        masks = [piece.masked for piece in Buffer(read_text(path)[:_CHARACTERS_PER_FILE], syntax).pieces]
        right = {tuple(sentence) for sentence in sentences_of(read(checker, masks))}
        spoilt = read(checker, [with_slips(masked, checker.relatives, rng, share=0.5) for masked in masks])
        case = checker.evidence(spoilt).for_slips()
        odds = mending_odds(case, verdict("slips"))
        found = tried(
            spoilt, case, odds - _THRESHOLD, workspace.knowledge.usage(BASE), workspace.counsel.judge()
        )
        is_clean = np.array([tuple(sentence) in right for sentence in sentences_of(spoilt)])[spoilt.sentences]
        yield Example(case, odds, *found, labels_of(case, spoilt, right), is_clean)


def outcome(found: Sequence[Example], weights: Floats | None) -> tuple[int, int]:
    """The places in clean sentences that would get a hint, and the faults whose best mending is right."""
    false = mended = 0
    for case, odds, rows, gains, labels, is_clean in found:
        revised = odds.copy()
        if weights is not None:
            revised[rows] = signs(case, odds, rows, gains) @ weights
        places = place_odds(case, revised)
        false += int((is_clean[: len(places)] & (places > _THRESHOLD)).sum())
        for row in (labels & (places[case.mendings.at] > _THRESHOLD)).nonzero()[0]:
            mended += revised[row] == revised[abs(case.mendings.at - case.mendings.at[row]) <= 1].max()
    return false, mended


def fit(found: Sequence[Example]) -> Floats:
    rows = np.concatenate([signs(each.case, each.odds, each.rows, each.gains) for each in found])
    labels = np.concatenate([each.labels[each.rows] for each in found])
    regression = LogisticRegression(C=0.3, max_iter=1000).fit(rows, labels)
    weights: Floats = regression.coef_[0]
    is_kind = np.isin(rows, [0, 1]).all(axis=0)  # Each row has one kind, so these columns carry the constant.
    weights, before = weights + is_kind * (regression.intercept_[0] + _THRESHOLD + 3), outcome(found, None)
    while (after := outcome(found, weights))[0] > _FEWER_FALSE_HINTS * before[0]:
        weights = weights - 0.05 * is_kind
    print(
        f"{len(rows):,} trials, {labels.sum():,} right. False hints and faults mended: {before}, now {after}"
    )
    return weights


def main() -> None:
    rng, found = random.Random(1), list[Example]()
    for folder in (Path(name).resolve() for name in sys.argv[1:]):
        with learnt(folder) as workspace:
            found += examples(workspace, folder, rng)
    WEIGHTS.write_text(json.dumps(fit(found).round(3).tolist()) + "\n")


if __name__ == "__main__":
    main()
