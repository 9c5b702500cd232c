"""Banning, forgetting and erasing, and what Foreword never does."""

import os
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest

from foreword.config import home
from support.client import Editor, eventually
from support.needs import on_posix
from support.stored import kept_bytes

SECRET = "I still think of Zephyrine. It was Zephyrine's garden.\n\n" * 4
WATCHED_SERVER = """
import os, subprocess, sys
worker = [sys.executable, "-P", "-m", "foreword.workers"]
def watch(event, arguments):
    is_ours = event == "subprocess.Popen" and arguments[1] in (worker, subprocess.list2cmdline(worker))
    if not is_ours and event.startswith(("socket.", "subprocess.", "os.exec", "os.system", "os.posix_spawn")):
        os.write(2, event.encode())
sys.addaudithook(watch)
from foreword.cli import main
main(["serve"])
"""
linux = pytest.mark.skipif(sys.platform != "linux", reason="Reads /proc.")


def test_a_banned_word_is_offered_neither_alone_nor_in_a_phrase(run, writer):
    writer.has_written("We must utilize every resource.\n\n" * 9)
    run("ban", "Utilize")
    assert run("ban").stdout == "utilize\n"
    for typed in "We |", "We must |", "We must util|", "We must utliz|":
        assert not any("utilize" in offer.lower().split() for offer in writer.offers(typed))
    run("unban", "utilize")
    assert writer.offers("We must |")[0].startswith("utilize")


def test_a_forgotten_word_leaves_every_file_and_stays_out(run, writer, tmp_path):
    writer.has_written(SECRET, "about Zephyrine.md")
    (closed := tmp_path / "closed").mkdir()
    (closed / "a.md").write_text(SECRET + "More")
    (tmp_path / "letter.txt").write_text(SECRET + "Yours")
    run("index", closed), run("learn", tmp_path / "letter.txt"), run("ban", "zephyrine")
    assert "zephyrine" in writer.words

    assert run("forget", "Zephyrine").exit_code == 0
    assert b"ephyrine" not in kept_bytes()
    writer.has_written("Dear Zephyrine")
    assert "Zephyrine" not in writer.offers("Zephyrine came. I still think of Zeph|")
    assert "garden" in writer.words and b"ephyrine" not in kept_bytes()

    run("unban", "Zephyrine")
    assert writer.offers("I still think of Zeph|")[0] == "Zephyrine"


def test_more_than_a_word_is_refused(run):
    result = run("forget", "Mary Smith")
    assert result.exit_code == 2 and "one word" in result.stderr


def test_reset_erases_one_folder_or_everything(run, writer, tmp_path):
    writer.has_written(SECRET)
    (tmp_path / "letter.txt").write_text("Quibblewick")
    run("index", writer.root), run("learn", tmp_path / "letter.txt"), run("ban", "synergy")
    run("reset", writer.root)
    assert b"ephyrine" not in kept_bytes() and b"quibblewick" in kept_bytes()
    assert run("reset", "--all", stdin="n\n").exit_code and b"quibblewick" in kept_bytes()
    run("reset", "--all", "--yes")
    assert not any(trace in kept_bytes() for trace in (b"quibblewick", b"synergy", b"letter.txt"))


@pytest.mark.skipif(os.name == "nt", reason="This process still has the copy mapped.")
def test_reset_erases_the_converted_copy_of_ones_own_base(run, writer, monkeypatch):
    monkeypatch.setattr(home, "cache_folder", lambda: home.settings_file().parent / "unshared")
    writer.has_written(SECRET)
    run("model", "export", "--workspace", writer.root, "-o", writer.root / "own.arpa")
    writer.has_written("base = 'own.arpa'", "foreword.toml")
    run("index", writer.root), run("reset", writer.root)
    assert b"zephyrine" in kept_bytes()
    run("reset", "--all", "--yes")
    assert b"zephyrine" not in kept_bytes()


@pytest.mark.parametrize("command", ["ban", "forget"])
def test_an_editor_bans_or_forgets_and_undoes_it(editor, command):
    assert "error" not in editor.command(command, "Quibblewick")
    assert "Quibblewick" not in editor.offers("We said hello to Quib|")
    if command == "forget":
        assert b"quibblewick" not in kept_bytes()
    editor.command("unban", "Quibblewick")
    eventually(lambda: "Quibblewick" in editor.offers("We said hello to Quib|"))


def test_a_running_server_hears_of_the_command_line(editor, run):
    run("forget", "Quibblewick")
    eventually(lambda: "Quibblewick" not in editor.offers("We said hello to Quib|"))


