"""The one place that decides which of a document's hints the writer sees."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

import regex

from lmcore.hints.hint import Hint
from lmcore.hints.kinds import Kind, Subject
from lmcore.hints.switches import Switches
from lmcore.text.buffer import Piece
from lmcore.text.words import WORD_AFTER, WORD_BEFORE

MOST_HINTS = 1000
_USES_OF_A_TERM = 3
"""A word that one document uses so often is a name or a term, and no typo."""
_FEWEST_MISSPELLINGS, _CHARACTERS_PER_MISSPELLING = 5, 1000
"""Past about one in 170 words, a text is so full of mistakes that tentative hints are probably right too.

This prior on the error rate is one step, not a slope, so that hints do not come and go with each word typed.
"""
_GAP_BEFORE = regex.compile(r"(?r)[ \t,*_-]*(?:\r?\n[ \t>]*)?")
"""What may part two words of a sentence that is still being written."""


@dataclass(frozen=True)
class Preferences:
    kinds: Mapping[Kind, bool]
    """Those that a setting turns on or off."""
    is_accepted: Callable[[str], bool]
    is_dismissed: Callable[[Hint], bool]


@dataclass(frozen=True)
class Review:
    hints: list[Hint]
    """In order, with offsets in the document."""
    is_cut_short: bool = False
    """There were more than `MOST_HINTS`."""


def choose(
    found: Iterable[tuple[Piece, list[Hint]]], wanted: Preferences, uses: Callable[[str], int]
) -> Review:
    """`uses` counts a word in the whole document. No more pieces are asked for once there are enough hints."""
    switches, hints, firm, read = Switches(), list[Hint](), 0, 0
    for piece, own in found:
        switches.enter(piece)
        for hint in own:
            if (
                wanted.kinds.get(hint.kind, hint.kind.is_default)
                and switches.is_on(hint.start)
                and (hint.kind.subject is Subject.ORDER or not wanted.is_accepted(hint.word))
                and not wanted.is_dismissed(hint)
                and (hint.kind is not Kind.SPELLING or hint.is_sure or uses(hint.word) < _USES_OF_A_TERM)
            ):
                hints.append(replace(hint, start=read + hint.start, end=read + hint.end))
                firm += not hint.is_tentative
        read += len(piece.text)
        if firm > MOST_HINTS:
            break
    misspelt = {hint.word for hint in hints if hint.kind is Kind.SPELLING and not hint.is_tentative}
    if len(misspelt) >= max(_FEWEST_MISSPELLINGS, read / _CHARACTERS_PER_MISSPELLING):
        hints = [hint for hint in hints if hint.fixes or not _is_fixed_by_another(hint, hints)]
    else:
        hints = [hint for hint in hints if not hint.is_tentative]
    return Review(hints[:MOST_HINTS], is_cut_short=len(hints) > MOST_HINTS)


def while_typing(hints: list[Hint], text: str, cursor: int) -> list[Hint]:
    """Without those on the word being typed, or on the one before, which the next may yet make right."""
    start = _reach_back(WORD_BEFORE, text, cursor)
    end = after.end() if (after := WORD_AFTER.match(text, cursor)) else cursor
    earlier = _reach_back(WORD_BEFORE, text, _reach_back(_GAP_BEFORE, text, start))
    return [h for h in hints if h.start > end or h.end <= (start if h.kind is Kind.SPELLING else earlier)]


def _is_fixed_by_another(vague: Hint, hints: list[Hint]) -> bool:
    near = hints[max(bisect_left(hints, vague.start, key=lambda hint: hint.start) - 1, 0) :][:4]
    return any(hint.fixes and hint.start < vague.end and vague.start < hint.end for hint in near)


def _reach_back(backward_pattern: regex.Pattern[str], text: str, offset: int) -> int:
    return match.start() if (match := backward_pattern.match(text, 0, offset)) else offset
