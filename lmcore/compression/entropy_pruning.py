"""Pruning by relative entropy (Stolcke 1998). Dropping the n-gram h w costs

    P(h) * [ p(w | h) * log(p(w | h) / (a'(h) * p(w | h'))) + left(h) * log(a(h) / a'(h)) ]

where h' is h without its first word, left(h) is the probability of the words that h does not list, and a(h) and
a'(h) are its back-off weight before and after.

Stolcke takes P(h) from the model's lower orders. In a Kneser-Ney model those count contexts and not uses, and
mislead badly (Chelba, Brants, Neveitt and Xu 2010). Here P(h) is how often the whole model would generate h.
"""

import math
from typing import cast

import numpy as np

from lmcore.arrays import MISSING, Floats, Ints, largest, sums, take
from lmcore.compression.compact import unrounded
from lmcore.compression.ngrams import NOTHING, add_order, conditional, emptied
from lmcore.counts.keys import pack
from lmcore.counts.trie import Trie
from lmcore.errors import InputError
from lmcore.estimators.backoff import BackoffModel
from lmcore.model import LanguageModel
from lmcore.vocabulary import END, START

_STEPS = 20
"""Of generating text. The order of the histories' frequencies has settled long before."""


def prune(model: LanguageModel, *, threshold: float | None = None, ngrams: int | None = None) -> BackoffModel:
    """A smaller model, without the n-grams whose loss changes it least. Every word stays.

    Give the `threshold`, by which share an n-gram's loss must raise the perplexity for it to stay, such as 1e-7;
    or the number of `ngrams` to keep, of all orders together.
    """
    model = unrounded(model, "pruned")
    words = len(model.vocabulary.words)
    if (threshold is None) == (ngrams is None) or not 0 <= (threshold or 0) < math.inf:
        raise InputError(
            "Give either a threshold of 0 or more, such as 1e-7, or a number of n-grams to keep."
        )
    if ngrams is not None and ngrams < words:
        raise InputError(f"Every word stays, so keep at least {words:,} n-grams, or train with fewer words.")
    if not model.is_normalised:
        raise InputError(
            "Simple back-off gives no probabilities, so it has no entropy. Use another smoothing."
        )
    costs = _costs(model)
    every = np.concatenate([np.full(words, np.inf), *costs])
    is_kept = every >= math.log1p(threshold) if threshold is not None else np.zeros(len(every), bool)
    if ngrams is not None:
        is_kept[largest(every, ngrams)] = (
            True  # Of equal costs the earlier wins, so a history beats its followers.
        )
    smaller, places = emptied(model, model.vocabulary), np.zeros(1, np.int64)
    for depth, kept in enumerate(np.split(is_kept, np.cumsum([words, *map(len, costs)])[:-1])):
        if kept.any():
            keys = pack(places[model.trie.histories(depth)[kept]], model.trie.words(depth)[kept])
            add_order(smaller, keys, model.probabilities[depth][kept].astype(np.float64))
            places = kept.cumsum() - 1
    return smaller


def _costs(model: BackoffModel) -> list[Floats]:
    """For each order from 2. An n-gram costs at least what any costs that it is the history of."""
    trie, costs = model.trie, list[Floats]()
    for depth, uses in enumerate(history_frequencies(model), 1):
        histories, own = trie.histories(depth), model.probabilities[depth][:].astype(np.float64)
        shorter = BackoffModel(model.vocabulary, Trie(trie.keys[:depth]), model.probabilities, model.weights)
        lower = conditional(shorter, shorter, trie.keys[depth], skip=1).clip(NOTHING**2)
        left, lower_left = ((1 - sums(histories, values)).clip(NOTHING)[histories] for values in (own, lower))
        after = (left + own) / (lower_left + lower)
        loss = own * np.log(own.clip(NOTHING**2) / (after * lower)) + left * np.log(left / lower_left / after)
        costs.append(uses[histories] * loss.clip(0))
    for depth in range(model.order - 1, 1, -1):
        np.maximum.at(costs[depth - 2], trie.histories(depth), costs[depth - 1])
    return costs


def history_frequencies(model: BackoffModel) -> list[Floats]:
    """For each n-gram below the top order, the share of generated tokens that follow it.

    Generating is a Markov chain whose state is the longest listed history, and this is where it settles.
    """
    trie, top = model.trie, model.order - 1
    if not top:
        return []
    histories, suffixes = [trie.histories(depth) for depth in range(model.order)], _suffixes(trie)
    own, weights = (
        [table[:].astype(np.float64) for table in t] for t in (model.probabilities, model.weights)
    )
    start, end = model.vocabulary.encode([START, END]).tolist()
    own[0] *= np.arange(len(own[0])) != start  # KenLM lists it with probability 1.
    ends = [trie.words(depth) == end for depth in range(top)]

    def below(depth: int, values: Floats) -> Floats:
        """Summed for each suffix, in the table below."""
        return sums(suffixes[depth] + 1, values, trie.history_count(depth) + 1)[1:]

    states: list[Floats] = [own[0], *(np.zeros(len(table)) for table in own[1:top])]
    for _ in range(_STEPS):
        flows: list[Floats] = []
        backing = spent = cast(Floats, np.zeros(1))
        for depth in range(top, -1, -1):
            asked = backing + states[depth - 1] if depth else backing
            flows.insert(0, (asked[histories[depth]] - spent).clip(0) * own[depth])
            if depth:  # What backs off from a history does not reach the words that it lists.
                passed = asked * weights[depth - 1]
                backing, spent = below(depth - 1, passed), below(depth, passed[histories[depth]])
        states = [*flows[: top - 1], flows[top - 1] + below(top, flows[top])]
        if MISSING not in (start, end):
            states[0][start] += sum(state[is_end].sum() for state, is_end in zip(states, ends, strict=True))
            states = [state * ~is_end for state, is_end in zip(states, ends, strict=True)]
        total = sum(state.sum() for state in states)
        states = [state / total for state in states]
    for depth in range(top - 1, 0, -1):
        states[depth - 1] += below(depth, states[depth])
    return states


def _suffixes(trie: Trie) -> list[Ints]:
    """Where each n-gram without its first word is in the table below, or MISSING."""
    found: list[Ints] = [np.zeros(trie.history_count(1), np.int64)]
    for depth in range(1, trie.order):
        found.append(trie.find(depth - 1, take(found[-1], trie.histories(depth), MISSING), trie.words(depth)))
    return found
