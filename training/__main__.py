"""Fetch the inputs that `manifest.toml` lists, fit every weight file again, and write each in its place.

python -m training DIR [--only PART]...

DIR is the folder that `python -m training.english` filled, and keeps the downloads and the counts for the next run.
 Afterwards, compare snapshots and run the benchmarks.
"""

import argparse
import os
from pathlib import Path

from training import hints, priors, reranker, rescoring
from training.inputs import held_out, prepare

_PARTS = {"priors": priors, "reranker": reranker, "hints": hints, "rescoring": rescoring}
"""Each is fitted with the weights of those before it."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", action="append", choices=_PARTS)
    given = parser.parse_args()
    writers = prepare(given.folder)
    os.environ["FOREWORD_HOME"] = str(given.folder.resolve() / "home")  # Nobody's own writing may count.
    for name, part in _PARTS.items():
        if name in (given.only or _PARTS):
            codes = writers if part in (priors, reranker) else ["en"]
            more = [] if part is priors else held_out(given.folder)
            part.refit([*(folder for code in codes for folder in writers[code]), *more])


if __name__ == "__main__":
    main()
