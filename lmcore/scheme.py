"""How a model sees text. It is saved with the model, so that later text is read the same way."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import regex

from lmcore.vocabulary import START, UNKNOWN

Unit = Literal["word", "char"]
SPACE = "<space>"
"""A space, as a token of a character model."""
BUILT_IN_CLASSES = ("number", "name")
_NUMBER = regex.compile(r"[-+$€£]?[.,]?\p{N}[\p{N}.,:/-]*(?:%|st|nd|rd|th|s)?")


@dataclass(frozen=True)
class Scheme:
    unit: Unit = "word"
    markers: bool = True
    """Whether each sentence lies between `<s>` and `</s>`. If not, the text is one stream."""
    lower_case: bool = False
    classes: tuple[str, ...] = ()
    """Which of BUILT_IN_CLASSES stand for rare words."""
    listed: Mapping[str, str] = field(default_factory=dict)
    """The class of each word that the user listed."""

    def class_tokens(self) -> list[str]:
        return [f"<{name}>" for name in dict.fromkeys([*self.classes, *self.listed.values()])]

    def tokens(self, words: Iterable[str], known: Container[str]) -> list[str]:
        return [word if word in known or word == START else self.token(word, known) for word in words]

    def token(self, word: str, known: Container[str]) -> str:
        """The word if it is known; else its class; else UNKNOWN."""
        cased = word.lower() if self.lower_case and word not in known else word
        if cased in known:
            return cased
        if name := self.listed.get(word) or self.listed.get(cased):
            return f"<{name}>"
        if "number" in self.classes and _NUMBER.fullmatch(word):
            return "<number>"
        return "<name>" if "name" in self.classes and word[:1].isupper() else UNKNOWN
