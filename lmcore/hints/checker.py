"""Pieces of a document in, their hints out."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from lmcore.arrays import Flags
from lmcore.hints.abroad import find_transpositions
from lmcore.hints.evidence import Evidence
from lmcore.hints.hint import Explanation, Found, Hint, Surprise
from lmcore.hints.house import HouseStyle
from lmcore.hints.odds import Scorer
from lmcore.hints.opinion import Judge
from lmcore.hints.passage import Passage
from lmcore.hints.relatives import Relatives
from lmcore.hints.slips import find_slips, find_unusual
from lmcore.hints.surprise import Surprises
from lmcore.predict.knowledge import Knowledge
from lmcore.predict.languages import BASE
from lmcore.text.buffer import Piece


class Checker:
    """`knowledge` must not have counted the text that is checked."""

    def __init__(self, knowledge: Knowledge, sensitivity: int = 3) -> None:
        self._knowledge, self._sensitivity = knowledge, sensitivity
        self._usage, written = knowledge.usage(BASE), knowledge.written
        self._house = HouseStyle(written, knowledge.base.dictionary, sensitivity) if written else None
        self._knows_english = bool(self._usage.in_general(["the", "of", "and"]).all())

    def check(self, pieces: Sequence[Piece], judge: Judge | None = None) -> list[list[Hint]]:
        """The hints of each piece, in order. They do not depend on which other pieces come with it."""
        passage = self.read(pieces)
        hints: list[list[Hint]] = [[] for _ in pieces]
        for at, hint in (
            sorted(self._find(passage, judge), key=lambda found: found[0]) if len(passage) else ()
        ):
            hints[passage.owners[at]].append(hint)
        return hints

    def surprises(self, piece: Piece) -> list[list[Surprise]]:
        """For each sentence, each of its words."""
        return Surprises(self._knowledge, self.read([piece])).by_sentence()

    def explain(self, piece: Piece, offset: int) -> Explanation | None:
        return Surprises(self._knowledge, self.read([piece])).explain(offset)

    def read(self, pieces: Sequence[Piece]) -> Passage:
        return Passage(pieces, self._knowledge.identifier)

    def evidence(self, passage: Passage) -> Evidence:
        return Evidence(passage, self._in_english(passage), self._usage, self._scorer, self.relatives)

    @cached_property
    def relatives(self) -> Relatives:
        return Relatives(self._usage)

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(self._usage)

    def _in_english(self, passage: Passage) -> Flags:
        is_base: Flags = passage.languages == self._knowledge.identifier.codes.index(BASE)
        return is_base & self._knows_english

    def _find(self, passage: Passage, judge: Judge | None) -> Iterator[Found]:
        identifier, in_english = self._knowledge.identifier, self._in_english(passage)
        taken = np.zeros(len(passage), bool)
        if self._house:
            yield from self._house.departures(passage, taken)
        if in_english.any():
            evidence = self.evidence(passage)
            yield from find_slips(passage, evidence, self._usage, self._sensitivity, taken, judge)
            yield from find_unusual(passage, evidence, self._sensitivity, taken)
        for index in np.unique(passage.languages[~in_english]).tolist():
            if (code := identifier.codes[index]) in identifier.used:  # Else it is a foreign passage.
                usage, here = self._knowledge.usage(code), passage.languages == index
                yield from find_transpositions(passage, here, usage, self._knowledge.base.dictionary, taken)
