"""A real word typed for a common one that is one edit away: "fro" for "for"."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby

from rapidfuzz import process
from rapidfuzz.distance import OSA

from lmcore.arrays import largest
from lmcore.hints.detector import EditDetector
from lmcore.language.language import Language

_COMMON_WORDS, _MOST_CANDIDATES = 9000, 8


class Slip(EditDetector):
    def replacements(self, word: str) -> Iterable[Sequence[str]]:
        if word not in self.context.dictionary or word in self.rules.numerals:
            return ()
        by_length = _common_words(self.context.usage.language)
        found = (
            process.extract(word, by_length.get(length, ()), scorer=OSA.distance, score_cutoff=1, limit=None)
            for length in range(len(word) - 1, len(word) + 2)
        )
        near = [other for group in found for other, distance, _ in group if distance]
        return zip(self.context.likeliest(near, _MOST_CANDIDATES))


@lru_cache(maxsize=2)
def _common_words(language: Language) -> dict[int, list[str]]:
    """By their length."""
    model, rules = language.model, language.rules
    assert model
    words = model.vocabulary.decode(largest(model.unigrams.probabilities, _COMMON_WORDS))
    plain = (
        word
        for word in words
        if word in language.dictionary.forms(word) and word.isascii() and word not in rules.negations
    )
    kept = sorted((word for word in plain if len(word) > 1 or word in rules.one_letter_words), key=len)
    return {length: list(group) for length, group in groupby(kept, len)}
