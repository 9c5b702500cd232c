import random

import pytest

from lmcore.text.buffer import Buffer
from lmcore.text.cursor import read_slot
from lmcore.text.markup.commit import COMMIT
from lmcore.text.masks import BREAK, OPAQUE, SKIP

READINGS = [
    (
        "fix(io): Mend `it`\n\nSay why\nhere.\n\nSigned-off-by: A <a@b.c>\n# Comment\n",
        ["Mend §", "Say why here."],
    ),
    ("Mend\n# -------- >8 --------\nx\n\nThis is not prose.\n", ["Mend"]),
]


def blocks(text):
    masked = COMMIT.mask(text).replace(SKIP, "")
    while OPAQUE * 2 in masked:
        masked = masked.replace(OPAQUE * 2, OPAQUE)
    return [" ".join(block.split()) for block in masked.replace(OPAQUE, "§").split(BREAK) if block.strip()]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("text", "prose"), READINGS)
def test_only_prose_is_read(text, prose, line_end):
    assert blocks(text.replace("\n", line_end)) == prose


@pytest.mark.parametrize(
    ("marked", "is_prose"),
    [("Mend the |\n# a", True), ("Mend\n# the |", False), ("Mend\ndiff --git a b\n\nthe |", False)],
)
def test_words_are_offered_only_in_prose(marked, is_prose):
    buffer = Buffer(marked.replace("|", ""), COMMIT)
    index = buffer.index_at(marked.index("|"))
    at = marked.index("|") - int(buffer.starts[index])
    assert (read_slot(buffer.pieces[index], at, at, True) is not None) == is_prose


def test_scrambled_markup_keeps_its_length():
    chance = random.Random(0)
    source = "".join(text[:200] for text, _ in READINGS)
    for _ in range(300):
        text = "".join(source[at : at + 9] for at in chance.choices(range(len(source)), k=20))
        assert len(COMMIT.mask(text)) == len(text)
