"""Mixtures of whole models, with weights given or fitted on held-out text."""

import math
from collections.abc import Sequence
from typing import Self

from lmcore.counts.corpus import Sentences, gather, translate
from lmcore.errors import InputError
from lmcore.mixture.fitting import fit_gates, pooled
from lmcore.mixture.gated import EVIDENCE_LEVELS, GatedMixture, GateWeights, SourceScores, tables
from lmcore.model import LanguageModel
from lmcore.vocabulary import OpenVocabulary, Vocabulary

_WEAK_PRIOR = 0.5
_FITS = 3
"""With a whole text to fit on, the prior only keeps unused weights finite. Three fits converge."""


class Mixture(GatedMixture):
    """The weighted mean of models' probabilities, over all their words.

    A cache with nothing to say yet leaves its weight to the others.
    """

    def __init__(self, models: Sequence[LanguageModel], weights: Sequence[float] | None = None) -> None:
        lasting = [model for model in models if len(model.vocabulary)]
        if not lasting:
            raise InputError("A mixture needs a trained model; caches alone know no words.")
        if not all(model.is_normalised for model in models):
            raise InputError(
                "Simple back-off gives no probabilities, so it cannot be mixed. Use another smoothing."
            )
        if len({repr(model.scheme) for model in lasting}) > 1:
            raise InputError(
                "These models differ in unit, case, classes or markers. Train them alike to mix them; "
                "beside a transformer, that means with --keep-case. "
                "For another toolkit's files, try with and without --tokenized."
            )
        weights = [1 / len(models)] * len(models) if weights is None else list(weights)
        if len(weights) != len(models) or min(weights) < 0 or not math.isclose(sum(weights), 1, abs_tol=1e-6):
            raise InputError(f"weights must be {len(models)} numbers that sum to 1, one for each model.")
        logs = [math.log(weight) if weight else -math.inf for weight in weights]
        super().__init__(
            {str(index): model for index, model in enumerate(models)},
            {str(index): GateWeights((log,) * EVIDENCE_LEVELS) for index, log in enumerate(logs)},
        )
        self.models, self.weights = list(models), weights
        """After `fit`, `weights` are the means over the held-out text."""
        self.scheme, self.vocabulary = lasting[0].scheme, lasting[0].vocabulary
        if any(model.vocabulary.words != self.vocabulary.words for model in lasting):
            kind = (
                OpenVocabulary
                if any(isinstance(m.vocabulary, OpenVocabulary) for m in lasting)
                else Vocabulary
            )
            self.vocabulary = kind(dict.fromkeys(word for model in lasting for word in model.vocabulary))

    def fit(self, held_out: Sentences) -> Self:
        """Choose the weights that make a text likeliest. They then vary with the history each model knows."""
        text = translate(gather(held_out, self.scheme.markers), self.vocabulary, self.scheme)
        if not text.is_scored.any():
            raise InputError("The held-out text holds no words. Give a file or folder that has some.")
        scores = pooled([(SourceScores.of(self.sources, text.tokens), text.is_scored)])
        gates = [GateWeights((0.0,) * EVIDENCE_LEVELS)] * len(self.models)
        for _ in range(_FITS):
            gates = fit_gates(scores, gates, _WEAK_PRIOR)
        self.gates = dict(zip(self.sources, gates, strict=True))
        self.weights = scores.weights(*tables(gates)).mean(axis=1).tolist()
        return self


def without_caches(model: LanguageModel) -> LanguageModel:
    """A mixture's trained models, weighted among themselves as before. Any other model is left as it is."""
    if not isinstance(model, Mixture):
        return model
    kept = [index for index, part in enumerate(model.models) if len(part.vocabulary)]
    parts, weights = [without_caches(model.models[i]) for i in kept], [model.weights[i] for i in kept]
    if not sum(weights):
        return Mixture(parts)
    mixture = Mixture(parts, [weight / sum(weights) for weight in weights])
    mixture.gates = dict(zip(mixture.sources, (model.gates[str(index)] for index in kept), strict=True))
    return mixture
