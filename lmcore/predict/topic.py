"""Candidates in, their probabilities tilted towards the writer's subject out.

A mixture can only add its sources up. Multiplying does better: a word that is in the air gains most
where the grammar already allows it (Kneser, Peters and Klakow 1997). So each candidate's probability is
multiplied by a factor, which one small hidden layer works out from a row of signs. `benchmarks/fit_tilt.py`
fits it and writes `tilt.json`; changing the signs means fitting again.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lmcore.arrays import Floats
from lmcore.predict.mixture import MixedPrediction
from lmcore.predict.usage import Usage

WEIGHTS = Path(__file__).with_name("tilt.json")
MOST_TILT = 4.0
"""As a logarithm."""
_RECENT_TOKENS, _STEM, _NEVER = 1000, 5, 5000
_LONG_MATCH, _FIRST_TOKENS = 3, 30
_BASE_TOKENS = 40_000
"""The workspace's word frequencies are smoothed with this many tokens of the base's."""
_FLOORS = np.array([1e-7, 1e-4, 1e-4, 1e-4, 1e-4, 1e-8, 1e-8, 1e-5, 1e-2, 0, 0, 1, 1, 1, 1000])[:, None]
"""Added to each sign before its logarithm is taken."""


class Signs(NamedTuple):
    plain: Floats
    """Each candidate's probability in the mixture."""
    beyond: float
    """That of all other words with the prefix."""
    rows: Floats
    damping: float
    """Near 1 in a set phrase, and in a document's first words. The prose that the tilt was fitted on has few."""


class Topic:
    """What is in the air at one place in a text."""

    def __init__(self, usage: Usage, prediction: MixedPrediction, history: Sequence[str]) -> None:
        self._usage, self._prediction, self._length = usage, prediction, len(history)
        recent = history[-_RECENT_TOKENS:]
        self._distances = dict(zip(recent, range(len(recent), 0, -1), strict=True))
        nearest_last = sorted(self._distances, key=self._distances.__getitem__, reverse=True)
        self._stem_distances = {word[:_STEM]: self._distances[word] for word in nearest_last}
        model = usage.language.model
        self._skipping = model.after(recent[-2:-1]) if model else None
        """What follows the last word but one, which sees through an adverb or an adjective."""

    def signs(self, words: Sequence[str], prefix: str) -> Signs:
        usage, count = self._usage, len(words)
        table, damping = np.zeros((len(_FLOORS), count)), max(1 - self._length / _FIRST_TOKENS, 0)
        for name, (weight, part) in self._prediction.parts.items():
            found = part.of(words)
            table[{"base": 1, "recent words": 3, "repeated phrases": 4}.get(name, 2)] += weight * found
            if name == "recent words":
                table[7] = found
            elif part.evidence >= _LONG_MATCH:
                damping = max(damping, float(found.max(initial=0)) ** 4)
        plain = table[1:5].sum(axis=0)
        mass = max(self._prediction.mass(prefix), float(plain.sum()), np.finfo(float).tiny)
        table[0] = plain
        table[:5] /= mass
        table[5] = general = usage.in_general(words)
        size = usage.written.size if usage.written else 0
        table[6] = (usage.frequencies(words, stores=1) + _BASE_TOKENS * general) / (size + _BASE_TOKENS)
        table[8] = (self._skipping.of(words) + 1e-8) / (general + 1e-8) if self._skipping else 1
        table[9] = [self._distances.get(word, _NEVER) for word in words]
        table[10] = [self._stem_distances.get(word[:_STEM], _NEVER) for word in words]
        table[11] = [len(word) - len(prefix) for word in words]
        table[12:] = [[len(prefix)], [self._length], [size]]
        return Signs(plain, mass - float(plain.sum()), np.log(table + _FLOORS).T, damping)


def tilted(signs: Signs) -> Floats:
    """Only the candidates are tilted, so the caller must scale the result."""
    hidden, bias, output = _weights()
    logs = (np.maximum(signs.rows @ hidden + bias, 0) @ output).clip(-MOST_TILT, MOST_TILT)
    chances: Floats = signs.plain * np.exp(logs * (1 - signs.damping))
    return chances


@cache
def _weights() -> list[Floats]:
    return [np.array(part) for part in json.loads(WEIGHTS.read_bytes())]
