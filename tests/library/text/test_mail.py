import pytest

from lmcore.text.markup.mail import MAIL
from support.markup import blocks, scrambles, takes_a_word

READINGS = [
    (
        "From: a@b.c\nSubject: Re: Lunch today\nTo: d@e.f\n\nYes.\n\n"
        "On 1 May, Ann\nwrote:\n> Lunch?\n\nAt one.\n-- \nBo\n\nThis is my motto.",
        ["Lunch today", "Yes.", "At one."],
    ),
    ("See this.\n\n-----Original Message-----\nFrom: a\n\nThe old text here.", ["See this."]),
    ("A caf=C3=A9 here.", ["A café here."]),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("text", "prose"), READINGS)
def test_only_prose_is_read(text, prose, line_end):
    assert blocks(MAIL, text.replace("\n", line_end)) == prose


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
    assert takes_a_word(MAIL, marked) == is_prose


def test_scrambled_markup_keeps_its_length():
    for text in scrambles("".join(text[:200] for text, _ in READINGS)):
        assert len(MAIL.mask(text)) == len(text)
