import random

import pytest

from lmcore.text.buffer import Piece
from lmcore.text.cursor import read_slot
from lmcore.text.markup.asciidoc import ASCIIDOC
from lmcore.text.sentences import sentences
from lmcore.text.words import CODE, is_word

FRAGMENTS = ["[", "]", "<<a,", "link:a[", "footnote:[", "*a ", "`", "+a", "|", "= ", "{a", "__", '"`', "::"]


def takes_a_word(marked):
    text = marked.removesuffix("|")
    *_, cut = ASCIIDOC.cuts(text)
    piece = Piece(ASCIIDOC, text[cut.start :], cut.is_region, cut.awaits)
    return read_slot(piece, len(piece.text), len(piece.text), True) is not None


@pytest.mark.parametrize(
    ("source", "prose"),
    [
        ("A *very* __good__ https://a.b[web page]", "a very good web page"),
        ("= Title\nAn Author\n:toc: left\n\n== Part\nBody text\n// note", "title|part|body text"),
        ("See <<key>> and stem:[x] or `a b` here", "see @ and @ or @ here"),
        ("Mainfootnote:[An aside]", "main|an aside"),
        ("|===\n|one |two\n|===\n\n.Caption\n* three", "one|two|caption|three"),
        ("Before\n\n[source,c]\n----\na\n\nb\n----\nafter", "before|after"),
        ("Open `x\n\nNext one", "open x|next one"),
    ],
)
def test_reads_what_a_reader_sees(source, prose):
    read = [
        ["@" if t.word == CODE else t.word for t in tokens if t.word == CODE or is_word(t.word)]
        for tokens in sentences(ASCIIDOC.mask(source))
    ]
    assert "|".join(map(" ".join, read)) == prose


@pytest.mark.parametrize("marked", ["a `b |", "a stem:[b |", "a link:b|", ":key: a |", "a <<b|", "----\na |"])
def test_offers_nothing_in_markup(marked):
    assert not takes_a_word(marked)


@pytest.mark.parametrize("marked", ["a link:b[c |", "== A |", "a `b` |"])
def test_offers_words_in_prose(marked):
    assert takes_a_word(marked)


def test_any_input_keeps_its_length():
    rng = random.Random(0)
    jumbles = ["".join(rng.choices([*FRAGMENTS, " ", "\n", "é"], k=20)) for _ in range(500)]
    for text in jumbles + [fragment * 2000 for fragment in FRAGMENTS]:
        assert len(ASCIIDOC.mask(text)) == len(text)
