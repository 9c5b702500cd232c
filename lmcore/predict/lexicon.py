"""What the stored texts, the draft and the dictionary together say about single words."""

from dataclasses import dataclass

from lmcore.predict.draft import Draft
from lmcore.predict.knowledge import Knowledge
from lmcore.text.prose import Place
from lmcore.text.words import is_plain_word

_RARE_USES = 2
"""A word used no more often than this may be a slip."""
_DOUBTFUL = 0.05
"""For a word that only the base vouches for, such as a stranger's name without its capital."""
_SPOKEN = frozenset(
    {
        "yeah",
        "yep",
        "yup",
        "nope",
        "uh",
        "um",
        "oh",
        "ah",
        "huh",
        "hmm",
        "wow",
        "okay",
        "gonna",
        "wanna",
        "gotta",
    }
    | {"kinda", "sorta", "lotta", "dunno", "guys", "ain't"}
)
"""The English base was partly made from transcripts, and overrates these for writing."""


@dataclass(frozen=True)
class Lexicon:
    knowledge: Knowledge
    draft: Draft

    def uses(self, word: str) -> int:
        """An open file is usually a saved one too, so the two counts are not added."""
        return max(self.knowledge.frequency(word), self.draft.frequency(word))

    def is_known(self, word: str) -> bool:
        return word in self.knowledge.dictionary or self.uses(word) > 0

    def welcome(self, word: str) -> float:
        """A factor on a word's probability: 0 if it must not be offered."""
        knowledge, uses = self.knowledge, self.uses(word)
        if uses > _RARE_USES:
            return 1.0
        if not uses and (not is_plain_word(word) or knowledge.dictionary.is_offensive(word)):
            return 0.0
        if knowledge.looks_like_slip(word):
            return 0.0
        is_doubtful = knowledge.base_is_english and (word in _SPOKEN or word not in knowledge.dictionary)
        return _DOUBTFUL if is_doubtful and not uses else 1.0

    def forms(self, word: str, place: Place) -> dict[str, float]:
        drafted = self.draft.spellings.forms.get(word)
        return self.knowledge.forms(word, place, (self.draft.frequency(word), drafted) if drafted else None)
