"""Prunes a model by its counts, so that it is smaller and still sums to 1."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lmcore.counts.keys import pack
from lmcore.estimators.estimate import Estimate
from lmcore.estimators.tables import Counts
from lmcore.storage.columns import Column, ColumnWriter, stretches

_NOTHING = 1e-12


def pruned(model: Estimate, counts: Counts, limits: Sequence[int]) -> Estimate:
    """Drop the n-grams seen at most as often as their order's limit.

    Kept n-grams keep their probabilities, and each history's weight takes up what the others held.
    """
    kept = _kept(counts, limits)
    smaller = replace(model, keys=model.keys[:1], probabilities=model.probabilities[:1], weights=[])
    for depth in range(1, model.order):
        counted, below = counts.orders[depth], model.probabilities[depth - 1][:]
        keys, probabilities, weights = (ColumnWriter(t, counts.scratch) for t in (np.int64, float, float))
        for part in counted.parts:
            rows, is_history = kept[depth][part.rows].nonzero()[0], kept[depth - 1][part.histories]
            histories, size = (is_history.cumsum() - 1)[counted.histories(part)[rows]], int(is_history.sum())
            own, lower = model.probabilities[depth][part.rows][rows], below[counted.suffixes[part.rows][rows]]
            keys.append(pack(weights.size + histories, counted.words(part)[rows]))
            probabilities.append(own)
            if model.is_normalised:
                left, lower_left = (1 - np.bincount(histories, values, size) for values in (own, lower))
                fitting = np.maximum(left, 0) / np.maximum(lower_left, _NOTHING)
                weights.append(np.where(lower_left > _NOTHING, fitting, 0))
            else:
                weights.append(model.weights[depth - 1][part.histories][is_history])
        smaller.keys.append(keys.finish())
        smaller.probabilities.append(probabilities.finish())
        smaller.weights.append(weights.finish())
        del below  # Before the next order's is read.
    return smaller


def _kept(counts: Counts, limits: Sequence[int]) -> list[Column]:
    """For each order, which n-grams stay. Unigrams always do, and the history and suffix of any that stays."""
    kept: list[Column] = []
    is_kept = np.zeros(len(counts.orders[-1].keys), bool)
    for depth in range(counts.order - 1, 0, -1):
        counted, flags = counts.orders[depth], ColumnWriter(bool, counts.scratch)
        for rows in stretches(len(is_kept)):
            is_kept[rows] |= counted.counts[rows] > limits[depth]
        is_needed = np.zeros(len(counts.orders[depth - 1].keys), bool)
        for part in counted.parts:
            is_needed[part.histories][counted.histories(part)[is_kept[part.rows]]] = True
            is_needed[counted.suffixes[part.rows][is_kept[part.rows]]] = True
        flags.append(is_kept)
        kept.append(flags.finish())
        is_kept = is_needed
    return [np.ones_like(is_kept), *reversed(kept)]
