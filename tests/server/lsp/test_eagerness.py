from pathlib import Path

import pytest

from support.client import eventually, position_of

UNASKED, ASKED = 2, 1


def ask(editor, method, marked, kind):
    editor.write("untitled:draft", marked.replace("|", ""))
    place = {
        "textDocument": {"uri": "untitled:draft"},
        "position": position_of(marked, marked.index("|"), "utf-16"),
    }
    return editor.request(f"textDocument/{method}", **place, context={"triggerKind": kind})["result"]["items"]


def listed(editor, marked, kind=UNASKED):
    return [item["label"] for item in ask(editor, "completion", marked, kind)]


def ghost(editor, marked, kind=UNASKED):
    return [item["insertText"] for item in ask(editor, "inlineCompletion", marked, kind)]


def test_ghost_text_shows_only_when_it_is_likely_to_be_right(editor):
    assert editor.capabilities["inlineCompletionProvider"] is not None
    assert ghost(editor, "We said hello to Q|")[0].startswith("Quibblewick")
    assert ghost(editor, "They saw a |") == ghost(editor, "We said hello to Q|ui") == []
    assert ghost(editor, "They saw a |", ASKED)


@pytest.mark.parametrize(
    ("eagerness", "sure", "unsure", "bare"),
    [
        ("asked", False, False, False),
        ("sparing", True, False, False),
        ("normal", True, True, False),
        ("always", True, True, True),
    ],
)
def test_eagerness_governs_when_the_list_opens_and_not_what_it_holds(editor, eagerness, sure, unsure, bare):
    places = ["It is very impor|", "They saw a |", "- |"]
    usual = [listed(editor, place, ASKED) for place in places]
    editor.notify("workspace/didChangeConfiguration", settings={"foreword": {"eagerness": eagerness}})
    assert [listed(editor, place, ASKED) for place in places] == usual
    assert [listed(editor, place) for place in places] == [
        words * opens for words, opens in zip(usual, [sure, unsure, bare], strict=True)
    ]
    assert bool(ghost(editor, places[0])) == sure


def test_pausing_rebuilding_and_the_report(editor):
    def run(command, *arguments):
        return editor.request(
            "workspace/executeCommand", command=f"foreword.{command}", arguments=list(arguments)
        )

    run("pause", True)
    assert listed(editor, "It is very impor|", ASKED) == []
    run("pause", False)
    assert "error" not in run("rebuild") and "error" in run("pause", "yes")
    eventually(lambda: "Quibblewick" in listed(editor, "Ask Quib|"))
    assert "Quib" in Path(run("report", "untitled:draft")["result"]).read_text("utf-8")
