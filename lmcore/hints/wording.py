"""Makes a hint of an edit: its span, its message, and the text of its fixes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lmcore.hints.context import Scan
from lmcore.hints.detector import Detector, EditDetector, cased_like
from lmcore.hints.edits.candidates import Edit
from lmcore.hints.hint import Found, Hint
from lmcore.hints.kinds import Kind
from lmcore.hints.passage import Passage
from lmcore.sources.casing import choose_form
from lmcore.text.masks import OPAQUE, SKIP
from lmcore.text.prose import Place

_NEIGHBOURS = 2
_SPACE = re.compile(r"\s+(?:[>#%/*]+\s+)?")
"""With the mark that opens each line of a quotation or a comment."""


def hint_on(
    passage: Passage, first: int, last: int, kind: Kind, message: str, fixes: Sequence[str] = ()
) -> Hint:
    start, end = passage.sentence_start(first), int(passage.ends[first])
    context = passage.words[max(first - _NEIGHBOURS, start) : min(last + _NEIGHBOURS, end) + 1]
    span = passage.items[first].start, passage.items[last].end
    return Hint(
        *span, kind, message, tuple(fixes), " ".join(passage.words[first : last + 1]), " ".join(context)
    )


def can_be_rewritten(passage: Passage, first: int, last: int) -> bool:
    """Whether a span holds no markup that a fix would lose."""
    masked = passage.piece(first).masked[passage.items[first].start : passage.items[last].end]
    return SKIP not in masked and OPAQUE not in masked


def rewriting(
    passage: Passage, detector: EditDetector, edit: Edit, others: Sequence[list[str]] = ()
) -> tuple[int, list[str]] | None:
    """The last token that an edit rewrites, and the text to put up to there: its own, then that of other words."""
    last, usage = edit.at + max(edit.removed - 1, 0) + detector.takes_next_word, detector.context.usage
    if not can_be_rewritten(passage, edit.at, last):
        return None

    def spelt(words: list[str]) -> str:
        forms = (
            word
            if word in detector.context.dictionary.forms(word)[:1]
            else choose_form(usage.forms(word, Place.INSIDE), "", Place.INSIDE).text
            for word in words
        )
        return " ".join(forms).replace("'", passage.piece(edit.at).apostrophe or "'")

    return last, [detector.fix(passage, edit.at, last, spelt(words)) for words in (edit.words, *others)]


def edit_hint(
    passage: Passage, detector: EditDetector, edit: Edit, others: Sequence[list[str]]
) -> Hint | None:
    if not (change := rewriting(passage, detector, edit, others)):
        return None
    last, fixes = change
    old, new = (" ".join(text.split()) for text in (passage.source(edit.at, last), fixes[0]))
    return hint_on(passage, edit.at, last, edit.kind, detector.message(passage, edit, old, new), fixes)


def certain_hint(
    scan: Scan,
    detector: Detector,
    first: int,
    last: int,
    words: str,
    cause: str = "",
    message: str = "",
    keeps_case: bool = True,
) -> Iterator[Found]:
    """For what is wrong by rule. There is none if the words have a hint already, or hold markup.

    A quotation may be wrong on purpose, so no hint in one is sure.
    """
    passage = scan.passage
    if not scan.taken[first : last + 1].any() and can_be_rewritten(passage, first, last):
        scan.taken[first : last + 1] = True
        new = re.sub(r"^i\b", "I", words).replace("'", passage.piece(first).apostrophe or "'")
        if keeps_case and passage.words[first] != "i":
            new = new.upper() if scan.is_shouted[first] else cased_like(passage.items[first].form, new)
        message = message or detector.kind.message.format(
            old=passage.source(first, last), new=new, cause=cause
        )
        yield (
            first,
            replace(
                hint_on(passage, first, last, detector.kind, message, [new]),
                is_sure=not passage.is_quoted[first],
            ),
        )


def certain_deletion(scan: Scan, detector: Detector, at: int, message: str) -> Iterator[Found]:
    """The hint spans the word and a neighbour, and its fix keeps any markup between them."""
    passage = scan.passage
    first, last = (at, at + 1) if passage.is_word[at + 1] else (at - 1, at)
    if not scan.taken[first : last + 1].any():
        scan.taken[first : last + 1] = True
        left, right = passage.source(first, first), passage.source(last, last)
        gap = passage.source(first, last)[len(left) : -len(right)]
        closing, *_, opening = _SPACE.split(gap) if _SPACE.search(gap) else (gap, "")
        is_left_kept = last == at or (closing and left.lower() == right.lower())
        fix = left + closing + opening if is_left_kept else closing + opening + cased_like(left, right)
        yield (
            first,
            replace(
                hint_on(passage, first, last, detector.kind, message, [fix]),
                is_sure=not passage.is_quoted[first],
            ),
        )
