"""Real processes, shared, killed and starved. `pytest --kills 200 -k killed` is the long trial."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from foreword.config import home
from foreword.user.decisions import Decisions
from support.client import Editor, eventually
from support.needs import need
from support.prose import invent
from support.stored import assert_equals_a_fresh_build, kept_bytes

FOREWORD = [sys.executable, "-m", "foreword"]
pytestmark = pytest.mark.usefixtures("converted_base")


@pytest.fixture
def notes(tmp_path):
    (root := tmp_path / "notes").mkdir()
    for number in range(20):
        (root / f"{number}.md").write_text(invent(random.Random(number), 200))
    (root / "name.md").write_text("We said hello to Quibblewick.\n\n" * 5)
    return root


def change(root, rng, files=1):
    for _ in range(files):
        path = root / f"{rng.randrange(30)}.md"
        if rng.random() < 0.2:
            path.unlink(missing_ok=True)
        else:
            path.write_text((path.read_text() if path.exists() and files == 1 else "") + invent(rng, 300))
    return path


def save(editor, path):
    editor.notify("textDocument/didSave", textDocument={"uri": path.as_uri()})


def made_up_word(rng):
    return "".join(rng.choices("bcdfg", k=12))


def test_two_servers_and_the_command_line_share_a_workspace(notes):
    rng, editors = random.Random(1), [Editor().initialize(notes) for _ in range(2)]
    commands = [["index", notes], ["forget", "lantern"], ["reset", notes], ["learn", notes], ["index", notes]]
    with ThreadPoolExecutor(1) as pool:
        results = [pool.submit(subprocess.run, [*FOREWORD, *c], capture_output=True) for c in commands]
        while not results[-1].done():
            save(editor := rng.choice(editors), change(notes, rng))
            assert editor.offers("The |")
            time.sleep(0.05)
    (notes / "last.md").write_text("Hello to Zephyrine. " * 4)
    for editor in editors:
        eventually(lambda editor=editor: "Zephyrine" in editor.offers("Hello to Zeph|"))
    for editor in editors:  # A saved file shows early. Hints wait until the server has caught up with all.
        editor.diagnostics("untitled:draft")
    for editor in editors:
        editor.leave()
        assert editor.heard("window/showMessage") == []
    assert [(done.result().returncode, done.result().stderr) for done in results] == [(0, b"")] * len(
        commands
    )
    assert_equals_a_fresh_build(notes)


@pytest.mark.timeout(1800)
def test_a_process_killed_at_any_moment_loses_nothing(notes, run, request, foreword_home):
    rng, decided, killed, dismissed = random.Random(7), set(), 0, 0
    run("index", notes), run("ban", "synergy")

    def is_writing():
        return any(foreword_home.glob("workspaces/*-journal")) or any(foreword_home.glob("*-journal"))

    while killed < request.config.getoption("--kills"):
        kind, editor, word = rng.choice(["index", "merge", "save", "forget"]), None, made_up_word(rng)
        if kind == "save":
            editor = Editor().initialize(notes)
            assert "error" not in editor.command("ban", word)
            assert "error" not in editor.command("dismiss", "untitled:a", "spelling", word)
            dismissed += 1
            decided.add(word)
            (path := notes / "saved.md").write_text(invent(rng, 50))
            save(editor, path)
        elif kind != "forget":
            change(notes, rng, 25 if kind == "merge" else 3)
        arguments = ["forget", word] if kind == "forget" else ["index", notes]
        process = editor.process if editor else subprocess.Popen([*FOREWORD, *arguments])
        deadline = time.monotonic() + 5
        while process.poll() is None and not is_writing() and time.monotonic() < deadline:
            pass
        time.sleep(rng.random() ** 3 * 0.1)
        process.kill()
        killed += process.wait() != 0
        if editor:
            editor.leave()
        elif kind == "forget" and not process.returncode:
            decided.add(word)
        result = run("index", notes)
        assert (result.exit_code, result.stderr) == (0, "")
        assert_equals_a_fresh_build(notes)
        assert all(map(Decisions().read().vetoes.rules_out, {"synergy", *decided}))
        assert len(Decisions().read().dismissed) == dismissed


@pytest.mark.skipif(sys.platform != "linux", reason="Limits another process's files.")
@pytest.mark.parametrize("trouble", ["full from the start", "full later", "no home"])
def test_with_nowhere_to_write_it_suggests_from_memory_and_says_why_once(notes, monkeypatch, run, trouble):
    import resource

    run("ban", "synergy")
    if trouble == "no home":
        monkeypatch.setenv("FOREWORD_HOME", str(notes / "name.md" / "home"))
    editor = Editor()
    if trouble == "full later":
        editor.initialize(notes).wait_until_learnt()
    if trouble != "no home":
        resource.prlimit(editor.process.pid, resource.RLIMIT_FSIZE, (2000, 2000))
    if trouble != "full later":
        editor.initialize(notes)
    for name in "Zephyrine", "Zanzibarian":
        (notes / f"{name}.md").write_text(f"Hello to {name}. " * 4)
        eventually(lambda name=name: name in editor.offers("Hello to Z|"))
    assert "Quibblewick" in editor.offers("Hello to Quib|")
    assert "cannot be used" in editor.command("ban", "lantern")["error"]["message"]
    editor.leave()
    assert ["kept in memory" in said["message"] for said in editor.heard("window/showMessage")] == [True]
    assert trouble == "no home" or Decisions().read().vetoes.banned == {"synergy"}


def damage(path, rng, how):
    data = bytearray(path.read_bytes())
    if how == "cut":
        del data[rng.randrange(1, len(data) - 4096) :]
    else:
        at = 0 if how == "header" else rng.randrange(len(data) - 4096)
        data[at : at + 4096] = rng.randbytes(4096)
    path.write_bytes(data)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("how", ["cut", "header", "page"])
def test_damaged_counts_are_built_again_and_decisions_stay(notes, run, how, seed):
    run("index", notes), run("forget", "Quibblewick"), run("index", notes)
    damage(home.model_file(notes), random.Random(seed), how)
    (notes / "0.md").unlink()
    assert run("index", notes).exit_code == 0
    assert_equals_a_fresh_build(notes)
    assert b"quibblewick" not in kept_bytes()


@pytest.mark.parametrize("how", ["cut", "header", "page"])
def test_damaged_decisions_are_set_aside_with_a_message(notes, run, foreword_home, how):
    run("ban", "synergy")
    damage(home.decisions_file(), random.Random(1), how)
    damaged = home.decisions_file().read_bytes()
    result = run("index", notes)
    [aside] = foreword_home.glob("decisions.sqlite.damaged-*")
    assert result.exit_code == 0 and str(aside) in result.stderr and aside.read_bytes() == damaged


def test_decisions_from_a_newer_release_are_refused_untouched(run):
    run("ban", "synergy")
    with closing(sqlite3.connect(home.decisions_file())) as db:
        db.execute("PRAGMA user_version = 999")
    before = kept_bytes()
    for command in ("ban", "lantern"), ("reset", "--all", "--yes"):
        result = run(*command)
        assert result.exit_code == 2 and "newer Foreword" in result.stderr
    assert kept_bytes() == before


def test_reset_erases_the_models_beside_decisions_from_a_newer_release(run, notes):
    run("index", notes), run("learn", notes)
    with closing(sqlite3.connect(home.decisions_file())) as db:
        db.execute("PRAGMA user_version = 999")
    before = home.decisions_file().read_bytes()
    result = run("reset", notes)
    assert result.exit_code == 0 and "may still hold" in result.stderr
    result = run("reset", "--all", "--yes")
    assert result.exit_code == 2 and "models are erased, but not your decisions" in result.stderr
    assert b"quibblewick" not in kept_bytes() and home.decisions_file().read_bytes() == before


def test_a_branch_switch_of_a_thousand_files_while_typing(unready, tmp_path):
    def git(*arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        subprocess.run(["git", *identity, *arguments], cwd=tmp_path, check=True, capture_output=True)

    need(shutil.which("git"), "Needs Git.")
    git("init")
    for seed, name in enumerate(["Quibblewick", "Zephyrine"]):
        git("switch", "--orphan", name)
        rng = random.Random(seed)
        for number in range(1000):
            (path := tmp_path / f"{number % 9 + seed}" / f"{number}.md").parent.mkdir(exist_ok=True)
            path.write_text(f"Hello to {name}. {invent(rng, 5)}")
        git("add", "."), git("commit", "-m", name)
    unready.initialize(tmp_path).wait_until_learnt()
    with ThreadPoolExecutor(1) as pool:
        switched = pool.submit(git, "switch", "Quibblewick")

        def has_caught_up():
            offers = unready.offers("Hello to |")
            assert offers
            return switched.done() and offers[0] == "Quibblewick" and "Zephyrine" not in offers

        eventually(has_caught_up)
    eventually(lambda: len(stored_names(tmp_path)) == 1000)
    assert_equals_a_fresh_build(tmp_path)


def stored_names(root):
    with closing(sqlite3.connect(home.model_file(root), timeout=30)) as db:
        return db.execute("SELECT name FROM files").fetchall()


def test_a_workspace_that_is_moved_under_a_running_server(unready, notes):
    unready.initialize(notes).wait_until_learnt()
    moved = Path(shutil.move(notes, notes.with_name("moved")))
    assert unready.offers("We said |")
    event = {"removed": [{"uri": notes.as_uri(), "name": ""}], "added": [{"uri": moved.as_uri(), "name": ""}]}
    unready.notify("workspace/didChangeWorkspaceFolders", event=event)
    eventually(lambda: "Quibblewick" in unready.offers("Hello to Quib|"))
    assert_equals_a_fresh_build(moved)


@pytest.mark.skipif(os.name == "nt", reason="Needs links and named pipes.")
def test_loops_links_and_pipes_neither_hang_nor_lead_outside(notes, tmp_path):
    (tmp_path / "outside.md").write_text("Zephyrine")
    (tmp_path / "outside.toml").write_text("Zephyrine = 1")
    for name, target in {"loop": notes, "self.md": "self.md", "up": "..", "out.md": "../outside.md"}.items():
        (notes / name).symlink_to(target)
    (notes / "foreword.toml").symlink_to("../outside.toml")
    (notes / "inner").mkdir()
    for name in "pipe.md", "inner/.gitignore", "inner/.ignore":
        os.mkfifo(notes / name)
    for command in "learn", "index":
        result = subprocess.run([*FOREWORD, command, notes], capture_output=True, timeout=30)
        assert b"ephyrine" not in kept_bytes() + result.stderr
        assert b"quibblewick" not in kept_bytes() and b"links to a file outside" in result.stderr
    (notes / "foreword.toml").unlink()
    for command in "learn", "index":
        subprocess.run([*FOREWORD, command, notes], capture_output=True, timeout=30, check=True)
        assert b"quibblewick" in kept_bytes() and b"ephyrine" not in kept_bytes()


def test_a_locked_store_is_named_and_waited_for(unready, notes, run):
    run("index", notes)
    with closing(sqlite3.connect(home.model_file(notes), isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        editor = unready.initialize(notes)
        assert str(notes) in editor.warning_about("has locked the model")
    eventually(lambda: "Quibblewick" in editor.offers("Hello to Quib|"))
