"""Candidates in, their probabilities tilted towards the writer's subject out.

A mixture can only add a recent word's probability to the rest, wherever it stands. Multiplying
does better: a word that is in the air gains most where the grammar already allows it (Kneser,
Peters and Klakow 1997). Only the candidates are tilted, so the caller must scale the result.
"""

from collections.abc import Sequence

import numpy as np

from lmcore.arrays import Floats
from lmcore.predict.mixture import MixedPrediction
from lmcore.predict.usage import Usage

# Chosen by keys saved, on the prose that `docs/benchmarks.md` names for tuning.
_HABIT_POWER, _TOPIC_POWER = 0.4, 0.6
_BASE_TOKENS = 40_000
"""The workspace's word frequencies are smoothed with this many tokens of the base's."""
_TOPIC_SHARE, _RECENT_WORDS_LEFT = 0.3, 0.5
_RAREST = 1e-7


def tilted(usage: Usage, prediction: MixedPrediction, words: Sequence[str]) -> tuple[Floats, Floats]:
    """The words' probabilities as the mixture has them, and as tilted."""
    nothing = np.zeros(len(words))
    each = {name: part.of(words) for name, (_, part) in prediction.parts.items()}
    shares = {name: weight * each[name] for name, (weight, _) in prediction.parts.items()}
    plain = sum(shares.values(), nothing)

    general = usage.in_general(words) + _RAREST
    size = usage.written.size if usage.written else 0
    habitual = (usage.frequencies(words) + _BASE_TOKENS * general) / (size + _BASE_TOKENS)
    base, recent = shares.pop("base", nothing), shares.pop("recent words", nothing)
    phrases = shares.pop("repeated phrases", nothing)
    lasting = sum(shares.values(), base * np.minimum(habitual / general, 30) ** _HABIT_POWER)
    in_the_air = each.get("recent words", nothing) * min(prediction.evidence_of("recent words") / 3, 1)
    lift = 1 - _TOPIC_SHARE + _TOPIC_SHARE * in_the_air / habitual
    return plain, lasting * lift**_TOPIC_POWER + _RECENT_WORDS_LEFT * recent + phrases
