"""Fit the weights and thresholds of hints, and write `lmcore/hints/verdict.json`.

    python -m benchmarks.fit_hints DIR...

Each folder is one writer's clean English prose, other than that on which figures are reported. Every
file is checked as it is, and with faults planted, against the rest of its folder or against nothing.
The thresholds are set on files that the weights were not fitted on.
"""

import json
import random
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.neural_network import MLPClassifier

from benchmarks.faults import with_scrambles, with_slips
from foreword.cli.workspace import learnt
from foreword.workspace.files import list_prose, read_text
from lmcore.arrays import Flags, Floats, Ints
from lmcore.hints.checker import Checker
from lmcore.hints.evidence import RUN, Case
from lmcore.hints.passage import Passage
from lmcore.hints.slips import mending_odds, place_odds
from lmcore.hints.verdict import WEIGHTS, Verdict
from lmcore.predict.knowledge import Knowledge
from lmcore.text.buffer import Buffer, Piece
from lmcore.text.markup import syntax_for
from lmcore.text.syntax import Syntax

FALSE_ALARMS = {"slips": (0.4, 0.8, 1.5, 3.0, 6.0), "runs": (0.2, 0.4, 0.9, 2.0, 4.0)}
"""In 1,000 clean words, at each sensitivity."""
HIDDEN = {"slips": 80, "runs": 24}
_CHARACTERS_PER_FILE = 14_000
_MASKED = Syntax("masked", str)


@dataclass
class Examples:
    rows: list[Floats] = field(default_factory=list)
    labels: list[Flags] = field(default_factory=list)
    held_out: list[Case | tuple[Ints, Floats]] = field(default_factory=list)
    """Of clean files: their mendings, or the places and rows of their runs."""


def read(checker: Checker, masks: list[str]) -> Passage:
    return checker.read([Piece(_MASKED, masked, False, "") for masked in masks])


def sentences_of(passage: Passage) -> list[list[str]]:
    return [passage.words[start : passage.ends[start] + 1] for start in passage.starts]


def labels_of(case: Case, spoilt: Passage, right: set[tuple[str, ...]]) -> Flags:
    """Which mendings turn a wrong sentence into a right one."""
    labels, wrong = np.zeros(len(case.rows), bool), sentences_of(spoilt)
    for row, (at, removed) in enumerate(
        zip(case.mendings.at.tolist(), case.mendings.removed.tolist(), strict=True)
    ):
        sentence, index = wrong[spoilt.sentences[at]], at - spoilt.starts[spoilt.sentences[at]]
        mended = (
            *sentence[:index],
            *case.mendings.words(row, spoilt.tokens.vocabulary),
            *sentence[index + removed :],
        )
        labels[row] = mended in right and tuple(sentence) not in right
    return labels


def collect(
    checker: Checker, masks: list[str], is_held_out: bool, found: dict[str, Examples], rng: random.Random
) -> int:
    clean = read(checker, masks)
    if not len(clean):
        return 0
    evidence = checker.evidence(clean)
    case = evidence.for_slips()
    for name, (at, rows) in {"slips": (case.mendings.at, case.rows), "runs": evidence.for_runs()}.items():
        if is_held_out:
            found[name].held_out.append(case if name == "slips" else (at, rows))
        else:
            found[name].rows.append(rows)
            found[name].labels.append(np.zeros(len(rows), bool))
    if is_held_out:
        return int(clean.is_word.sum())
    right = {tuple(sentence) for sentence in sentences_of(clean)}
    for _ in range(4):
        spoilt = read(checker, [with_slips(masked, checker.relatives, rng) for masked in masks])
        case = checker.evidence(spoilt).for_slips()
        labels = labels_of(case, spoilt, right)
        near = np.isin(case.mendings.at, case.mendings.at[labels] + np.arange(-1, 2)[:, None])
        found["slips"].rows.append(case.rows[near])
        found["slips"].labels.append(labels[near])
    spoilt = read(checker, [with_scrambles(masked, rng) for masked in masks])
    if len(spoilt) == len(clean):
        at, rows = checker.evidence(spoilt).for_runs()
        moved = np.array([a != b for a, b in zip(spoilt.words, clean.words, strict=True)])
        is_scrambled = moved[at + np.arange(RUN)[:, None]].sum(axis=0) >= RUN - 1
        found["runs"].rows.append(rows[is_scrambled])
        found["runs"].labels.append(is_scrambled[is_scrambled])
    return 0


def fit(name: str, examples: Examples, words: int) -> dict[str, Any]:
    rows, labels = np.concatenate(examples.rows), np.concatenate(examples.labels)
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 0.1
    network = MLPClassifier(
        [HIDDEN[name]], alpha=0.01, batch_size=1024, learning_rate_init=0.004, random_state=1
    )
    scaled = (rows - mean) / spread
    for rate in [0.004] * 7 + [0.001] * 3 + [0.0002] * 2:
        network.partial_fit(scaled, labels, classes=[False, True])
        network._optimizer.learning_rate_init = rate
    hidden = network.coefs_[0] / spread[:, None]
    parts = [
        part.astype(float).round(4)
        for part in (hidden, network.intercepts_[0] - mean @ hidden, network.coefs_[1][:, 0])
    ]
    verdict = Verdict(parts[0], parts[1], parts[2], np.zeros(0))
    peaks = []
    for clean in examples.held_out:  # Of neighbouring alarms only the surest is raised.
        if isinstance(clean, Case):
            best = np.append(place_odds(clean, mending_odds(clean, verdict)), -np.inf)
        else:
            best = np.full(clean[0].max(initial=0) + 2 * RUN, -np.inf)
            best[clean[0]] = verdict.log_odds(clean[1])
        reach = RUN if name == "runs" else 1
        peaks.append(best[best >= np.max([np.roll(best, step) for step in range(-reach, reach + 1)], axis=0)])
    ranked = np.sort(np.concatenate(peaks))[::-1]
    thresholds = [round(float(ranked[int(rate * words / 1000)]), 2) for rate in FALSE_ALARMS[name]]
    caught = (verdict.log_odds(rows[labels]) > thresholds[2]).mean()
    print(
        f"{name}: {len(rows):,} rows, {labels.sum():,} faults, {caught:.1%} above the middle of {thresholds}"
    )
    return dict(zip(["hidden", "hidden_bias", "output"], (part.tolist() for part in parts), strict=True)) | {
        "thresholds": thresholds
    }


def main() -> None:
    rng, found, words = random.Random(1), {name: Examples() for name in HIDDEN}, 0
    for folder in sys.argv[1:]:
        with learnt(Path(folder).resolve()) as workspace:
            alone = Checker(Knowledge(None, workspace.knowledge.base, workspace.knowledge.lists))
            for number, (path, _) in enumerate(sorted(list_prose(Path(folder).resolve()).files.values())):
                syntax = syntax_for(path.name)
                assert syntax
                masks = [
                    piece.masked for piece in Buffer(read_text(path)[:_CHARACTERS_PER_FILE], syntax).pieces
                ]
                is_held_out = number % 4 == 0
                checker = alone if number % 4 == 1 else workspace.checker_for(path)[1]()
                words += collect(checker, masks, is_held_out, found, rng)
    fitted = {name: fit(name, examples, words) for name, examples in found.items()}
    WEIGHTS.write_text(json.dumps(fitted, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
