"""Static interpolation: several back-off models merged into one, as SRILM's `ngram -mix-lm` does (Stolcke 2002).

    p(h w) = sum over models of weight * P_model(w | h),   for each n-gram h w that any model lists

Each history's back-off weight then takes up the rest, so other words get nearly, but not just, that mean.

With a row of weights for each kind of text, a history weighs the rows by how likely each makes it. That is Bayesian
interpolation (Allauzen and Riley 2011): after "yours", the row for letters has the say.
"""

from collections.abc import Sequence

import numpy as np

from lmcore.arrays import Floats, Ints
from lmcore.compression.compact import unrounded
from lmcore.compression.ngrams import NOTHING, Scorer, add_order, conditional, emptied, scorer
from lmcore.counts.keys import SHIFT, pack
from lmcore.estimators.backoff import BackoffModel
from lmcore.mixture.ensemble import Mixture, as_part
from lmcore.model import LanguageModel


def interpolate(models: Sequence[LanguageModel], weights: Sequence[float] | None = None) -> BackoffModel:
    """One back-off model that is the weighted mean of several. `Mixture(models).fit(text).weights` fits weights."""
    parts = [unrounded(model, "merged") for model in models]
    scorers = [scorer(as_part(part)) for part in parts]
    return interpolate_by_kind(scorers, np.array([Mixture(parts, weights).weights]), parts)


def interpolate_by_kind(
    parts: Sequence[BackoffModel | Scorer], weights: Floats, listing: Sequence[BackoffModel]
) -> BackoffModel:
    """`weights` has a row for each kind of text. The n-grams of the models in `listing` are listed."""
    merged = emptied(listing[0], Mixture(listing).vocabulary)
    ids = [merged.vocabulary.encode(model.vocabulary.words) for model in listing]
    places: list[Ints] = [np.zeros(1, np.int64) for _ in listing]
    """Where each model's n-grams of the last order stand in the merged table."""
    shares = np.full((len(weights), 1), 1 / len(weights))
    """How likely each kind of text is, given each of those n-grams."""
    for depth in range(max(model.order for model in listing)):
        own = {
            at: pack(places[at][model.trie.histories(depth)], ids[at][model.trie.words(depth)])
            for at, model in enumerate(listing)
            if depth < model.order
        }
        keys = np.unique(np.concatenate(list(own.values())))
        for at, listed in own.items():
            places[at] = keys.searchsorted(listed)
        before, shares = shares[:, keys >> SHIFT], np.zeros((len(weights), len(keys)))
        for column, part in zip(weights.T, parts, strict=True):
            shares += column[:, None] * conditional(part, merged, keys)
        add_order(merged, keys, (before * shares).sum(axis=0))
        shares = before * shares.clip(NOTHING**2)
        shares /= shares.sum(axis=0)
    return merged
