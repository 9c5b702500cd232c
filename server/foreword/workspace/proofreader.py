"""A document in, the hints that its writer wants out. The editor and the command line both ask here."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary

import regex

from foreword.workspace.decisions import as_decided
from foreword.workspace.switches import Switches
from foreword.workspace.workspace import Workspace
from lmcore.hints.checker import Checker
from lmcore.hints.haste import worth_showing
from lmcore.hints.hint import Hint, Kind
from lmcore.precedence import giving_way
from lmcore.text.buffer import Piece
from lmcore.text.words import fold

MOST_HINTS = 1000
_BATCH_CHARACTERS = 20_000
_USES_OF_A_TERM = 3
"""A word that one document uses so often is a name or a term, and no typo."""
_CHECKERS_KEPT = 4
_ABOUT_ARRANGEMENT = {Kind.DOUBLED, Kind.EXTRA, Kind.DROPPED, Kind.SWAPPED, Kind.UNUSUAL}
"""These hints stand even where each word is right."""

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}\p{Nd}]*+(?:'\p{L}++)*+")


@dataclass(frozen=True)
class Review:
    hints: list[Hint]
    """In order, with offsets in the document."""
    is_cut_short: bool = False
    """There were more than `MOST_HINTS`."""


class Proofreader:
    """For the thread that learns. What it finds in a piece is kept for as long as the piece lives."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.decisions = workspace.decisions
        self._checkers: list[tuple[object, Checker]] = []
        self._hints: WeakKeyDictionary[Piece, tuple[object, list[Hint]]] = WeakKeyDictionary()
        self._words: WeakKeyDictionary[Piece, Counter[str]] = WeakKeyDictionary()

    def checker(self, path: Path | None) -> Checker:
        return self._checker(*self._workspace.checker_for(path))

    def drop_checkers(self) -> None:
        """Each keeps in memory the counts that it was made from."""
        self._checkers = []

    def review(
        self, pieces: Sequence[Piece], path: Path | None, before_batch: Callable[[], None] = lambda: None
    ) -> Review:
        """`before_batch` may raise, to abandon the work. What was checked by then is not lost."""
        is_wanted, switches = self._filter(pieces), Switches()
        hints, firm, read = list[Hint](), 0, 0
        for piece, found in zip(pieces, self._found(pieces, path, before_batch), strict=True):
            switches.enter(piece)
            for hint in found:
                if switches.is_on(hint.start) and is_wanted(hint):
                    hints.append(replace(hint, start=read + hint.start, end=read + hint.end))
                    firm += not hint.is_tentative
            read += len(piece.text)
            if firm > MOST_HINTS:
                break
        hints = worth_showing(hints, read)
        return Review(hints[:MOST_HINTS], is_cut_short=len(hints) > MOST_HINTS)

    def _found(
        self, pieces: Sequence[Piece], path: Path | None, before_batch: Callable[[], None]
    ) -> Iterator[list[Hint]]:
        """Each piece's hints, checked no sooner than they are asked for."""
        (key, make), counsel = self._workspace.checker_for(path), self._workspace.counsel
        stamp, judge = (key, counsel), counsel.judge() if counsel else None
        for piece in filter(counsel.has_news_of, pieces) if counsel else ():
            self._hints.pop(piece, None)

        def is_stale(piece: Piece) -> bool:
            return piece not in self._hints or self._hints[piece][0] != stamp

        stale = filter(is_stale, pieces)
        for piece in giving_way(pieces):
            if is_stale(piece):
                before_batch()
                batch = _next_batch(stale)
                for checked, hints in zip(batch, self._checker(key, make).check(batch, judge), strict=True):
                    self._hints[checked] = stamp, hints
            yield self._hints[piece][1]

    def _checker(self, key: object, make: Callable[[], Checker]) -> Checker:
        for known, checker in self._checkers:
            if known == key:
                return checker
        self._checkers = [(key, make()), *self._checkers][:_CHECKERS_KEPT]
        return self._checkers[0][1]

    def _filter(self, pieces: Sequence[Piece]) -> Callable[[Hint], bool]:
        settings, decided = self._workspace.settings, self._workspace.load_decisions()
        accepted = decided.accepted | set(map(as_decided, settings.hints_words))

        @cache
        def counts() -> list[Counter[str]]:
            return [self._words_of(piece) for piece in giving_way(pieces)]

        @cache
        def is_term(word: str) -> bool:
            stem = word.removesuffix("s")
            return sum([words[stem] + words[stem + "s"] for words in counts()]) >= _USES_OF_A_TERM

        def is_wanted(hint: Hint) -> bool:
            return not (
                (hint.kind is Kind.UNUSUAL and not settings.hints_unusual)
                or (hint.kind not in _ABOUT_ARRANGEMENT and as_decided(hint.word) in accepted)
                or decided.dismisses(hint)
                or (hint.kind is Kind.SPELLING and not hint.is_sure and is_term(hint.word))
            )

        return is_wanted

    def _words_of(self, piece: Piece) -> Counter[str]:
        if (words := self._words.get(piece)) is None:
            words = self._words[piece] = Counter(_WORD.findall(fold(piece.masked)))
        return words


def _next_batch(pieces: Iterator[Piece]) -> list[Piece]:
    batch, size = [], 0
    for piece in pieces:
        batch.append(piece)
        if (size := size + len(piece.text)) >= _BATCH_CHARACTERS:
            break
    return batch
