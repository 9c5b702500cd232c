"""What checking a text gives. Offsets count from the start of the piece, or document, that was checked."""

from dataclasses import dataclass
from typing import NamedTuple

from lmcore.hints.kinds import Kind


@dataclass(frozen=True)
class Hint:
    start: int
    end: int
    kind: Kind
    message: str
    fixes: tuple[str, ...]
    """Texts to put in place of the span, the best first."""
    word: str
    """The words of the span as models count them, parted by spaces."""
    context: str
    """The same with their neighbours in the sentence, which tells this hint from others like it."""
    is_sure: bool = False
    """It is nearly certain, and so is its first fix. Repeating such a misspelling makes no term of it."""


Found = tuple[int, Hint]
"""A hint, with the index of its first token."""


class Surprise(NamedTuple):
    """How expected one word was."""

    start: int
    end: int
    probability: float
    evidence: str
    """In a sentence for the user: what the probability rests on."""


class Explanation(NamedTuple):
    """What is known of a word that has no hint."""

    start: int
    end: int
    is_known: bool
    evidence: str
    """In a sentence for the user, if their other files have the word."""
