"""The statements of docs/privacy.md that no test of one feature covers."""

import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from foreword.config import home
from foreword.user import report_file
from support.client import Editor, eventually
from support.needs import has_mode
from support.stored import kept_bytes

SECRET = "I still think of Zephyrine. It was Zephyrine's garden.\n\n" * 4


def test_unsaved_text_is_offered_and_never_stored(editor, tmp_path):
    editor.write(uri := (tmp_path / "first.md").as_uri(), SECRET)
    assert "Zephyrine" in editor.offers("We think of Zeph|")
    editor.diagnostics(uri)
    editor.command("rebuild")
    assert b"quibblewick" in kept_bytes() and b"zephyrine" not in kept_bytes()


def test_a_report_is_private_and_goes_with_its_server(converted_base, tmp_path):
    editor = Editor().initialize(tmp_path)
    editor.write("untitled:draft", SECRET)
    page = Path(editor.command("report", "untitled:draft")["result"])
    assert "Zephyrine" in page.read_text() and has_mode(page, 0o600)
    editor.leave()
    assert b"zephyrine" not in kept_bytes()


@pytest.mark.parametrize("how", ["delete", "forget", "reset", "wait"])
def test_a_report_does_not_outlive_its_text(run, writer, how):
    path = writer.has_written(SECRET)
    assert "zephyrine" in writer.words
    (page := report_file.create()).write_text(SECRET)
    writer.workspace.refresh()
    assert page.exists()
    if how == "delete":
        path.unlink()
    elif how == "wait":
        os.utime(page, (0, time.time() - report_file.LIFETIME_SECONDS))
    else:
        run(how, "Zephyrine" if how == "forget" else writer.root)
    writer.workspace.refresh()
    assert not page.exists()


def test_forgotten_words_and_dismissed_hints_are_hashes_with_a_salt_of_their_own(editor, run, tmp_path):
    def rows():
        with closing(sqlite3.connect(home.decisions_file())) as database:
            return {line for line in database.iterdump() if line.startswith("INSERT")}

    editor.write(uri := (tmp_path / "draft.md").as_uri(), "We went to the the gazebo.\n")
    [hint] = editor.diagnostics(uri)
    [dismiss] = [a["command"] for a in editor.actions(uri, hint) if "dismiss" in str(a.get("command"))]
    editor.request("workspace/executeCommand", command=dismiss["command"], arguments=dismiss["arguments"])
    eventually(lambda: not editor.diagnostics(uri))
    run("forget", "Zephyrine")
    first = rows()
    assert not any(word in home.decisions_file().read_bytes().lower() for word in (b"zephyrine", b"gazebo"))
    home.decisions_file().unlink()
    run("forget", "Zephyrine")
    assert not {row for row in first & rows() if "forgotten" in row} and "forgotten" in str(rows())


def test_a_banned_word_stays_in_the_model_and_its_export(run, writer, tmp_path):
    writer.has_written(SECRET)
    run("ban", "Zephyrine")
    run("model", "export", "--workspace", writer.root, "-o", tmp_path / "out.arpa")
    assert "zephyrine" in writer.words and "zephyrine" in (tmp_path / "out.arpa").read_text().lower()


def test_a_sources_path_stays_spelt_out_until_it_is_removed(run, tmp_path):
    (source := tmp_path / "Zephyrine").mkdir()
    (source / "a.md").write_text(SECRET)
    run("learn", source)
    run("forget", "Zephyrine")
    assert b"zephyrine" in kept_bytes()
    run("learn", "--remove", source)
    assert b"zephyrine" not in kept_bytes()


def test_an_open_folder_is_learnt_again_after_a_reset_unless_it_excludes_everything(editor, run, tmp_path):
    run("reset", tmp_path)
    (tmp_path / "second.md").write_text(SECRET)
    eventually(lambda: b"zephyrine" in kept_bytes() and b"quibblewick" in kept_bytes())
    (tmp_path / "foreword.toml").write_text('exclude = ["*"]')
    eventually(lambda: b"zephyrine" not in kept_bytes() and b"quibblewick" not in kept_bytes())


