import pytest

from lmcore.text.markup.comments import comments_syntax
from lmcore.text.masks import BREAK
from support.markup import blocks, scrambles, takes_a_word

PYTHON = comments_syntax("a.py", "")
READINGS = [
    ('#!/bin/python\nx = "a # b"  # One\n# two.\ny = 1  # noqa: E1\n', ["One two."]),
    (
        'def f():\n    """Does it\n    well.\n\n    More ``x``.\n\n    >>> f()\n    1\n    """\n',
        ["Does it well.", "More §."],
    ),
    ('x = """\n\n# data\n"""\n', []),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("text", "prose"), READINGS)
def test_only_prose_is_read(text, prose, line_end):
    assert blocks(PYTHON, text.replace("\n", line_end)) == prose


@pytest.mark.parametrize(
    ("marked", "is_prose"),
    [("x = 1  # the |", True), ("x = |", False), ('x = "the |"', False), ("# see `the |", False)],
)
def test_words_are_offered_only_in_prose(marked, is_prose):
    assert takes_a_word(PYTHON, marked) == is_prose


def test_scrambled_markup_keeps_its_length():
    for text in scrambles("".join(text[:200] for text, _ in READINGS)):
        assert len(PYTHON.mask(text)) == len(text)


@pytest.mark.parametrize("suffix", ["c", "js", "ts", "go", "rs", "java", "php"])
def test_languages_with_slashes(suffix):
    masked = comments_syntax(f"a.{suffix}", "").mask('/* One\n\n * two */\nf("no"); // three\n')
    assert masked.replace(BREAK, " ").split() == ["One", "two", "three"]


def test_a_language_id_or_a_name_chooses_the_reader():
    assert comments_syntax("untitled", "python") is PYTHON
    assert comments_syntax("a.png", "") is None
