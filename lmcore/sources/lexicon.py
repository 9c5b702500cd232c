"""What the stored texts, the draft and the dictionary together say about single words."""

from dataclasses import dataclass

from lmcore.sources.draft import Draft
from lmcore.sources.usage import Usage
from lmcore.text.prose import Place
from lmcore.text.words import is_plain_word

_RARE_USES = 2
"""A word used no more often than this may be a slip."""
_FOREIGN = 0.001
"""For a word from the workspace's other language."""
_DOUBTFUL = 0.05
"""For a word that only the base vouches for, such as a stranger's name without its capital."""


@dataclass(frozen=True)
class Lexicon:
    usage: Usage
    draft: Draft

    def uses(self, word: str) -> int:
        """An open file is usually a saved one too, so the two counts are not added."""
        return max(self.usage.frequency(word), self.draft.frequency(word))

    def is_known(self, word: str) -> bool:
        return word in self.usage.language.dictionary or self.uses(word) > 0

    def offer_weight(self, word: str) -> float:
        """A factor on a word's probability: 0 if it must not be offered."""
        language, uses = self.usage.language, self.uses(word)
        if self.usage.is_vetoed(word):
            return 0.0
        if not uses and (not is_plain_word(word) or language.dictionary.is_offensive(word)):
            return 0.0
        if uses <= _RARE_USES and self.usage.looks_like_slip(word, bool(uses) and self._is_name(word)):
            return 0.0
        if uses:
            return _FOREIGN if self.usage.is_foreign(word) else 1.0
        is_doubtful = language.is_bundled and (
            word in language.rules.spoken_words or word not in language.dictionary
        )
        return _DOUBTFUL if is_doubtful else 1.0

    def _is_name(self, word: str) -> bool:
        """Whether the writer has given it a capital inside a sentence."""
        spelt = [
            self.draft.spellings.forms.get(word) or {},
            *(store.forms(word) for store in self.usage.stores),
        ]
        return any(
            form.istitle() and sum(places[: Place.OPENING])
            for forms in spelt
            for form, places in forms.items()
        )

    def forms(self, word: str, place: Place) -> dict[str, float]:
        if drafted := self.draft.spellings.forms.get(word):
            return self.usage.forms_with(word, place, (self.draft.frequency(word), drafted))
        return self.usage.forms(word, place)
