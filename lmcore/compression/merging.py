"""Static interpolation: several back-off models merged into one, as SRILM's `ngram -mix-lm` does (Stolcke 2002).

    p(h w) = sum over models of weight * P_model(w | h),   for each n-gram h w that any model lists

Each history's back-off weight then takes up the rest, so other words get nearly, but not just, that mean.
"""

from collections.abc import Sequence

import numpy as np

from lmcore.arrays import Ints
from lmcore.compression.compact import unrounded
from lmcore.compression.ngrams import add_order, conditional, emptied
from lmcore.counts.keys import pack
from lmcore.estimators.backoff import BackoffModel
from lmcore.mixture.ensemble import Mixture
from lmcore.model import LanguageModel


def interpolate(models: Sequence[LanguageModel], weights: Sequence[float] | None = None) -> BackoffModel:
    """One back-off model that is the weighted mean of several. `Mixture(models).fit(text).weights` fits weights."""
    parts = [unrounded(model, "merged") for model in models]
    mixture = Mixture(parts, weights)
    merged = emptied(parts[0], mixture.vocabulary)
    ids = [mixture.vocabulary.encode(part.vocabulary.words) for part in parts]
    places: list[Ints] = [np.zeros(1, np.int64) for _ in parts]
    """Where each model's n-grams of the last order stand in the merged table."""
    for depth in range(max(part.order for part in parts)):
        own = {
            at: pack(places[at][part.trie.histories(depth)], ids[at][part.trie.words(depth)])
            for at, part in enumerate(parts)
            if depth < part.order
        }
        keys = np.unique(np.concatenate(list(own.values())))
        for at, listed in own.items():
            places[at] = keys.searchsorted(listed)
        means = sum(
            w * conditional(part, merged, keys) for w, part in zip(mixture.weights, parts, strict=True)
        )
        add_order(merged, keys, np.asarray(means))
    return merged
