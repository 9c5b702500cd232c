"""A function word left out: "I want go"."""

import numpy as np

from lmcore.arrays import Flags
from lmcore.hints.detector import EditDetector
from lmcore.hints.edits.candidates import Edits
from lmcore.hints.passage import Passage


class Dropped(EditDetector):
    def edits(self, passage: Passage, suspects: Flags) -> Edits:
        little = passage.tokens.vocabulary.add(self.rules.function_words)
        at = (suspects & passage.is_single & np.roll(passage.is_word, 1)).nonzero()[0]
        return Edits.of(self.kind, at.repeat(len(little)), 0, np.tile(little, len(at)))

    def fix(self, passage: Passage, first: int, last: int, words: str) -> str:
        return f"{words} {passage.source(first, first)}"