@pytest.mark.skipif(os.name == "nt", reason="Needs POSIX permissions.")
@on_posix
def test_all_is_private_and_nothing_is_written_into_the_workspace(run, writer, tmp_path, monkeypatch):
    monkeypatch.setenv("FOREWORD_HOME", str(home := tmp_path / "new" / "home"))
    note = writer.has_written(SECRET)
    writer.has_written('base = "none"', "foreword.toml")
    for command in ("index", writer.root), ("learn", note), ("ban", "synergy"):
        assert run(*command).exit_code == 0
    assert {stat.S_IMODE(path.stat().st_mode) for path in (home, *home.rglob("*.sqlite"))} == {0o700, 0o600}
    assert {stat.S_IMODE(path.stat().st_mode) for path in home.rglob("*") if path.is_dir()} == {0o700}
    assert {path.name for path in writer.root.iterdir()} == {note.name, "foreword.toml"}


def test_a_server_opens_no_socket_runs_no_other_program_and_logs_no_prose(converted_base, tmp_path):
    (tmp_path / "a.md").write_text(SECRET)
    (tmp_path / "foreword.toml").write_text('base = "../outside.arpa"\ncommand = "touch ran"')
    editor = Editor([sys.executable, "-c", WATCHED_SERVER])
    editor.initialize(tmp_path, textDocument={"diagnostic": {}}).wait_until_learnt()
    assert "must lie inside" in editor.warning_about("base")
    assert "Zephyrine" in editor.offers("We did not recieve it from Zeph|")
    assert editor.flagged("untitled:draft") == ["recieve"]
    editor.notify(
        "textDocument/didChange", textDocument={"uri": "untitled:draft"}, contentChanges="Zephyrine"
    )
    editor.command("forget", "garden")
    editor.leave()  # It fails on anything that the server printed.
    assert "ephyrine" not in str(editor.notifications)


def test_a_home_folder_is_not_crawled(tmp_path):
    (tmp_path / "diary.md").write_text(SECRET)
    environment = os.environ | {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    command = [sys.executable, "-m", "foreword", "index", tmp_path]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 2 and "Open a folder inside it" in result.stderr
    assert b"ephyrine" not in kept_bytes()


@linux
def test_an_idle_server_comes_to_rest(editor):
    def ticks():
        return sum(map(int, Path(f"/proc/{editor.process.pid}/stat").read_text().split()[13:15]))

    def rests():
        before = ticks()
        time.sleep(1)
        return ticks() == before

    assert editor.offers("We said |")
    eventually(rests)


@pytest.mark.parametrize(
    ("word", "name", "trace"),
    [
        ("O'Brienna", "O'Brienna.md", b"brienna"),
        ("O'Brienna", "to 'O’Brienna’s' aunt.md", b"brienna"),
        ("agent007x", "agent007x.md", b"agent007"),
        ("agent007x", "2020agent007x2_notes.md", b"agent007"),
        ("Zephyrine", "Zephyrine2020/d'Zephyrine.md", b"ephyrine"),
        ("col·lecció", "col·lecció.md", b"lecci"),
    ],
)
def test_a_forgotten_word_leaves_the_names_of_files(run, writer, word, name, trace):
    writer.has_written("Fine weather.", name)
    run("index", writer.root), run("learn", writer.root)
    assert trace in kept_bytes()
    assert run("forget", word).exit_code == 0
    assert trace not in kept_bytes()
    assert writer.words == {"fine", "weather"} and trace not in kept_bytes()


@pytest.mark.parametrize("name", ["Zorblat", "O'Brienna"])
def test_a_name_and_its_possessive_are_forgotten_and_freed_together(run, writer, name):
    writer.has_written(f"{name} came. {name}'s hat.")
    for forgotten, freed in (f"{name}’s", name), (name, f"{name}'s"):
        run("forget", forgotten)
        assert writer.words == {"came", "hat"}
        assert run("unban", freed).stdout == f"{freed}: back to normal.\n"
        assert writer.words == {"came", "hat", name.lower(), f"{name.lower()}'s"}
        assert run("unban", freed).stdout == f"{freed}: was not banned or forgotten.\n"


def test_a_contraction_is_no_possessive(run, writer):
    writer.has_written("It's late. Let it be.")
    run("forget", "it's"), run("unban", "it")
    assert writer.words == {"late", "let", "it", "be"}


def test_unban_brings_back_what_was_forgotten_a_moment_ago(writer, run):
    writer.has_written("We said hello to Quibblewick.")
    writer.refresh()
    run("forget", "Quibblewick"), run("unban", "Quibblewick")
    assert "quibblewick" in writer.words


def test_a_file_that_is_stored_while_a_word_is_being_forgotten_is_read_again(writer, run, monkeypatch):
    from foreword.index.files import read_entry, stamp_of
    from lmcore.counts.sqlite.batch import Batch
    from lmcore.counts.sqlite.store import CountStore

    def restamp_late(store, *arguments):
        store.update(Batch({path.name: read_entry(path, stamp_of(path.stat()))}), "")
        restamp(store, *arguments)

    writer.has_written("One river.")
    writer.refresh()
    path, restamp = writer.has_written("We said hello to Quibblewick."), CountStore.restamp
    monkeypatch.setattr(CountStore, "restamp", restamp_late)
    run("forget", "Quibblewick")
    assert "quibblewick" not in writer.words and "hello" in writer.words
