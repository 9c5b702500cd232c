import os
import shutil
import sys

import pytest

from support.client import eventually, folder_item


def write_about(path, name):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"We met {name} today.\n\n" * 3)


def knows(editor, name, *where):
    return name in editor.offers(f"We met {name[:4]}|", *where)


def test_each_folder_has_its_own_words_and_can_come_and_go(unready, tmp_path):
    names = {"one": "Zorblatt", "two": "Quillfeather", "three": "Xanthippus"}
    for folder, name in names.items():
        write_about(tmp_path / folder / "a.md", name)
    one, two, three = ((tmp_path / folder / "new.md").as_uri() for folder in names)
    editor = unready.initialize(tmp_path / "one", tmp_path / "two")
    eventually(lambda: knows(editor, "Zorblatt", one) and knows(editor, "Quillfeather", two))
    assert not knows(editor, "Quillfeather", one)
    assert not knows(editor, "Zorblatt", two)

    event = {"added": [folder_item(tmp_path / "three")], "removed": [folder_item(tmp_path / "two")]}
    editor.notify("workspace/didChangeWorkspaceFolders", event=event)
    assert not knows(editor, "Quillfeather", two)
    eventually(lambda: knows(editor, "Xanthippus", three))


def test_learns_a_saved_file(editor, tmp_path):
    assert editor.capabilities["textDocumentSync"]["save"]
    write_about(tmp_path / "first.md", "Zorblatt")
    editor.notify("textDocument/didSave", textDocument={"uri": (tmp_path / "first.md").as_uri()})
    eventually(lambda: knows(editor, "Zorblatt"))


def test_follows_a_file_on_disk_without_being_told(editor, tmp_path):
    write_about(path := tmp_path / "a.md", "Zorblatt")
    eventually(lambda: knows(editor, "Zorblatt"))
    write_about(path, "Quillfeather")
    eventually(lambda: knows(editor, "Quillfeather") and not knows(editor, "Zorblatt"))
    path = path.rename(tmp_path / "a.bak")
    eventually(lambda: not knows(editor, "Quillfeather"))
    path = path.rename(tmp_path / "b.md")
    eventually(lambda: knows(editor, "Quillfeather"))
    path.unlink()
    eventually(lambda: not knows(editor, "Quillfeather"))


def test_follows_a_folder_on_disk_without_being_told(editor, tmp_path):
    write_about(tmp_path / "new/deep/a.md", "Zorblatt")
    eventually(lambda: knows(editor, "Zorblatt"))
    (tmp_path / "new").rename(tmp_path / "moved")
    write_about(tmp_path / "moved/deep/b.md", "Quillfeather")
    eventually(lambda: knows(editor, "Quillfeather"))
    shutil.rmtree(tmp_path / "moved")
    eventually(lambda: not knows(editor, "Zorblatt") and not knows(editor, "Quillfeather"))


def test_follows_a_folder_that_is_replaced_as_by_a_change_of_branch(editor, tmp_path):
    for name in "Zorblatt", "Quillfeather", "Xanthippus":
        shutil.rmtree(tmp_path / "part", ignore_errors=True)
        write_about(tmp_path / "part/a.md", name)
        eventually(lambda name=name: knows(editor, name))
    write_about(tmp_path / "part/b.md", "Vexmoor")
    eventually(lambda: knows(editor, "Vexmoor"))


def test_skips_bad_files_by_name_and_learns_the_rest(unready, tmp_path):
    (tmp_path / "picture.md").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 8)
    (tmp_path / "huge.txt").touch()
    os.truncate(tmp_path / "huge.txt", 50_000_000)
    write_about(tmp_path / "sound.md", "Zorblatt")
    editor = unready.initialize(tmp_path)
    assert "binary" in editor.warning_about("picture.md")
    assert "larger than" in editor.warning_about("huge.txt")
    eventually(lambda: knows(editor, "Zorblatt"))


def test_a_missing_folder_is_named_and_english_still_comes(unready, tmp_path):
    editor = unready.initialize(tmp_path / "gone")
    assert "is not a folder" in editor.warning_about("gone")
    assert "you" in editor.offers("Thank |")


def test_shows_progress_and_answers_while_learning(unready, tmp_path):
    for number in range(20):
        write_about(tmp_path / f"{number}.md", "Zorblatt")
    # The first file is read once the editor has agreed to a progress bar, so the work is under way.
    unready.holds_back.add("window/workDoneProgress/create")
    editor = unready.initialize(tmp_path)
    eventually(lambda: editor.held_back)
    assert "you" in editor.offers("Thank |")
    editor.answer(editor.held_back.pop())
    editor.wait_until_learnt()
    begin, *reports, _ = editor.progress()
    percentages = [report["percentage"] for report in reports]
    assert tmp_path.name in begin["title"]
    assert percentages == sorted(percentages) and reports[-1]["message"] == "20 of 20 files"
    assert knows(editor, "Zorblatt")


def test_a_folder_that_is_removed_and_made_again_is_learnt_again(unready, tmp_path):
    (root := tmp_path / "notes").mkdir()
    (root / "old.md").write_text("The quokkafish swims.")
    unready.initialize(root).wait_until_learnt()
    shutil.rmtree(root)
    unready.warning_about("is not a folder")
    root.mkdir()
    (root / "new.md").write_text("The wombatron digs.")
    eventually(lambda: "wombatron" in unready.offers("The womb|"))
    assert "quokkafish" not in unready.offers("The quok|")


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names.")
def test_a_file_whose_name_is_not_utf8_does_not_end_the_watch(editor, tmp_path):
    write_about(tmp_path / "a.md", "Zorblatt")
    eventually(lambda: knows(editor, "Zorblatt"))
    write_about(tmp_path / os.fsdecode(b"caf\xe9.md"), "Quillfeather")
    eventually(lambda: knows(editor, "Quillfeather"))
    write_about(tmp_path / "a.md", "Xanthippus")
    eventually(lambda: knows(editor, "Xanthippus"))
    assert editor.heard("window/showMessage") == []


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names.")
def test_a_folder_whose_name_is_not_utf8_is_learnt_and_named_as_unwatchable(unready, tmp_path):
    write_about(tmp_path / os.fsdecode(b"caf\xe9") / "a.md", "Zorblatt")
    editor = unready.initialize(tmp_path)
    assert "caf" in editor.warning_about("is not UTF-8")
    eventually(lambda: knows(editor, "Zorblatt"))
    write_about(tmp_path / "b.md", "Quibblewick")  # The other folders are still watched.
    eventually(lambda: knows(editor, "Quibblewick"))
