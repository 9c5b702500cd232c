"""Fits how much a transformer's reading of an edit counts beside the classifier's odds.

Mistakes are planted in every other sentence of clean English prose. Logistic regression, with right and wrong edits
weighed alike, gives the log likelihood ratio of the transformer's answer, which is added to the classifier's log odds.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from foreword.cli.workspace import opened
from foreword.config import home
from foreword.workspace.neural import install
from foreword.workspace.workspace import Workspace
from lmcore.arrays import Flags, Floats, Ints
from lmcore.hints.edits import classifier
from lmcore.hints.edits.neural_rescore import WEIGHTS, rescoring_features
from lmcore.hints.edits.proposer import Proposals
from lmcore.network import Features, Network, load_network
from training.faults import with_slips
from training.hints import labels_of, masks_of, read, sentences_of
from training.weights import save_network

_FILES, _CHARACTERS_PER_FILE = 4, 6000
_NEW_EVIDENCE = 0.8
"""The transformer partly repeats what the classifier knew."""


class Example(NamedTuple):
    proposals: Proposals
    odds: Floats
    rows: Ints
    features: Features
    labels: Flags
    is_clean: Flags
    """For each token, whether its sentence was left alone."""


def refit(folders: Sequence[Path]) -> None:
    if not home.transformer_file().exists():
        install.install(install.find("SmolLM2-135M"))
    rng, found = random.Random(1), list[Example]()
    for folder in folders:
        with opened(folder, neural=True, fit=False) as workspace:
            workspace.settings = replace(workspace.settings, neural_enabled=True)
            workspace.refresh(learn=False, fit=False)
            for path, masks in masks_of(folder, _FILES, _CHARACTERS_PER_FILE):
                found += _examples(workspace, path, masks, rng)
    save_network(Network(found[0].features.names, _fit(found).round(3), *[np.zeros(0)] * 3), WEIGHTS)


def _threshold() -> float:
    return classifier.THRESHOLDS[2]


def _examples(workspace: Workspace, path: Path, masks: list[str], rng: random.Random) -> Iterator[Example]:
    assert workspace.neural
    (clean, proposer), scorer = read(checker := workspace.checker(path), masks), workspace.neural.scorer()
    if right := set(sentences_of(clean.passage)):
        scan, _ = read(
            checker, [with_slips(masked, clean.context, proposer, rng, share=0.5) for masked in masks]
        )
        spoilt, proposals = scan.passage, proposer.propose(scan)
        odds = classifier.edit_odds(scan, proposals, load_network(classifier.WEIGHTS))
        found = rescoring_features(
            scan, proposer, proposals, odds, _threshold(), lambda at, pairs: scorer(spoilt.pieces[at], pairs)
        )
        is_clean = np.array([sentence in right for sentence in sentences_of(spoilt)])[spoilt.sentences]
        yield Example(proposals, odds, *found, labels_of(proposals, spoilt, right), is_clean)


def _outcome(found: Sequence[Example], weights: Floats | None) -> tuple[int, int]:
    """The places in clean sentences that would get a hint, and the mistakes whose best fix is right."""
    false = fixed = 0
    for proposals, odds, rows, features, labels, is_clean in found:
        revised, at = odds.copy(), proposals.edits.at
        if weights is not None:
            revised[rows] = features.rows @ weights
        is_hinted = classifier.place_odds(proposals, revised) > _threshold()
        false += int((is_clean[: len(is_hinted)] & is_hinted).sum())
        for row in (labels & is_hinted[at]).nonzero()[0]:
            fixed += int(revised[row] == revised[abs(at - at[row]) <= 1].max())
    return false, fixed


def _fit(found: Sequence[Example]) -> Floats:
    rows = np.concatenate([each.features.rows for each in found])
    labels = np.concatenate([each.labels[each.rows] for each in found])
    regression = LogisticRegression(C=0.3, max_iter=1000, class_weight="balanced").fit(rows[:, 1:], labels)
    # Each row has one kind, so those columns carry the constant.
    is_kind = np.array([name.startswith("kind ") for name in found[0].features.names[1:]])
    weights: Floats = np.append(1, _NEW_EVIDENCE * (regression.coef_[0] + is_kind * regression.intercept_[0]))
    print(f"{len(rows):,} edits, {labels.sum():,} right.")
    print(f"False hints and mistakes fixed: {_outcome(found, None)}, now {_outcome(found, weights)}")
    return weights
