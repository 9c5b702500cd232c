from support.client import eventually


def count(number):
    return {"completion": {"count": number}}


def listed(editor, *where):
    return len(editor.offers("We said |", *where))


def test_the_editor_gives_settings_at_the_start_and_later(unready, tmp_path):
    editor = unready.initialize(tmp_path, settings=count(3))
    eventually(lambda: listed(editor) == 3)
    editor.notify("workspace/didChangeConfiguration", settings={"foreword": count(2)})
    assert listed(editor) == 2
    editor.notify(
        "workspace/didChangeConfiguration", settings={"foreword": {"completion": {"enabled": False}}}
    )
    assert listed(editor) == 0
    editor.notify("workspace/didChangeConfiguration", settings={"foreword": {}})
    assert listed(editor) == 3


def test_the_editor_is_asked_for_each_folders_settings(unready, tmp_path):
    one, two = tmp_path / "one", tmp_path / "two"
    one.mkdir()
    two.mkdir()
    unready.configuration = {one.as_uri(): count(1), two.as_uri(): count(2)}
    editor = unready.initialize(one, two, can_be_asked=True)
    eventually(lambda: [listed(editor, (folder / "a.md").as_uri()) for folder in (one, two)] == [1, 2])
    editor.configuration[two.as_uri()] = count(4)
    editor.notify("workspace/didChangeConfiguration", settings=None)
    eventually(lambda: listed(editor, (two / "a.md").as_uri()) == 4)


def test_settings_files_are_followed_and_the_workspaces_wins(editor, tmp_path, foreword_home):
    (foreword_home / "foreword.toml").write_text("completion.count = 2")
    eventually(lambda: listed(editor) == 2)
    editor.notify("workspace/didChangeConfiguration", settings={"foreword": count(3)})
    assert listed(editor) == 3
    (tmp_path / "foreword.toml").write_text("completion.count = 4")
    eventually(lambda: listed(editor) == 4)
    (tmp_path / "foreword.toml").unlink()
    eventually(lambda: listed(editor) == 3)


def test_an_excluded_file_is_forgotten(editor):
    assert "Quibblewick" in editor.offers("to Quibb|")
    editor.notify("workspace/didChangeConfiguration", settings={"foreword": {"exclude": ["first.md"]}})
    eventually(lambda: "Quibblewick" not in editor.offers("to Quibb|"))


def test_a_bad_setting_is_named_with_what_is_allowed(editor, tmp_path):
    editor.notify("workspace/didChangeConfiguration", settings={"foreword": {**count("many"), "exclud": []}})
    assert "from 1 to 50" in editor.warning_about("completion.count must")
    assert "did you mean exclude?" in editor.warning_about("'exclud'")
    (tmp_path / "foreword.toml").write_text("[completion")
    assert "not valid TOML" in editor.warning_about("foreword.toml")
    assert listed(editor) == 10
    assert len(editor.heard("window/showMessage")) == 3


def test_the_settings_of_other_servers_are_passed_over(editor):
    others = {"pylsp": {"plugins": {}}, "ltex.language": "en"}
    editor.notify("workspace/didChangeConfiguration", settings=others)
    editor.notify("workspace/didChangeConfiguration", settings=others | count(2))
    assert listed(editor) == 2
    assert editor.heard("window/showMessage") == []
