"""A real word typed for a common one that is one edit away: "fro" for "for"."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from lmcore.arrays import largest
from lmcore.hints.detector import EditDetector
from lmcore.language.edit_distance import one_edit_from
from lmcore.language.language import Language

_COMMON_WORDS, _MOST_CANDIDATES = 9000, 8


class Slip(EditDetector):
    def replacements(self, word: str) -> Iterable[Sequence[str]]:
        if word not in self.context.dictionary or word in self.rules.numerals:
            return ()
        near = one_edit_from(word, lambda _: self.rules.letters) & _common_words(self.context.usage.language)
        return zip(self.context.likeliest(list(near), _MOST_CANDIDATES))


@lru_cache(maxsize=2)
def _common_words(language: Language) -> set[str]:
    model, rules = language.model, language.rules
    assert model
    words = model.vocabulary.decode(largest(model.unigrams.probabilities, _COMMON_WORDS))
    plain = (
        word for word in words if word in language.dictionary.forms(word) and word not in rules.negations
    )
    return {word for word in plain if len(word) > 1 or word in rules.one_letter_words}
