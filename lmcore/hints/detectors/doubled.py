"""A word typed twice: "the the"."""

import numpy as np

from lmcore.arrays import Flags
from lmcore.hints.detector import EditDetector
from lmcore.hints.edits.candidates import Edits
from lmcore.hints.passage import Passage


class Doubled(EditDetector):
    is_always_scored = True

    def edits(self, passage: Passage, suspects: Flags) -> Edits:
        ids, allowed = passage.tokens.ids, passage.tokens.vocabulary.encode(self.rules.can_be_doubled)
        at = (
            passage.is_doubled & (passage.is_plain | passage.is_opening) & ~np.isin(ids, allowed)
        ).nonzero()[0]
        return Edits.of(self.kind, at, 2, ids[at])

    def fix(self, passage: Passage, first: int, last: int, words: str) -> str:
        return passage.source(first, first)

    def reason(self, new: str, gain: float) -> str:
        return f"“{new}” once is enough."
