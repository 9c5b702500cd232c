import random

import pytest

from lmcore.text.buffer import Buffer
from lmcore.text.cursor import read_slot
from lmcore.text.markup.mail import MAIL
from lmcore.text.masks import BREAK, OPAQUE, SKIP

READINGS = [
    (
        "From: a@b.c\nSubject: Re: Lunch today\nTo: d@e.f\n\nYes.\n\n"
        "On 1 May, Ann\nwrote:\n> Lunch?\n\nAt one.\n-- \nBo\n\nThis is my motto.",
        ["Lunch today", "Yes.", "At one."],
    ),
    ("See this.\n\n-----Original Message-----\nFrom: a\n\nThe old text here.", ["See this."]),
    ("A caf=C3=A9 here.", ["A café here."]),
]


def blocks(text):
    masked = MAIL.mask(text).replace(SKIP, "")
    while OPAQUE * 2 in masked:
        masked = masked.replace(OPAQUE * 2, OPAQUE)
    return [" ".join(block.split()) for block in masked.replace(OPAQUE, "§").split(BREAK) if block.strip()]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("text", "prose"), READINGS)
def test_only_prose_is_read(text, prose, line_end):
    assert blocks(text.replace("\n", line_end)) == prose


@pytest.mark.parametrize(
    ("marked", "is_prose"),
    [
        ("To: a\nSubject: The |", True),
        ("To: the |\n\nHi", False),
        ("> the |", False),
        ("To: a\n\nSee the |", True),
        ("Hi\n-- \nthe |", False),
    ],
)
def test_words_are_offered_only_in_prose(marked, is_prose):
    buffer = Buffer(marked.replace("|", ""), MAIL)
    index = buffer.index_at(marked.index("|"))
    at = marked.index("|") - int(buffer.starts[index])
    assert (read_slot(buffer.pieces[index], at, at, True) is not None) == is_prose


def test_scrambled_markup_keeps_its_length():
    chance = random.Random(0)
    source = "".join(text[:200] for text, _ in READINGS)
    for _ in range(300):
        text = "".join(source[at : at + 9] for at in chance.choices(range(len(source)), k=20))
        assert len(MAIL.mask(text)) == len(text)
