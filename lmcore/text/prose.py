"""Masked text in, what a model learns from it out: the tokens, and how the writer cases them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from lmcore.counts.vocabulary import END, START
from lmcore.text.sentences import sentence_runs
from lmcore.text.words import CODE, NUMBER, OPENING_QUOTE, is_word


class Place(IntEnum):
    """Where a word stands, as far as that bears on its capitals. The values are stored."""

    INSIDE = 0
    AFTER_NAME = 1
    OPENING = 2
    """A capital here says little about the word."""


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
            all_words += (START, *words, END)
            if forms[1:] != words[1:]:
                spellings += _spellings(forms, words)
            elif forms[0] != words[0]:
                spellings.append((forms[0], Place.OPENING))
        return cls(all_words, Counter(spellings))


def place_of(forms: Sequence[str], index: int) -> Place:
    """The place of a sentence's token at `index`, which may be the one still to be typed."""
    if _opens(forms, index):
        return Place.OPENING
    before = forms[index - 1]
    is_name = before[0].isupper() and before != "I" and not before.startswith("I'")
    return Place.AFTER_NAME if is_name and not _opens(forms, index - 1) else Place.INSIDE


def _opens(forms: Sequence[str], index: int) -> bool:
    if index > 1 and forms[index - 1] == OPENING_QUOTE and forms[index - 2] in ",:":
        return True
    return index < 4 and not any(is_word(form) or form in (CODE, NUMBER) for form in forms[:index])


def _spellings(forms: list[str], words: list[str]) -> list[tuple[str, int]]:
    cased = [index for index, form in enumerate(forms) if form != words[index]]
    if is_word(forms[-1]) and not any(len(form) > 4 and form.islower() and is_word(form) for form in forms):
        return [(forms[index], Place.OPENING) for index in cased]  # A heading in title case.
    found: list[tuple[str, int]] = [(forms[index], place_of(forms, index)) for index in cased]
    for index in cased:
        following = forms[index + 1] if index + 1 < len(forms) else ""
        if is_word(following) and following.islower() and place_of(forms, index + 1) == Place.AFTER_NAME:
            found.append((following, Place.AFTER_NAME))
    return found
