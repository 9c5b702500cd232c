import random

import pytest

from lmcore.text.buffer import Piece
from lmcore.text.cursor import read_slot
from lmcore.text.markup.org import ORG
from lmcore.text.sentences import sentences
from lmcore.text.words import CODE, is_word

FRAGMENTS = ["[[", "]", "[fn::", "*a ", " =a", "$a", "\\(", "* ", ":a", "|", "<<", "src_a", "/"]


def takes_a_word(marked):
    text = marked.removesuffix("|")
    *_, cut = ORG.cuts(text)
    piece = Piece(ORG, text[cut.start :], cut.is_region, cut.awaits)
    return read_slot(piece, len(piece.text), len(piece.text), True) is not None


@pytest.mark.parametrize(
    ("source", "prose"),
    [
        ("A *very* /good/ [[http://a.b][web page]]", "a very good web page"),
        (
            "#+TITLE: Hidden\n* TODO Title :tag:\n:PROPERTIES:\n:ID: a\n:END:\nBody text\n# note",
            "title|body text",
        ),
        ("See [cite:@key] and $x$ or ~a b~ here", "see @ and @ or @ here"),
        ("Main[fn::An aside]", "main|an aside"),
        ("| one | two |\n|---+---|\n- [ ] three", "one|two|three"),
        ("Before\n  #+begin_src c\na\n\nb\n  #+end_src\nafter", "before|after"),
        ("Open ~x\n\nNext one", "open x|next one"),
    ],
)
def test_reads_what_a_reader_sees(source, prose):
    read = [
        ["@" if t.word == CODE else t.word for t in tokens if t.word == CODE or is_word(t.word)]
        for tokens in sentences(ORG.mask(source))
    ]
    assert "|".join(map(" ".join, read)) == prose


@pytest.mark.parametrize(
    "marked", ["a ~b |", "a =b |", "a [[b|", "#+TITLE: a |", "a \\( b |", "#+begin_src c\na |"]
)
def test_offers_nothing_in_markup(marked):
    assert not takes_a_word(marked)


@pytest.mark.parametrize("marked", ["a [[b][c |", "* A |", "a ~b~ |"])
def test_offers_words_in_prose(marked):
    assert takes_a_word(marked)


def test_any_input_keeps_its_length():
    rng = random.Random(0)
    jumbles = ["".join(rng.choices([*FRAGMENTS, " ", "\n", "é"], k=20)) for _ in range(500)]
    for text in jumbles + [fragment * 2000 for fragment in FRAGMENTS]:
        assert len(ORG.mask(text)) == len(text)
