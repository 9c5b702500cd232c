"""A change to some tokens in, a hint out: its span, its message, and the text of its fixes."""

import math
from collections.abc import Sequence

from lmcore.hints.hint import Hint, Kind
from lmcore.hints.passage import Passage
from lmcore.predict.casing import choose_form
from lmcore.predict.usage import Usage
from lmcore.text.masks import OPAQUE, SKIP
from lmcore.text.prose import Place

_NEIGHBOURS = 2
_OPENINGS = {
    Kind.SPELLING: "“{old}” is in no dictionary.",
    Kind.SLIP: "“{old}” may be a slip for “{new}”.",
    Kind.CONFUSED: "“{old}” is easily confused with “{new}”.",
    Kind.INFLECTION: "“{old}” may be the wrong form of the word.",
    Kind.PREPOSITION: "“{old}” may be the wrong preposition.",
    Kind.ARTICLE: "“{old}” may not suit the sound that follows.",
    Kind.DOUBLED: "A word is doubled.",
    Kind.EXTRA: "There may be a word too many.",
    Kind.DROPPED: "A word may be missing.",
    Kind.SWAPPED: "Two words may have changed places.",
    Kind.SPLIT: "“{old}” may be one word.",
    Kind.JOINED: "“{old}” may be two words.",
}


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
    passage: Passage, usage: Usage, kind: Kind, at: int, removed: int, choices: list[list[str]]
) -> tuple[int, list[str]] | None:
    """The last token that a mending rewrites, and for each choice of words the text to put from `at` to there."""
    last = at + (1 if kind == Kind.EXTRA else max(removed - 1, 0))
    if not can_be_rewritten(passage, at, last):
        return None
    return last, [_fix(passage, usage, kind, at, last, words) for words in choices]


def mending_hint(
    passage: Passage, usage: Usage, kind: Kind, at: int, removed: int, choices: list[list[str]], gain: float
) -> Hint | None:
    """`choices` are the words to put in place of the removed ones, the best first."""
    if not (change := rewriting(passage, usage, kind, at, removed, choices)):
        return None
    last, fixes = change
    old, new = (" ".join(text.split()) for text in (passage.source(at, last), fixes[0]))
    why = f"“{new}” is {_times(gain)} here." if gain > math.log(2) else f"“{new}” fits better."
    why = f"“{new}” once is enough." if kind == Kind.DOUBLED else why
    return hint_on(passage, at, last, kind, f"{_OPENINGS[kind].format(old=old, new=new)} {why}", fixes)


def _fix(passage: Passage, usage: Usage, kind: Kind, at: int, last: int, words: list[str]) -> str:
    first, second = passage.source(at, at), passage.source(last, last)
    piece = passage.piece(at)
    match kind:
        case Kind.DOUBLED:
            return first
        case Kind.EXTRA:
            return second
        case Kind.SWAPPED:
            return second + piece.text[passage.items[at].end : passage.items[last].start] + first
    text = " ".join(choose_form(usage.forms(word, Place.INSIDE), "", Place.INSIDE).text for word in words)
    text = text.replace("'", piece.apostrophe or "'")
    if kind == Kind.DROPPED:
        return f"{text} {first}"
    return text[0].upper() + text[1:] if passage.is_opening[at] else text


def _times(gain: float) -> str:
    if gain > math.log(1e6):
        return "over a million times likelier"
    return f"about {float(f'{math.exp(gain):.1g}'):,.0f} times likelier"
