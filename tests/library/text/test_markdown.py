import html
import re

import pytest

from lmcore.text.markup.markdown import MARKDOWN
from lmcore.text.sentences import sentences
from support.needs import shared
from support.prose import read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "It costs $5 and $6, or $7-$8.",
            ["it costs $ <number> and $ <number> , or $ <number> - $ <number> ."],
        ),
        (
            r"Let $2^n$ and \(x\) be so [@doe, p. 3], as @roe says.",
            ["let <code> and <code> be so <code> , as <code> says ."],
        ),
        ("See [[Some Page]] and [[Page#part|this one]] ![[a.png]]", ["see <code> and this one <code>"]),
        ("A ==bright== day %%hidden%% here #tag/sub ^block-1", ["a bright day here <code>"]),
        ("> [!note] Title\n> Body", ["title body"]),
        ("One[^a] two^[aside] three\n\n[^a]: The note.", ["one two three", "the note ."]),
        ("{% include a.html %}\nGo [home]({{ site.url }}/a) with {{ page.title }}", ["go home with <code>"]),
        ("{% highlight ruby %}\nputs a\n\nputs b\n{% endhighlight %}\nAfter", ["after"]),
        ('One {{< icon name="x" >}} two\n\n{{% note %}}\nInside\n{{% /note %}}', ["one two", "inside"]),
        (
            "import Box from './box'\n\n<Box kind={a}>\nInside\n</Box>\n\nIt is {count} {/* no */}",
            ["inside", "it is <code>"],
        ),
        ("import duties rose", ["import duties rose"]),
        ("(label)=\n# Title {#id}\n\nUse {func}`len` here\n\n% comment", ["title", "use <code> here"]),
        ("```{note}\n:class: wide\nOne\n\nTwo\n```\nThree", ["one", "two", "three"]),
        ("::: {.callout-note}\nInside\n:::\n\n```{r}\nx <- 1\n```\nIt is `r x`", ["inside", "it is <code>"]),
        ("Keep `{% raw %}` and `[[a]]` apart", ["keep <code> and <code> apart"]),
        ("#\u00a0Title\nBody", ["title", "body"]),
        (
            "Before\n\n```python\nopen fence\n\nmore = code\n\nThe prose goes on.",
            ["before", "the prose goes on ."],
        ),
        ("Before\n\n$$\nx + y\n\nThe prose goes on.", ["before", "the prose goes on ."]),
    ],
)
def test_dialects_are_read_as_a_reader_sees_them(text, expected):
    assert read(text) == expected


def test_commonmark_examples_give_true_offsets_and_no_code():
    spec = shared("corpora/markup/commonmark/spec.txt").read_text("utf-8").replace("→", "\t")
    examples = re.findall(r"^`{32} example\n(.*?)^\.\n(.*?)^`{32}$", spec, re.M | re.S)
    assert len(examples) > 600
    wrong = []
    for source, rendered in examples:
        outside_code = re.sub(r"<(code|script|style|pre|textarea)\b.*?(</\1>|\Z)", " ", rendered, flags=re.S)
        tokens = [t for sentence in sentences(MARKDOWN.mask(source)) for t in sentence if t.word.isalpha()]
        spelt = [source[t.start : t.end] for t in tokens]
        is_true = all(
            found == t.form
            or ";" in found
            or (re.sub(r"\W|_", "", found).endswith(t.form[-1]) and found[0] == t.form[0])
            for found, t in zip(spelt, tokens, strict=True)
        )
        visible = html.unescape(outside_code + re.sub("<[^>]*>", "", outside_code))
        has_code = outside_code != rendered
        if not is_true or (
            has_code
            and any(sum(u.form == t.form for u in tokens) > visible.count(t.form) / 2 for t in tokens)
        ):
            wrong.append(source)
    assert wrong == []


def test_every_cell_of_a_long_table_is_a_block():
    assert read("| one | two |\n|---|---|\n" + "| one | two |\n" * 300) == ["one", "two"] * 301
