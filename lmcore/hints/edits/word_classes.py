"""A few numbers for each word that stand in for its part of speech.

They are the word's pointwise mutual information with some telling neighbours: a noun follows "the", a verb "will".
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from lmcore.arrays import Floats, take
from lmcore.language.language import Language
from lmcore.model import Tokens
from lmcore.vocabulary import Vocabulary


def word_classes(language: Language, vocabulary: Vocabulary) -> tuple[list[str], Floats]:
    """The names of the columns, and a row for each word: zeros for one that the language's model lacks."""
    assert language.model
    before, after = language.rules.class_clues
    names = [*(f"{word} _" for word in before), *(f"_ {word}" for word in after)]
    return names, take(_table(language), language.model.vocabulary.encode(vocabulary.words))


@lru_cache(maxsize=2)
def _table(language: Language) -> Floats:
    base, (before, after) = language.model, language.rules.class_clues
    assert base
    every, alone = np.arange(len(base.vocabulary.words)), np.maximum(base.unigrams.probabilities, 1e-12)

    def ratios() -> Iterator[Floats]:
        yield from (base.after([word]).of(Tokens(base.vocabulary, every)) / alone for word in before)
        links = np.append(np.full(len(every), -1), every)
        for word in base.vocabulary.encode(after).clip(min=0):
            pairs = Tokens(base.vocabulary, np.append(every, np.full(len(every), word)), links)
            yield base.score(pairs).probabilities[len(every) :] / alone[word]

    return np.array([np.log(np.clip(r, 0.02, 50, dtype=np.float32)).astype(np.float16) for r in ratios()]).T
