import pytest

from lmcore.text.markup.commit import COMMIT
from support.markup import blocks, scrambles, takes_a_word

READINGS = [
    (
        "fix(io): Mend `it`\n\nSay why\nhere.\n\nSigned-off-by: A <a@b.c>\n# Comment\n",
        ["Mend §", "Say why here."],
    ),
    ("Mend\n# -------- >8 --------\nx\n\nThis is not prose.\n", ["Mend"]),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("text", "prose"), READINGS)
def test_only_prose_is_read(text, prose, line_end):
    assert blocks(COMMIT, text.replace("\n", line_end)) == prose


@pytest.mark.parametrize(
    ("marked", "is_prose"),
    [("Mend the |\n# a", True), ("Mend\n# the |", False), ("Mend\ndiff --git a b\n\nthe |", False)],
)
def test_words_are_offered_only_in_prose(marked, is_prose):
    assert takes_a_word(COMMIT, marked) == is_prose


def test_scrambled_markup_keeps_its_length():
    for text in scrambles("".join(text[:200] for text, _ in READINGS)):
        assert len(COMMIT.mask(text)) == len(text)
