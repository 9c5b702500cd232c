import random

import pytest

from lmcore.text.buffer import Piece
from lmcore.text.cursor import read_slot
from lmcore.text.markup.typst import TYPST
from lmcore.text.sentences import sentences
from lmcore.text.words import CODE, is_word

FRAGMENTS = ["[", "]", "#a[", "#a(", ")", "#let ", "$", "`", "/*", "\\", "<a", "@", "*", "= ", '"']


def takes_a_word(marked):
    text = marked.removesuffix("|")
    *_, cut = TYPST.cuts(text)
    piece = Piece(TYPST, text[cut.start :], cut.is_region, cut.awaits)
    return read_slot(piece, len(piece.text), len(piece.text), True) is not None


@pytest.mark.parametrize(
    ("source", "prose"),
    [
        ('A *very* _good_ #link("http://a.b")[web page]', "a very good web page"),
        ("= Title <a>\nBody text // note", "title|body text"),
        ("See @key and $x$ or `a b` here", "see @ and @ or @ here"),
        ("Main#footnote[An aside]", "main|an aside"),
        ("#table(columns: 2, [one], [two])", "one|two"),
        ('#set text(font: "A")\n- One\n- Two', "one|two"),
        ("#let f(x) = {\n a\n\nb\n}\nText", "text"),
        ("Before\n```py\na\n\nb\n```\nafter", "before|after"),
        ("Open $x\n\nNext one", "open @|next one"),
    ],
)
def test_reads_what_a_reader_sees(source, prose):
    read = [
        ["@" if t.word == CODE else t.word for t in tokens if t.word == CODE or is_word(t.word)]
        for tokens in sentences(TYPST.mask(source))
    ]
    assert "|".join(map(" ".join, read)) == prose


@pytest.mark.parametrize(
    "marked", ["a $b |", "a `b |", "a #te|", "a @|", '#image("a |', "// a |", "#set text(a, |"]
)
def test_offers_nothing_in_markup(marked):
    assert not takes_a_word(marked)


@pytest.mark.parametrize("marked", ["a #emph[b |", "= A |", "a $b$ |"])
def test_offers_words_in_prose(marked):
    assert takes_a_word(marked)


def test_any_input_keeps_its_length():
    rng = random.Random(0)
    jumbles = ["".join(rng.choices([*FRAGMENTS, " ", "\n", "é"], k=20)) for _ in range(500)]
    for text in jumbles + [fragment * 2000 for fragment in FRAGMENTS]:
        assert len(TYPST.mask(text)) == len(text)
