"""The table of the kinds of hint. Each has its detector in `detectors/`, in a file named by its code."""

from enum import Enum, StrEnum, auto
from typing import Self


class Subject(Enum):
    WORD = auto()
    """The hint objects to a word wherever it stands, so the writer is offered to accept that word."""
    CHOICE = auto()
    """It objects to a word in this place."""
    ORDER = auto()
    """It stands even where each word is right, and even on words that the writer has accepted."""


class Severity(Enum):
    """As LSP names them."""

    INFORMATION = 3
    HINT = 4


class Kind(StrEnum):
    """The values are the codes that editors and `foreword check` show.

    Where two kinds propose the same edit, the later one names it.
    """

    SPELLING = "spelling", "“{old}” is in no dictionary.", Subject.WORD, 10.0
    JOINED = "joined", "“{old}” may be two words.", Subject.WORD, 5.0
    SLIP = "slip", "“{old}” may be a slip for “{new}”.", Subject.CHOICE, 1.0
    INFLECTION = "inflection", "“{old}” may be the wrong form of the word."
    PREPOSITION = "preposition", "“{old}” may be the wrong preposition."
    CONFUSED = "confused", "“{old}” is easily confused with “{new}”."
    ARTICLE = "article", "“{old}” may not suit the sound that follows."
    DOUBLED = "doubled", "A word is doubled.", Subject.ORDER
    EXTRA = "extra", "There may be a word too many.", Subject.ORDER
    DROPPED = "dropped", "A word may be missing.", Subject.ORDER, 1.0
    SWAPPED = "swapped", "Two words may have changed places.", Subject.ORDER
    SPLIT = "split", "“{old}” may be one word."
    USAGE = "usage", "Elsewhere you write “{new}” {theirs:,} times, and “{old}” {ours}.", Subject.WORD
    UNUSUAL = (
        "unusual", "These words seldom come in this order, in your writing or in general. No small change helps.",
        Subject.ORDER, 0.0, Severity.HINT,
    )  # fmt: skip

    message: str
    subject: Subject
    allowance: float
    """How far below the threshold, in log odds, it is still shown in a text that is full of mistakes.

    Such a text has ten times the mistakes of edited prose, and a word in no dictionary is hardly ever a term.
    Dropped words and near words have so many rivals that they gain less. Chosen with JFLEG in view.
    """
    severity: Severity
    is_default: bool
    """Whether it is shown unless a setting says otherwise."""

    def __new__(
        cls, code: str, message: str = "", subject: Subject = Subject.CHOICE, allowance: float = 2.3,
        severity: Severity = Severity.INFORMATION, is_default: bool = True,
    ) -> Self:  # fmt: skip
        kind = str.__new__(cls, code)
        kind._value_, kind.message, kind.subject = code, message, subject
        kind.allowance, kind.severity, kind.is_default = allowance, severity, is_default
        return kind
