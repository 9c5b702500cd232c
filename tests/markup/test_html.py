import random

import pytest

from lmcore.text.buffer import Buffer
from lmcore.text.cursor import read_slot
from lmcore.text.markup.html import HTML
from lmcore.text.masks import BREAK, OPAQUE, SKIP

READINGS = [
    (
        "<h1>Title</h1><p>A <em>fine</em> <a href='a>b'>caf&eacute;</a> <code>x y</code></p>",
        ["Title", "A fine café §"],
    ),
    ("<p>One</p><script>a\n\nb</script><!-- c\n\nd --><li>Two", ["One", "Two"]),
    ("<Tab on={() => go()}>Text</Tab>", ["Text"]),
    pytest.param("<p>One</p><style>" + "a b " * 4000 + "</style>Two", ["One", "Two"], id="long style"),
]


def blocks(text):
    masked = HTML.mask(text).replace(SKIP, "")
    while OPAQUE * 2 in masked:
        masked = masked.replace(OPAQUE * 2, OPAQUE)
    return [" ".join(block.split()) for block in masked.replace(OPAQUE, "§").split(BREAK) if block.strip()]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("text", "prose"), READINGS)
def test_only_prose_is_read(text, prose, line_end):
    assert blocks(text.replace("\n", line_end)) == prose


@pytest.mark.parametrize(
    ("marked", "is_prose"),
    [("<p>See the |", True), ('<a title="the |', False), ("<p><code>a |", False), ("<pre>\n\na |", False)],
)
def test_words_are_offered_only_in_prose(marked, is_prose):
    buffer = Buffer(marked.replace("|", ""), HTML)
    index = buffer.index_at(marked.index("|"))
    at = marked.index("|") - int(buffer.starts[index])
    assert (read_slot(buffer.pieces[index], at, at, True) is not None) == is_prose


def test_scrambled_markup_keeps_its_length():
    chance = random.Random(0)
    source = "".join(case[0] for case in READINGS if len(case) == 2)
    for _ in range(300):
        text = "".join(source[at : at + 9] for at in chance.choices(range(len(source)), k=20))
        assert len(HTML.mask(text)) == len(text)
