"""An apostrophe that is lost, misplaced or mistyped: "isnt", "did'nt", "doesn;t", "my sisters car"."""

import re
from collections.abc import Iterable, Iterator, Sequence

from lmcore.hints.context import Scan
from lmcore.hints.detector import EditDetector
from lmcore.hints.hint import Found
from lmcore.hints.wording import certain_hint
from lmcore.language.english.paradigms import tags
from lmcore.language.english.word_forms import contraction

_MISTYPED = re.compile(r"""[A-Za-z]+[;"`´,][A-Za-z]{1,2}(?![\w;"`´])""")
_ENDINGS = "t", "s", "m", "d", "ll", "re", "ve"


class Apostrophe(EditDetector):
    def hints(self, scan: Scan) -> Iterator[Found]:
        passage, dictionary = scan.passage, self.context.dictionary
        for at in scan.where(_ENDINGS):
            typed = (
                passage.source(at - 2, at) if passage.is_word[at - 2] and not passage.is_word[at - 1] else ""
            )
            if _MISTYPED.fullmatch(typed) and (
                meant := contraction(passage.words[at - 2] + passage.words[at])
            ):
                yield from certain_hint(scan, self, at - 2, at, meant)
        for at in (scan.is_checked | scan.is_shouted).nonzero()[0].tolist():
            word, form = passage.items[at][:2]
            meant = contraction(word.replace("'", ""))
            if meant and meant != word and {word, form}.isdisjoint(dictionary.forms(word)):
                yield from certain_hint(scan, self, at, at, meant)

    def replacements(self, word: str) -> Iterable[Sequence[str]]:
        """A plural for a possessive, or the reverse."""
        if word.endswith("'s"):
            return [[plural]] if "NNS" in tags(plural := word.replace("'", "")) else []
        return (
            [[f"{word[:-1]}'s"]]
            if word.endswith("s") and "NNS" in tags(word) and "NN" in tags(word[:-1])
            else []
        )
