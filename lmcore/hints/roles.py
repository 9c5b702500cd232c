"""A base in, a few numbers for each word out, which stand in for its part of speech.

They are the word's lift after, and before, some telling words: a noun follows "the", a verb "will".
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from lmcore.arrays import Floats, take
from lmcore.counts.vocabulary import END, START, Vocabulary
from lmcore.model import Tokens
from lmcore.precedence import giving_way
from lmcore.predict.base import Base

_BEFORE = ("the", "a", "these", "will", "is", "have", "he", "they", "very", "of", START)
_AFTER = ("the", "of", "is", "are", "to", "be", END)


def roles_of(base: Base, vocabulary: Vocabulary) -> Floats:
    """A row for each word; zeros for one that the base lacks."""
    return take(_table(base), base.vocabulary.encode(vocabulary.words))


@lru_cache(maxsize=2)
def _table(base: Base) -> Floats:
    vocabulary: Vocabulary = base.vocabulary
    every, alone = np.arange(len(vocabulary.words)), np.maximum(base.unigrams.probabilities, 1e-12)

    def ratios() -> Iterator[Floats]:
        yield from (base.after([word]).of(Tokens(vocabulary, every)) / alone for word in _BEFORE)
        links = np.append(np.full(len(every), -1), every)
        for word in vocabulary.encode(_AFTER).clip(min=0):
            pairs = Tokens(vocabulary, np.append(every, np.full(len(every), word)), links)
            yield base.score(pairs).probabilities[len(every) :] / alone[word]

    columns = [
        np.log(np.clip(ratio, 0.02, 50, dtype=np.float32)).astype(np.float16)
        for ratio in giving_way(ratios())
    ]
    return np.array(columns).T
