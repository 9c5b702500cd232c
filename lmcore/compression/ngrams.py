"""Scoring whole tables of n-grams, and building a back-off model from them an order at a time."""

from collections.abc import Callable

import numpy as np

from lmcore.arrays import MISSING, Floats, Ints, sums
from lmcore.counts.keys import SHIFT, WORD
from lmcore.counts.trie import Trie
from lmcore.errors import InputError
from lmcore.estimators.backoff import BackoffModel
from lmcore.model import LanguageModel, Tokens
from lmcore.vocabulary import Vocabulary

_BATCH = 250_000
NOTHING = 1e-12

Scorer = Callable[[Tokens, Ints], Floats]
"""Gives the probabilities of the tokens at some indices."""


def ngrams_only(model: LanguageModel, verb: str) -> BackoffModel:
    if not isinstance(model, BackoffModel):
        raise InputError(
            f"Only n-gram models can be {verb}, and no cache, network or mixture. "
            "`foreword lm mix A B -o OUT.arpa` makes one of several."
        )
    return model


def emptied(model: BackoffModel, vocabulary: Vocabulary) -> BackoffModel:
    """A model of no order yet, which reads text as the given one does."""
    empty = BackoffModel(vocabulary, Trie([]), [], [])
    empty.scheme = model.scheme
    return empty


def scorer(model: LanguageModel) -> Scorer:
    return lambda tokens, wanted: model.score(tokens).probabilities[wanted]


def conditional(model: BackoffModel | Scorer, owner: BackoffModel, keys: Ints, skip: int = 0) -> Floats:
    """P(last word | those before it) by `model`, for n-grams whose histories are the longest that `owner` lists.

    The first `skip` words of each are left out.
    """
    found, score = np.empty(len(keys)), scorer(model) if isinstance(model, BackoffModel) else model
    for first in range(0, len(keys), _BATCH):
        batch = keys[first : first + _BATCH]
        columns = [batch & WORD]
        for depth in reversed(range(skip, owner.order)):
            batch = owner.trie.keys[depth][batch >> SHIFT]
            columns.insert(0, batch & WORD)
        ids = np.concatenate(columns)
        links = np.maximum(np.arange(len(ids)) - len(batch), MISSING)
        last = np.arange(len(ids) - len(batch), len(ids))
        found[first : first + _BATCH] = score(Tokens(owner.vocabulary, ids, links), last)
    return found


def add_order(model: BackoffModel, keys: Ints, probabilities: Floats) -> None:
    """Lengthen a model by one table, and give each of its histories the weight that makes it sum to 1."""
    if model.order:
        histories, size = keys >> SHIFT, len(model.trie.keys[-1])
        lower = conditional(model, model, keys, skip=1)
        left, lower_left = (1 - sums(histories, values, size) for values in (probabilities, lower))
        model.weights.append(np.where(lower_left > NOTHING, left.clip(0) / lower_left.clip(NOTHING), 0))
    model.trie.keys.append(keys)
    model.probabilities.append(probabilities)
