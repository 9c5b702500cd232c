import pytest

from lmcore.text.markup.org import ORG
from support.markup import jumbles, takes_a_word, words

FRAGMENTS = ["[[", "]", "[fn::", "*a ", " =a", "$a", "\\(", "* ", ":a", "|", "<<", "src_a", "/"]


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
    assert words(ORG, source) == prose


@pytest.mark.parametrize(
    "marked", ["a ~b |", "a =b |", "a [[b|", "#+TITLE: a |", "a \\( b |", "#+begin_src c\na |"]
)
def test_offers_nothing_in_markup(marked):
    assert not takes_a_word(ORG, marked)


@pytest.mark.parametrize("marked", ["a [[b][c |", "* A |", "a ~b~ |"])
def test_offers_words_in_prose(marked):
    assert takes_a_word(ORG, marked)


def test_any_input_keeps_its_length():
    for text in jumbles(FRAGMENTS):
        assert len(ORG.mask(text)) == len(text)
