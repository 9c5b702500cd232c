"""The wrong form of a noun, verb or adjective: "he go"."""

from collections.abc import Iterable, Sequence

from lmcore.hints.detector import EditDetector, Strength
from lmcore.hints.edits.candidates import Edit
from lmcore.hints.passage import Passage


class Inflection(EditDetector):
    def replacements(self, word: str) -> Iterable[Sequence[str]]:
        return [[form] for form in self.rules.inflections(word) if form in self.context.dictionary]

    def strength(self, passage: Passage, edit: Edit) -> Strength:
        before, word = passage.words[edit.at - 1 : edit.at + 1]
        return Strength.DOUBTFUL if self.rules.is_free_choice(before, word, edit.words[0]) else Strength.USUAL
