"""A real word typed for a common one that is one edit away: "fro" for "for"."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from lmcore.arrays import largest
from lmcore.hints.detector import EditDetector
from lmcore.language.language import Language

_COMMON_WORDS, _MOST_CANDIDATES = 9000, 8
_SHORT = 2


class Slip(EditDetector):
    def replacements(self, word: str) -> Iterable[Sequence[str]]:
        if word not in self.context.dictionary or word in self.rules.numerals:
            return ()
        groups = _common_words(self.context.usage.language)
        lengths = range(len(word) - 1, len(word) + 2)
        rivals = {
            other for length in lengths for end in _ends(word) for other in groups.get((length, end), ())
        }
        found = process.extract(word, list(rivals), scorer=OSA.distance, score_cutoff=1, limit=None)
        near = [other for other, distance, _ in found if distance]
        return zip(self.context.likeliest(near, _MOST_CANDIDATES))


@lru_cache(maxsize=2)
def _common_words(language: Language) -> dict[tuple[int, str], list[str]]:
    """By their length and their ends."""
    model, rules = language.model, language.rules
    assert model
    words = model.vocabulary.decode(largest(model.unigrams.probabilities, _COMMON_WORDS))
    plain = (
        word
        for word in words
        if word in language.dictionary.forms(word) and word.isascii() and word not in rules.negations
    )
    groups = defaultdict(list)
    for word in (word for word in plain if len(word) > 1 or word in rules.one_letter_words):
        for end in _ends(word):
            groups[len(word), end].append(word)
    return groups


def _ends(word: str) -> list[str]:
    """One edit leaves a word's first letter or its last, unless the word is short."""
    return [f"{word[:1]}-", f"-{word[-1:]}", *[""] * (len(word) <= _SHORT)]
