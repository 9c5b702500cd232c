"""Whether a document is so full of slips that doubtful hints in it are probably right too.

The odds of a slip at any place grow with the writer's rate of slips, which their misspellings reveal.
It is one step, not a slope, so that hints do not come and go with each word typed.
"""

from bisect import bisect_left
from collections.abc import Iterable

from lmcore.hints.hint import Hint, Kind

BENEFITS = dict.fromkeys(Kind, 2.3) | {
    Kind.SPELLING: 10.0,
    Kind.JOINED: 5.0,
    Kind.DROPPED: 1.0,
    Kind.SLIP: 1.0,
}
"""In log odds. Such a text has ten times the slips of edited prose, and a word in no dictionary is hardly ever
a term. Dropped words and near words have so many rivals that they gain less. Chosen with JFLEG in view."""
_FEWEST = 5
_CHARACTERS_PER_MISSPELLING = 1000
"""About one in 170 words."""


def worth_showing(hints: list[Hint], characters: int) -> list[Hint]:
    """Of a document's hints, in order. Where tentative ones are shown, they displace those that offer no fix."""
    if _is_hasty(hints, characters):
        return [hint for hint in hints if hint.kind is not Kind.UNUSUAL or not _is_mended(hint, hints)]
    return [hint for hint in hints if not hint.is_tentative]


def _is_hasty(hints: Iterable[Hint], characters: int) -> bool:
    misspelt = {hint.word for hint in hints if hint.kind is Kind.SPELLING and not hint.is_tentative}
    return len(misspelt) >= max(_FEWEST, characters / _CHARACTERS_PER_MISSPELLING)


def _is_mended(unusual: Hint, hints: list[Hint]) -> bool:
    near = hints[max(bisect_left(hints, unusual.start, key=lambda hint: hint.start) - 1, 0) :][:4]
    return any(hint.fixes and hint.start < unusual.end and unusual.start < hint.end for hint in near)
