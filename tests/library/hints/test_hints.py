import random
import re
from pathlib import Path

import pytest

from foreword.workspace.proofreader import Proofreader
from lmcore.text.buffer import Buffer
from lmcore.text.markup import syntax_for
from support.prose import invent


def hints(writer, text, name="draft.md"):
    writer.refresh()
    return Proofreader(writer.workspace).review(Buffer(text, syntax_for(name)), writer.root / name).hints


def mended(writer, text):
    """The kind of the one hint, and the text after its first fix."""
    (hint,) = hints(writer, text)
    return hint.kind, text[: hint.start] + hint.fixes[0] + text[hint.end :]


@pytest.mark.parametrize(
    ("kind", "wrong", "right"),
    [
        ("spelling", "We did not recieve the letter.", "We did not receive the letter."),
        ("spelling", "It was a very beautifull day.", "It was a very beautiful day."),
        ("spelling", "We had to acomodate them all.", "We had to accommodate them all."),
        ("spelling", "She teached us to swim.", "She taught us to swim."),
        ("spelling", "Becuase it rained, we stayed.", "Because it rained, we stayed."),
        ("slip", "I would like to than you for coming.", "I would like to thank you for coming."),
        ("confused", "We got a letter form the bank.", "We got a letter from the bank."),
        ("confused", "I think their is a problem.", "I think there is a problem."),
        (
            "confused",
            "It’s late, and I think your going to miss it.",
            "It’s late, and I think you’re going to miss it.",
        ),
        ("inflection", "They have been work on it for years.", "They have been working on it for years."),
        ("preposition", "It is one at the best days.", "It is one of the best days."),
        ("article", "Bring a apple with you.", "Bring an apple with you."),
        ("doubled", "We went to the\nthe shop.", "We went to the shop."),
        ("dropped", "We want to be able see it.", "We want to be able to see it."),
        ("swapped", "This is one the of best days.", "This is one of the best days."),
        (
            "split",
            "I left be cause it was late.",
            "I left because it was late.",
        ),
        ("joined", "We have alot of time.", "We have a lot of time."),
    ],
)
def test_a_slip_gets_its_fix(writer, kind, wrong, right):
    assert mended(writer, wrong) == (kind, right)


@pytest.mark.parametrize(
    "text",
    [
        "We met Oluwaseun Adebayo and Przemek in Ljubljana.",
        "My neighbour travelled to the centre to apologise for her behaviour.",
        "He wrote: Ich weiß nicht, was soll es bedeuten, dass ich so traurig bin.",
        "She had had enough of it.",
        "It took an hour to find a unicorn at a European fair.",
        "Call `recieve` as in https://example.org/teh/the.",
        "Thank you for the",
        "I was thinkin' o' goin' 'ome with you.",
        "I know that that is true, and this code will now compile.",
    ],
)
def test_names_british_spellings_foreign_passages_and_code_get_none(writer, text):
    assert hints(writer, text) == []


def test_jargon_that_the_workspace_uses_gets_none(writer):
    assert hints(writer, "We have to compyle the module.")
    writer.has_written("First compyle it. Then compyle the rest. Always compyle.")
    assert hints(writer, "We have to compyle the module.") == []


def test_a_saved_typo_is_still_flagged(writer):
    text = "We got a letter form the bank.\n\n" * 20
    writer.has_written(text, "draft.md")
    assert len(hints(writer, text)) == 20


def test_a_repeated_term_is_left_alone_but_a_repeated_misspelling_is_not(writer):
    assert len(hints(writer, "I recieve mail. You recieve mail. We recieve mail.")) == 3
    assert hints(writer, "Add a getter to it. The getters are fast. We like the getter.") == []


def test_scrambled_words_are_unusual(writer):
    (hint,) = hints(writer, "The people who live there their of most have been very kind.")
    assert (hint.kind, hint.fixes) == ("unusual", ())


@pytest.mark.parametrize(("usual", "odd"), [("email", "e-mail"), ("e-mail", "email"), ("GitHub", "Github")])
def test_house_usage_gives_the_counts(writer, usual, odd):
    writer.has_written(f"We use {usual} a lot. " * 12)
    (hint,) = hints(writer, f"I like {odd} too.")
    assert (hint.kind, hint.fixes) == ("usage", (usual,))
    assert f"“{usual}” 12 times, and “{odd}” never" in hint.message


def test_a_fix_never_loses_markup(writer):
    assert [hint for hint in hints(writer, "This is one *the* of best days.") if hint.kind == "swapped"] == []


def test_a_text_full_of_slips_gets_the_doubtful_hints_too(writer):
    doubtful = "I look forward to hear from you."
    hasty = "We recieve leters. It is definately wierd. They beleive the goverment.\n\n"
    assert hints(writer, doubtful) == []
    assert hints(writer, hasty + doubtful)[-1].fixes[0] == "hearing"


def test_sensitivity_only_adds_hints(writer):
    rng = random.Random(1)
    words = ("We all know that it is hard to find the time for a long walk in the hills. " * 30).split()
    text = " ".join(word for word in words if rng.random() > 0.07)
    counts = []
    for level in 1, 3, 5:
        writer.has_written(f"hints.sensitivity = {level}", "foreword.toml")
        counts.append(len(hints(writer, text)))
    assert counts[0] < counts[1] < counts[2]


def test_a_paragraphs_hints_do_not_depend_on_its_company(writer):
    writer.has_written(invent(random.Random(1), 100))
    writer.refresh()
    checker = writer.workspace.checker(None)
    pieces = Buffer(
        "\n\n".join(invent(random.Random(n), 3) + " We got it form them." for n in range(8)),
        syntax_for("a.md"),
    ).pieces
    assert checker.check(pieces) == [checker.check([piece])[0] for piece in pieces]


@pytest.mark.parametrize("seed", range(3))
def test_any_text_can_be_checked_and_fixes_lie_within_it(writer, seed):
    rng = random.Random(seed)
    bits = [
        "the",
        "a",
        "an",
        "teh",
        "of",
        "I",
        "-",
        ".",
        "\n\n",
        "*",
        "`",
        "e-mail",
        "“",
        "Über",
        "form",
        "'s",
        "😀",
        "had",
    ]
    writer.has_written("email " * 20)
    writer.refresh()
    checker = writer.workspace.checker(None)
    for _ in range(40):
        pieces = Buffer(
            "".join(rng.choice(bits) + rng.choice(["", " ", " "]) for _ in range(rng.randrange(25))),
            syntax_for("a.md"),
        ).pieces
        for piece, found in zip(pieces, checker.check(pieces), strict=True):
            assert all(0 <= hint.start < hint.end <= len(piece.text) for hint in found)
            assert all(
                0 < word.probability <= 1 for sentence in checker.surprises([piece])[0] for word in sentence
            )
            checker.explain(piece, 1)


def test_a_word_that_no_other_file_has_is_surprising(writer):
    writer.has_written("A tiny note.")
    writer.has_written("We recieve it.", "draft.md")
    writer.refresh()
    (piece,) = Buffer("We recieve it.", syntax_for("a.md")).pieces
    assert writer.workspace.checker(writer.root / "draft.md").explain(piece, 5).surprise.probability < 1e-6


def test_the_manuals_examples_are_found(writer):
    page = (Path(__file__).parents[3] / "docs" / "hints.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+)` \|.*\| (.*)\*(.+)\*(.*) → (.+) \|$", page, re.MULTILINE)
    assert len(rows) == 12
    for kind, before, wrong, after, right in rows:
        assert mended(writer, before + wrong + after) == (kind, before + right + after)
