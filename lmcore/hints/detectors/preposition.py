"""The wrong preposition: "depends of"."""

from collections.abc import Iterable, Sequence

from lmcore.hints.detector import EditDetector


class Preposition(EditDetector):
    def replacements(self, word: str) -> Iterable[Sequence[str]]:
        return zip(self.rules.prepositions) if word in self.rules.prepositions else ()
