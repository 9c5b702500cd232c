"""Fit the mixture's prior weights on several folders of prose at once, and print them.

    python -m benchmarks.fit_priors DIR...

Use other prose than that on which figures are reported, and folders of different sizes.
"""

import sys
from pathlib import Path

import numpy as np

from foreword.cli.workspace import learnt
from lmcore.predict.fitting import fit_trust, pooled
from lmcore.predict.knowledge import PRIORS


def main() -> None:
    batches = []
    for folder in sys.argv[1:]:
        with learnt(Path(folder).resolve()) as workspace:
            names = list(workspace.knowledge.model.sources)
            if votes := workspace.knowledge.held_out_votes():
                batches.append((votes, np.ones(len(votes.situations), bool)))
    trusts = [PRIORS[name] for name in names]
    for _ in range(5):
        trusts = fit_trust(pooled(batches), trusts)
    for name, trust in zip(names, trusts, strict=True):
        print(name, np.round(trust.by_evidence, 1).tolist(), np.round(trust.by_situation, 1).tolist())


if __name__ == "__main__":
    main()
