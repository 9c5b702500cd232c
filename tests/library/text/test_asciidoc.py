import pytest

from lmcore.text.markup.asciidoc import ASCIIDOC
from support.markup import jumbles, takes_a_word, words

FRAGMENTS = ["[", "]", "<<a,", "link:a[", "footnote:[", "*a ", "`", "+a", "|", "= ", "{a", "__", '"`', "::"]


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
    assert words(ASCIIDOC, source) == prose


@pytest.mark.parametrize("marked", ["a `b |", "a stem:[b |", "a link:b|", ":key: a |", "a <<b|", "----\na |"])
def test_offers_nothing_in_markup(marked):
    assert not takes_a_word(ASCIIDOC, marked)


@pytest.mark.parametrize("marked", ["a link:b[c |", "== A |", "a `b` |"])
def test_offers_words_in_prose(marked):
    assert takes_a_word(ASCIIDOC, marked)


def test_any_input_keeps_its_length():
    for text in jumbles(FRAGMENTS):
        assert len(ASCIIDOC.mask(text)) == len(text)
