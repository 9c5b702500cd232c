import pytest

from lmcore.text.markup.rst import RST
from support.markup import blocks, scrambles, takes_a_word

READINGS = [
    (
        "Title\n=====\n\nA *fine* `link <http://x.y>`_ and ``a b``, :math:`x`.\n",
        ["Title", "A fine link and §, §."],
    ),
    ("* one\n  more\n* two\n", ["one more", "two"]),
    ("See :ref:`the guide <g>` or :func:`f`.", ["See the guide or §."]),
    ("Run it::\n\n   make all\n\n   make more\n\nDone.", ["Run it:", "Done."]),
    (".. note:: Take\n   care.\n\n   .. code:: c\n\n      int x;\n\n   Go on.\n", ["Take care.", "Go on."]),
    (
        ".. figure:: a.png\n   :alt: hidden\n\n   Caption\n\n.. _target:\n\n.. a comment\n\n>>> f()\nout\n",
        ["Caption"],
    ),
    ("===  ===\none  two\n===  ===\n\n+---+---+\n| a | b |\n+---+---+\n", ["one", "two", "a", "b"]),
    pytest.param(".. code::\n\n" + "   Some code here.\n\n" * 900 + "Done.", ["Done."], id="long code"),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("text", "prose"), READINGS)
def test_only_prose_is_read(text, prose, line_end):
    assert blocks(RST, text.replace("\n", line_end)) == prose


@pytest.mark.parametrize(
    ("marked", "is_prose"),
    [
        ("See the |", True),
        ("See ``the |", False),
        (".. math::\n\n   a |", False),
        ("So::\n\n   a |\n\nOn", False),
        (".. note::\n\n   See |", True),
        ("So::\n\n   a\n\n|", True),
        ("A `link <|", False),
    ],
)
def test_words_are_offered_only_in_prose(marked, is_prose):
    assert takes_a_word(RST, marked) == is_prose


def test_scrambled_markup_keeps_its_length():
    for text in scrambles("".join(case[0] for case in READINGS if len(case) == 2)):
        assert len(RST.mask(text)) == len(text)
