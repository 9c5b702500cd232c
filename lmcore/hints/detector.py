"""The protocol that the detector of each kind of hint follows."""

import math
from collections.abc import Iterable, Sequence
from enum import IntEnum
from importlib import import_module

from lmcore.arrays import Flags
from lmcore.hints.context import Context, Scan
from lmcore.hints.edits.candidates import Edit, Edits
from lmcore.hints.hint import Found
from lmcore.hints.kinds import Kind
from lmcore.hints.passage import Passage


class Detector:
    """Finds one kind of hint in one language. It lasts as long as the models do, so it may remember."""

    is_fallback = False
    """It runs after the classifier, on the words that got no other hint."""

    def __init__(self, kind: Kind, context: Context) -> None:
        self.kind, self.context, self.rules = kind, context, context.rules

    def hints(self, scan: Scan) -> Iterable[Found]:
        return ()


class Strength(IntEnum):
    """What a detector knows of an edit that the classifier does not."""

    DOUBTFUL = -1
    USUAL = 0
    LIKELY = 1
    CERTAIN = 2


class EditDetector(Detector):
    """A detector that proposes small edits, and leaves it to the classifier to choose among those of all kinds."""

    is_for_unknown_words = False
    """Whether `replacements` is asked about the words that are known nowhere, in place of the others."""
    is_always_scored = False
    """Its edits skip the quick first look, which drops those that gain little."""
    least_gain = -math.inf
    """The log of how many times likelier an edit must make the text."""
    reach = 1
    """One mistake lowers its neighbours' odds too, so no hint is raised within so many words of another."""
    takes_next_word = False
    """Its hint covers the word after the edit too, and has just one fix."""

    def replacements(self, word: str) -> Iterable[Sequence[str]]:
        """The words, or pairs of words, that the writer may have meant wherever this one stands."""
        return ()

    def cost(self, word: str, replacement: Sequence[str]) -> float:
        return self.rules.edit_cost(word, replacement[0]) if len(replacement) == 1 else 0

    def edits(self, passage: Passage, suspects: Flags) -> Edits | None:
        """Those that depend on the neighbours, at or beside the words that fit badly."""
        return None

    def strength(self, passage: Passage, edit: Edit) -> Strength:
        return Strength.USUAL

    def fix(self, passage: Passage, first: int, last: int, words: str) -> str:
        """The text to put in place of the hint's tokens, given the edit's new words as the writer spells them."""
        return words[0].upper() + words[1:] if passage.is_opening[first] else words

    def reason(self, new: str, gain: float) -> str:
        if gain > math.log(1e6):
            return f"“{new}” is over a million times likelier here."
        times = f"{float(f'{math.exp(gain):.1g}'):,.0f}"
        return (
            f"“{new}” is about {times} times likelier here."
            if gain > math.log(2)
            else f"“{new}” fits better."
        )


def detectors_for(context: Context) -> list[Detector]:
    """`detectors/spelling.py` defines `Spelling`, and so on for each kind."""
    modules = {kind: import_module(f"lmcore.hints.detectors.{kind}") for kind in Kind}
    return [getattr(module, kind.title())(kind, context) for kind, module in modules.items()]
