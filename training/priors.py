"""Fits the mixture's prior weights on several writers at once."""

import json
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from foreword.cli.workspace import opened
from lmcore.mixture.fitting import fit_gates, pooled
from lmcore.mixture.gated import Situation
from lmcore.sources.model_set import PRIORS, PRIORS_FILE, load_priors

_ROUNDS = 5
_PERSONAL_SHARE = 0.6
"""The personal corpus is taken for a workspace that has this much of the weight."""


def refit(folders: Sequence[Path]) -> None:
    batches = []
    for folder in folders:
        with opened(folder, fit=False) as workspace:
            names = list(workspace.models.model.sources)
            if scores := workspace.models.held_out_scores():
                batches.append((scores, np.ones(len(scores.situations), bool)))
    gates = [PRIORS[name] for name in names]
    for _ in range(_ROUNDS):
        gates = fit_gates(pooled(batches), gates)
    lines = []
    for name, gate in [*zip(names, gates, strict=True), ("personal", gates[names.index("workspace")])]:
        by_evidence = (
            np.add(gate.by_evidence, math.log(_PERSONAL_SHARE) * (name == "personal")).round(1).tolist()
        )
        by_situation = {
            situation.name.lower(): round(gate.by_situation[situation], 1) for situation in Situation
        }
        lines.append(f'"{name}": {json.dumps({"by_evidence": by_evidence, "by_situation": by_situation})}')
    PRIORS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    PRIORS.update(load_priors())
