"""What a model learns from masked text: the tokens, and how the writer cases them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import compress, count
from operator import ne

from lmcore.text.sentences import sentence_runs
from lmcore.text.words import CODE, NUMBER, OPENING_QUOTE, is_word
from lmcore.vocabulary import END, START


class Place(IntEnum):
    """Where a word stands, as far as that bears on its capitals. The values are stored."""

    INSIDE = 0
    AFTER_NAME = 1
    OPENING = 2
    """A capital here says little about the word."""


_INSIDE, _AFTER_NAME, _OPENING = map(int, Place)
"""Plain numbers are several times quicker to count than members of an enum."""
_OPENING_MARKS = 4
"""Fewer marks than this can stand before a sentence's first word."""


@dataclass
class Prose:
    words: list[str] = field(default_factory=list)
    """Whole sentences, each between START and END."""
    spellings: Counter[tuple[str, int]] = field(default_factory=Counter)
    """How often each form with capitals stands in each place, and any form after a name."""

    @classmethod
    def of(cls, masked: str) -> "Prose":
        all_words: list[str] = []
        spellings: list[tuple[str, int]] = []
        for runs in sentence_runs(masked):
            words: list[str] = []
            forms: list[str] = []
            for run in runs:
                words += run.words
                forms += run.forms
            all_words.append(START)
            all_words += words
            all_words.append(END)
            if forms[1:] != words[1:]:
                spellings += _spellings(forms, words)
            elif forms[0] != words[0]:
                spellings.append((forms[0], _OPENING))
        return cls(all_words, Counter(spellings))


def place_of(forms: Sequence[str], index: int) -> Place:
    """The place of a sentence's token at `index`, which may be the one still to be typed."""
    if _opens(forms, index):
        return Place.OPENING
    return Place.AFTER_NAME if _is_name(forms[index - 1]) and not _opens(forms, index - 1) else Place.INSIDE


def _is_name(form: str) -> bool:
    return form[0].isupper() and form != "I" and not form.startswith("I'")


def _opens(forms: Sequence[str], index: int) -> bool:
    if not index:
        return True
    if index > 1 and forms[index - 1] == OPENING_QUOTE and forms[index - 2] in ",:":
        return True
    return index < _OPENING_MARKS and not any(
        is_word(form) or form in (CODE, NUMBER) for form in forms[:index]
    )


def _is_list_of_names(forms: list[str]) -> bool:
    """As in "Attendees: Ann, Bo Li, Cy", where a title would have more words between its marks."""
    return forms.count(",") >= 1 + (":" not in forms) and forms.count(",") * 4 >= len(forms) - 3


def _spellings(forms: list[str], words: list[str]) -> list[tuple[str, int]]:
    cased = compress(count(), map(ne, forms, words))
    is_title = is_word(forms[-1]) and not any(
        len(form) > 4 and form.islower() and is_word(form) for form in forms
    )
    if is_title and not _is_list_of_names(forms):
        return [(forms[index], _OPENING) for index in cased]  # A heading in title case.
    found: list[tuple[str, int]] = []
    last, after_name = len(forms) - 1, -1
    openers = 1 if is_word(forms[0]) else _OPENING_MARKS  # Most words are spared the call of `_opens`.
    for index in cased:
        form = forms[index]
        if (index < openers or forms[index - 1] == OPENING_QUOTE) and _opens(forms, index):
            found.append((form, _OPENING))
            continue
        found.append((form, _AFTER_NAME if index == after_name else _INSIDE))
        if index < last and _is_name(form):
            after_name = index + 1
            if (following := forms[after_name]) == words[after_name] and is_word(following):
                found.append((following, _AFTER_NAME))
    return found
