import pytest

from lmcore.text.markup.html import HTML
from support.markup import blocks, scrambles, takes_a_word

READINGS = [
    (
        "<h1>Title</h1><p>A <em>fine</em> <a href='a>b'>caf&eacute;</a> <code>x y</code></p>",
        ["Title", "A fine café §"],
    ),
    ("<p>One</p><script>a\n\nb</script><!-- c\n\nd --><li>Two", ["One", "Two"]),
    ("<Tab on={() => go()}>Text</Tab>", ["Text"]),
    pytest.param("<p>One</p><style>" + "a b " * 4000 + "</style>Two", ["One", "Two"], id="long style"),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("text", "prose"), READINGS)
def test_only_prose_is_read(text, prose, line_end):
    assert blocks(HTML, text.replace("\n", line_end)) == prose


@pytest.mark.parametrize(
    ("marked", "is_prose"),
    [("<p>See the |", True), ('<a title="the |', False), ("<p><code>a |", False), ("<pre>\n\na |", False)],
)
def test_words_are_offered_only_in_prose(marked, is_prose):
    assert takes_a_word(HTML, marked) == is_prose


def test_scrambled_markup_keeps_its_length():
    for text in scrambles("".join(case[0] for case in READINGS if len(case) == 2)):
        assert len(HTML.mask(text)) == len(text)
