import pytest

from support.client import eventually


def test_a_list_keeps_the_servers_order_in_any_editor(editor):
    answer = editor.completion("We said h|")
    ranks = [item["sortText"] for item in answer["items"]]
    assert answer["isIncomplete"]
    assert ranks == sorted(set(ranks)) and len(ranks) == 10
    assert {item["filterText"] for item in answer["items"]} == {"h"}
    assert " " in editor.capabilities["completionProvider"]["triggerCharacters"]


def test_offers_a_word_from_another_unsaved_buffer_until_it_closes(editor):
    editor.write("untitled:other", "We met Zorblatt today.")
    assert editor.accepts_first("Ask Zorb|") == "Ask Zorblatt|"
    editor.close("untitled:other")
    assert "Zorblatt" not in editor.offers("Ask Zorb|")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_ranges_are_right_after_emoji_cjk_and_combining_marks(unready, encoding):
    editor = unready.initialize(encoding=encoding)
    assert editor.encoding == encoding
    editor.write("untitled:other", "I lost my iPhone. We met Élodie. " * 3)
    for before in "😀👩‍🔬 ", "漢字 ", "cafe\u0301 ", "one\u2028two\f😀\r\n𝒳 ":
        assert editor.accepts_first(f"{before}my ip|, 😀") == f"{before}my iPhone|, 😀"
        assert editor.accepts_first(f"{before}met Él|odie 😀") == f"{before}met Élodie| 😀"


def test_untitled_buffers_and_files_outside_the_workspace_work(editor, tmp_path):
    for uri in "untitled:Untitled-1", (tmp_path.parent / "outside é.md").as_uri():
        assert editor.accepts_first("hello to Qui|", uri) == "hello to Quibblewick|"


def test_works_with_no_folder_open(unready):
    editor = unready.initialize()
    eventually(lambda: "you" in editor.offers("Thank |"))


def test_git_views_and_program_code_are_left_alone(editor):
    assert editor.offers("We met Zorblatt. We said |", "git:/notes/old.md?ref=HEAD") == []
    assert editor.offers("We met Zorblatt. We said |", "untitled:script", "python") == []
    assert "Zorblatt" not in editor.offers("Ask Zorb|")


def test_the_items_say_when_the_typed_word_is_itself_the_likeliest(editor):
    def marks(marked):
        return {item.get("data", {}).get("isWordFinished") for item in editor.completion(marked)["items"]}

    assert marks("A new point|") == {True}
    assert marks("A new poin|") == marks("A new |") == {None}
