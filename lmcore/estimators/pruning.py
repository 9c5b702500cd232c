"""A model and the n-grams to keep in, a smaller model that still sums to 1 out."""

import numpy as np

from lmcore.arrays import Flags, Floats, Ints
from lmcore.counts.trie import Trie, pack
from lmcore.estimators.backoff import BackoffModel

_NOTHING = 1e-12


def pruned(model: BackoffModel, suffixes: list[Ints], wanted: list[Flags]) -> BackoffModel:
    """Kept n-grams keep their probabilities, and each history's weight takes up what the others held.

    Unigrams always stay, and so do the history and the suffix of any n-gram that stays.
    """
    trie, kept = model.trie, [flags.copy() for flags in wanted]
    kept[0][:] = True
    for depth in range(model.order - 1, 0, -1):
        kept[depth - 1][trie.histories(depth)[kept[depth]]] = True
        kept[depth - 1][suffixes[depth][kept[depth]]] = True
    keys, probabilities = trie.keys[:1], model.probabilities[:1]
    weights: list[Floats] = []
    for depth in range(1, model.order):
        rows, size = kept[depth].nonzero()[0], len(keys[-1])
        histories = (kept[depth - 1].cumsum() - 1)[trie.histories(depth)[rows]]
        keys.append(pack(histories, trie.words(depth, rows)))
        probabilities.append(model.probabilities[depth][rows])
        left = 1 - np.bincount(histories, probabilities[-1], size)
        lower_left = 1 - np.bincount(histories, model.probabilities[depth - 1][suffixes[depth][rows]], size)
        fitting = np.where(lower_left > _NOTHING, np.maximum(left, 0) / np.maximum(lower_left, _NOTHING), 0)
        weights.append(fitting if model.is_normalised else model.weights[depth - 1][kept[depth - 1]])
    smaller = BackoffModel(model.vocabulary, Trie(keys), probabilities, weights)
    smaller.is_normalised = model.is_normalised
    return smaller