def test_the_cache_holds_nothing_of_the_writers(run, writer, common_cache):
    writer.has_written("I still think of Xqzephyrine.\n\n" * 4)
    assert "Xqzephyrine" in run("suggest", "--workspace", writer.root, "We think of Xq").stdout
    cached = [path for path in common_cache.rglob("*") if path.is_file()]
    assert cached and not any(b"qzephyrine" in path.read_bytes() for path in cached)


@pytest.mark.parametrize("command", [["check"], ["report", "-o", "page.html"]])
@pytest.mark.parametrize("named", ["downloads/x.md", "downloads"])
def test_checking_outside_any_project_stores_nothing(run, tmp_path, monkeypatch, command, named):
    (tmp_path / "downloads").mkdir()
    (tmp_path / "downloads/x.md").write_text("We did not recieve the letter.\n")
    (tmp_path / "downloads/diary.md").write_text(SECRET)
    monkeypatch.chdir(tmp_path)
    result = run(*command, named)
    assert "recieve" in result.stdout + "".join(
        path.read_text("utf-8") for path in tmp_path.glob("page.html")
    )
    assert b"zephyrine" not in kept_bytes() and b"letter" not in kept_bytes()


def test_nothing_new_is_learnt_while_the_settings_are_unreadable(unready, tmp_path):
    (settings := tmp_path / "foreword.toml").write_text(sound := 'exclude = ["diary.md"]\n')
    (tmp_path / "diary.md").write_text(SECRET)
    (old := tmp_path / "old.md").write_text("We said hello to Zorblatt.\n\n" * 4)
    editor = unready.initialize(tmp_path)
    editor.wait_until_learnt()
    settings.write_text(sound + "count = two\n")
    editor.warning_about("Nothing new is learnt")
    (tmp_path / "new.md").write_text("We said hello to Quibblewick.\n\n" * 4)
    old.unlink()
    eventually(lambda: b"zorblatt" not in kept_bytes())  # Erasing goes on, which shows that it has looked.
    assert b"zephyrine" not in kept_bytes() and b"quibblewick" not in kept_bytes()
    settings.write_text(sound)
    eventually(lambda: b"quibblewick" in kept_bytes())
    assert b"zephyrine" not in kept_bytes()


@pytest.mark.parametrize(
    "broken",
    ["count = two", "exclude = 3", 'exclud = ["diary.md"]', 'skip = ["diary.md"]', 'exclude_files = "a"'],
)
def test_nothing_is_learnt_if_the_settings_are_unreadable_from_the_start(writer, broken):
    writer.has_written(SECRET, "diary.md")
    writer.has_written(broken, "foreword.toml")
    assert writer.words == set() and "Nothing new is learnt" in writer.warnings[0]


@pytest.mark.parametrize("form", ["Zephyrine'll", "Zephyrines", "Zephyrine’d’ve", "Zephyrines'", "ZEPHYRINE"])
def test_forgetting_a_word_forgets_its_forms(run, writer, form):
    writer.has_written(f"They say {form} come home.\n\n" * 4)
    assert any("zephyrine" in offer.lower() for offer in writer.offers("They say Zeph|"))
    run("forget", "Zephyrine")
    assert not any("zephyrine" in offer.lower() for offer in writer.offers("They say Zeph|"))
    assert b"zephyrine" not in kept_bytes()


def test_forgetting_a_name_spares_the_words_that_only_look_like_its_forms(run, writer):
    writer.has_written("Doe does know this. Wa was here.")
    run("forget", "Doe", "Thi", "Wa")
    assert writer.words == {"does", "know", "this", "was", "here"}


def test_a_hyphenated_name_is_forgotten_whole(run, writer):
    writer.has_written("Anne-Zephyrine met Anne.", "Anne-Zephyrine.md")
    run("forget", "Anne-Zephyrine")
    assert writer.words == {"met", "anne"} and b"zephyrine" not in kept_bytes()
