"""Rows of evidence in, the log odds that each is a real fault out.

How much a gain in probability proves depends on the kind of slip, on how thin the counts are, and on
whether the base and the workspace agree. One hidden layer learns that. `benchmarks/fit_hints.py` fits
it, and each sensitivity's threshold, on prose with faults planted in it, and writes `verdict.json`.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from lmcore.arrays import Floats

WEIGHTS = Path(__file__).with_name("verdict.json")


@dataclass(frozen=True)
class Verdict:
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    thresholds: Floats
    """For the sensitivities 1 to 5."""

    def log_odds(self, rows: Floats) -> Floats:
        """Up to a constant, which the thresholds take in."""
        odds: Floats = np.maximum(rows @ self.hidden + self.hidden_bias, 0) @ self.output
        return odds

    def margins(self, rows: Floats, sensitivity: int) -> Floats:
        """Above 0 where a hint is due."""
        return self.log_odds(rows) - float(self.thresholds[sensitivity - 1])


@cache
def verdict(name: str) -> Verdict:
    """For "slips", or for "runs"."""
    return Verdict(**{key: np.array(value) for key, value in json.loads(WEIGHTS.read_bytes())[name].items()})
