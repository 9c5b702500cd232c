"""Two words in the wrong order: "of one the best"."""

from lmcore.arrays import Flags
from lmcore.hints.context import Scan
from lmcore.hints.detector import EditDetector
from lmcore.hints.edits.candidates import Edits
from lmcore.hints.passage import Passage


class Swapped(EditDetector):
    def edits(self, scan: Scan, suspects: Flags) -> Edits:
        passage = scan.passage
        at, ids = passage.plain_pairs(suspects), passage.tokens.ids
        return Edits.of(self.kind, at, 2, ids[at + 1], ids[at])

    def fix(self, passage: Passage, first: int, last: int, words: str) -> str:
        gap = passage.piece(first).text[passage.items[first].end : passage.items[last].start]
        return passage.source(last, last) + gap + passage.source(first, first)
