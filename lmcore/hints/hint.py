"""What checking a text gives. Offsets count from the start of the piece, or document, that was checked."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    """The values are the codes that editors and `foreword check` show."""

    SPELLING = "spelling"
    SLIP = "slip"
    CONFUSED = "confused"
    INFLECTION = "inflection"
    PREPOSITION = "preposition"
    ARTICLE = "article"
    DOUBLED = "doubled"
    EXTRA = "extra"
    DROPPED = "dropped"
    SWAPPED = "swapped"
    SPLIT = "split"
    JOINED = "joined"
    USAGE = "usage"
    UNUSUAL = "unusual"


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
    is_tentative: bool = False
    """It falls short of the threshold, and is shown only in a text that is full of slips: see `haste.py`."""
    is_sure: bool = False
    """It is so typical a slip that repeating it makes no term of it."""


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
    surprise: Surprise
    likelier: list[tuple[str, float]]
    """Words that were more probable in its place, with their probabilities."""
