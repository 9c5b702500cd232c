"""One of a set of words that people mix up: "their" for "there"."""

from collections.abc import Iterable, Sequence

from lmcore.hints.detector import EditDetector


class Confused(EditDetector):
    def replacements(self, word: str) -> Iterable[Sequence[str]]:
        return zip(self.rules.confusion_sets.get(word, ()))
