import random

import pytest

from lmcore.text.buffer import Piece
from lmcore.text.cursor import read_slot
from lmcore.text.markup.latex import LATEX
from lmcore.text.sentences import sentences
from lmcore.text.words import CODE, is_word

FRAGMENTS = [
    "{",
    "[",
    "}",
    "]",
    "\\a{",
    "\\a{b c d ",
    "$",
    "\\",
    "%",
    "\\emph{",
    "\\begin{",
    "\\'",
    "\\item[",
    "\\def\\a",
]


def takes_a_word(marked):
    text = marked.removesuffix("|")
    *_, cut = LATEX.cuts(text)
    piece = Piece(LATEX, text[cut.start :], cut.is_region, cut.awaits)
    return read_slot(piece, len(piece.text), len(piece.text), True) is not None


@pytest.mark.parametrize(
    ("source", "prose"),
    [
        ("A \\emph{very} good \\href{http://a.b/%20}{web page}", "a very good web page"),
        ("\\section{Title}Body \\label{a:b}text % note", "title|body text"),
        ("Sch\\\"on caf\\'{e} Stra\\ss e", "schön café straße"),
        ("See~\\cite[p.~3]{key} and $x$ or \\mine{id} here", "see @ and @ or @ here"),
        ("Main\\footnote{An aside}", "main|an aside"),
        ("\\begin{tabular}{ll}one & two\\\\ three\\end{tabular}", "one|two|three"),
        ("\\documentclass{book}\n\nhidden\n\\begin{document}\n\\item One \\item Two", "one|two"),
        ("Before\n\\begin{verbatim}\na\n\nb\n\\end{verbatim}\nafter", "before|after"),
        ("\\mine{id}{Some plain words}{key}", "some plain words"),
        ("Open $x\n\nNext one", "open @|next one"),
    ],
)
def test_reads_what_a_reader_sees(source, prose):
    read = [
        ["@" if t.word == CODE else t.word for t in tokens if t.word == CODE or is_word(t.word)]
        for tokens in sentences(LATEX.mask(source))
    ]
    assert "|".join(map(" ".join, read)) == prose


@pytest.mark.parametrize(
    "marked", ["a $b |", "a \\te|", "a \\cite{b, |", "a \\url{|", "% a |", "\\begin{|", "\\[ a |"]
)
def test_offers_nothing_in_markup(marked):
    assert not takes_a_word(marked)


@pytest.mark.parametrize("marked", ["a \\emph{b |", "\\section{A |", "a $b$ |"])
def test_offers_words_in_prose(marked):
    assert takes_a_word(marked)


def test_any_input_keeps_its_length():
    rng = random.Random(0)
    jumbles = ["".join(rng.choices([*FRAGMENTS, " ", "\n", "é"], k=20)) for _ in range(500)]
    for text in jumbles + [fragment * 2000 for fragment in FRAGMENTS]:
        assert len(LATEX.mask(text)) == len(text)
