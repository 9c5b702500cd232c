"""An apostrophe that is lost, misplaced or mistyped: "isnt", "did'nt", "doesn;t", "my sisters car"."""

import re
from collections.abc import Iterable, Iterator, Sequence

from lmcore.hints.context import Scan
from lmcore.hints.detector import EditDetector, Strength
from lmcore.hints.edits.candidates import Edit
from lmcore.hints.hint import Found
from lmcore.hints.passage import Passage
from lmcore.hints.rule_hints import replacement
from lmcore.language.english.paradigms import tags
from lmcore.language.english.word_forms import contraction

_MISTYPED = re.compile(r"""[A-Za-z]+[;"`´,][A-Za-z]{1,2}(?![\w;"`´])""")
_POSSESSIVES = "my", "your", "his", "her", "our", "their"
_ENDINGS = "t", "s", "m", "d", "ll", "re", "ve"


class Apostrophe(EditDetector):
    confirming_gain = 3.0

    def hints(self, scan: Scan) -> Iterator[Found]:
        passage, dictionary = scan.passage, self.context.dictionary
        for at in scan.where(_ENDINGS):
            typed = (
                passage.source(at - 2, at) if passage.is_word[at - 2] and not passage.is_word[at - 1] else ""
            )
            if _MISTYPED.fullmatch(typed) and (
                meant := contraction(passage.words[at - 2] + passage.words[at])
            ):
                yield from replacement(scan, self.kind, at - 2, at, meant)
        for at in (scan.is_checked | scan.is_shouted).nonzero()[0].tolist():
            word, form = passage.items[at][:2]
            meant = contraction(word.replace("'", ""))
            if meant and meant != word and {word, form}.isdisjoint(dictionary.forms(word)):
                yield from replacement(scan, self.kind, at, at, meant)

    def strength(self, passage: Passage, edit: Edit) -> Strength:
        before, _, after = passage.words[edit.at - 1 : edit.at + 2]
        is_owner = (
            "'" in edit.words[0]
            and before in _POSSESSIVES
            and "NN" in tags(after)
            and "RB" not in tags(after)
        )
        return Strength.LIKELY if is_owner else Strength.USUAL

    def replacements(self, word: str) -> Iterable[Sequence[str]]:
        """A plural for a possessive, or the reverse."""
        if word.endswith("'s"):
            return [[plural]] if "NNS" in tags(plural := word.replace("'", "")) else []
        return (
            [[f"{word[:-1]}'s"]]
            if word.endswith("s") and "NNS" in tags(word) and "NN" in tags(word[:-1])
            else []
        )
