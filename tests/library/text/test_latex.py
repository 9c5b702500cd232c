import pytest

from lmcore.text.markup.latex import LATEX
from support.markup import jumbles, takes_a_word, words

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
    assert words(LATEX, source) == prose


@pytest.mark.parametrize(
    "marked", ["a $b |", "a \\te|", "a \\cite{b, |", "a \\url{|", "% a |", "\\begin{|", "\\[ a |"]
)
def test_offers_nothing_in_markup(marked):
    assert not takes_a_word(LATEX, marked)


@pytest.mark.parametrize("marked", ["a \\emph{b |", "\\section{A |", "a $b$ |"])
def test_offers_words_in_prose(marked):
    assert takes_a_word(LATEX, marked)


def test_any_input_keeps_its_length():
    for text in jumbles(FRAGMENTS):
        assert len(LATEX.mask(text)) == len(text)
