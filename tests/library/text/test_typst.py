import pytest

from lmcore.text.markup.typst import TYPST
from support.markup import jumbles, takes_a_word, words

FRAGMENTS = ["[", "]", "#a[", "#a(", ")", "#let ", "$", "`", "/*", "\\", "<a", "@", "*", "= ", '"']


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
    assert words(TYPST, source) == prose


@pytest.mark.parametrize(
    "marked", ["a $b |", "a `b |", "a #te|", "a @|", '#image("a |', "// a |", "#set text(a, |"]
)
def test_offers_nothing_in_markup(marked):
    assert not takes_a_word(TYPST, marked)


@pytest.mark.parametrize("marked", ["a #emph[b |", "= A |", "a $b$ |"])
def test_offers_words_in_prose(marked):
    assert takes_a_word(TYPST, marked)


def test_any_input_keeps_its_length():
    for text in jumbles(FRAGMENTS):
        assert len(TYPST.mask(text)) == len(text)
