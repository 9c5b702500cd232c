import os
import random
import sqlite3
import threading
from contextlib import closing

import pytest

from foreword.index import files, folder
from foreword.index.files import list_prose
from foreword.index.watcher import Watcher
from lmcore.counts.sqlite.blobs import from_ids
from support.needs import on_posix
from support.prose import invent
from support.writer import Writer


def stored_bytes(writer):
    return b"".join(path.read_bytes() for path in writer.workspace.folder.path.parent.iterdir())


def test_ignore_files_work_as_in_git(writer):
    writer.has_written("\ufeff*.txt\r\n/top.md\r\nbad\\\r\nnotes/\r\n", "../.gitignore")
    (writer.root.parent / ".git").mkdir()
    writer.has_written("*.rst\n/here.md\n", ".gitignore")
    writer.has_written("!kept.rst\n", "deep/.gitignore")
    for name in "top.md", "here.md", "a.rst", "deep/here.md", "deep/kept.rst", "deep/b.rst":
        writer.has_written("Hello.", name)
    assert set(list_prose(writer.root).files) == {"top.md", "deep/here.md", "deep/kept.rst"}


def test_ignored_hidden_and_vendored_files_are_not_learnt(writer):
    writer.has_written("drafts/\n", ".gitignore")
    writer.has_written('exclude = ["old-*.md"]', "foreword.toml")
    for name in "drafts/a.md", ".secret.md", ".notes/a.md", "node_modules/x/README.md", "old-1.md", "a.py":
        writer.has_written("Unwanted", name)
    writer.has_written("Wanted", "deep/er/NOTE.MD")
    assert writer.words == {"wanted"}


@on_posix
def test_links_and_pipes_are_not_followed(writer, tmp_path):
    (tmp_path / "outside.md").write_text("Outside")
    (writer.root / "link.md").symlink_to(tmp_path / "outside.md")
    (writer.root / "up").symlink_to(tmp_path)
    os.mkfifo(writer.root / "pipe.md")
    assert writer.words == set()


def test_bad_files_are_named_with_their_cause_and_the_rest_is_learnt(writer, monkeypatch):
    monkeypatch.setattr(files, "LARGEST_FILE", 2_000_000)
    writer.has_written(b"\x89PNG\r\n\x1a\n\0\0\0" + random.Random(1).randbytes(500), "picture.md")
    writer.has_written("word " * 500_000, "huge.txt")
    writer.has_written("Fine")
    assert writer.words == {"fine"}
    assert writer.warnings == [
        f"Skipped {writer.root / 'huge.txt'}: it is larger than 2 MB.",
        f"Skipped {writer.root / 'picture.md'}: it is binary, not text.",
    ]


@pytest.mark.parametrize(
    ("error", "causes"),
    [(FileNotFoundError(2, "gone"), []), (PermissionError(13, "denied"), ["it cannot be read (denied)."])],
)
def test_a_file_that_vanishes_or_cannot_be_read_is_skipped(writer, monkeypatch, error, causes):
    read = files.Path.read_bytes

    def failing(path):
        if path.name == "bad.md":
            raise error
        return read(path)

    monkeypatch.setattr(files.Path, "read_bytes", failing)
    writer.has_written("Lost", "bad.md")
    writer.has_written("Fine")
    assert writer.words == {"fine"}
    assert [warning.partition("bad.md: ")[2] for warning in writer.warnings] == causes


def test_only_what_changed_is_read_again(writer, monkeypatch):
    paths = [writer.has_written(word) for word in ("One", "Two", "Three")]
    assert len(writer.words) == 3
    read = []
    monkeypatch.setattr(
        folder, "read_entry", lambda path, *rest: read.append(path) or files.read_entry(path, *rest)
    )
    paths[1].write_text("Second")
    assert Writer(writer.root).words == {"one", "second", "three"}
    assert read == [paths[1]]


@pytest.mark.parametrize("how", ["delete", "exclude", "rewrite"])
def test_words_that_only_one_file_held_leave_the_disk(writer, how):
    writer.has_written(invent(random.Random(1), 200))
    diary = writer.has_written("I still think of Zephyrine.", "diary.md")
    assert "zephyrine" in writer.words and b"ephyrine" in stored_bytes(writer)
    if how == "delete":
        diary.unlink()
    elif how == "exclude":
        writer.has_written("diary.md", ".gitignore")
    else:
        diary.write_text("I think of nobody.")
    assert "zephyrine" not in writer.words
    assert b"ephyrine" not in stored_bytes(writer)


def test_a_deleted_file_leaves_the_disk_though_another_comes_at_the_same_time(writer):
    writer.has_written("The mill is by the river, and the boat is not.")
    path = writer.has_written("The boat is by the mill and not by the river.")
    ids = writer.models.written.vocabulary.encode(["the", "boat", "is", "by", "the", "mill"])
    assert from_ids(ids) in stored_bytes(writer)
    path.unlink()
    writer.has_written("Two swans.")
    assert "swans" in writer.words
    assert from_ids(ids) not in stored_bytes(writer)


def test_a_damaged_model_is_built_again(writer):
    writer.has_written("Fine")
    assert writer.words
    writer.workspace.close()
    writer.workspace.folder.path.write_bytes(b"not a database" * 100)
    again = Writer(writer.root)
    assert again.words == {"fine"}
    assert "damaged" in again.warnings[0]


def test_a_model_from_a_newer_release_is_left_untouched(writer):
    writer.has_written("Fine")
    assert writer.words
    with closing(sqlite3.connect(writer.workspace.folder.path)) as db:
        db.execute("PRAGMA user_version = 999")
    before, again = stored_bytes(writer), Writer(writer.root)
    assert again.words == {"fine"}
    assert "newer Foreword" in again.warnings[0]
    assert stored_bytes(writer) == before


@pytest.mark.parametrize("seed", range(3))
def test_any_changes_on_disk_give_the_suggestions_of_a_fresh_build(writer, tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    for _ in range(25):
        paths = sorted(writer.root.iterdir())
        action = (
            rng.choice(["create", "create", "create", "append", "rename", "delete"]) if paths else "create"
        )
        if action == "create":
            writer.has_written(invent(rng, rng.randrange(200)))
        elif action == "append":
            path = rng.choice(paths)
            path.write_text(path.read_text() + " " + invent(rng, 3))
        elif action == "rename":
            rng.choice(paths).rename(writer.root / f"moved-{rng.random()}.md")
        else:
            rng.choice(paths).unlink()
        writer.workspace.refresh()
    monkeypatch.setenv("FOREWORD_HOME", str(tmp_path / "another home"))
    (tmp_path / "another home").mkdir()
    (tmp_path / "another home" / "cache").symlink_to(writer.workspace.folder.path.parent.parent / "cache")
    fresh = Writer(writer.root)
    assert fresh.models.shares and writer.models.shares == pytest.approx(fresh.models.shares)
    for typed in "|", "The |", "The river needs a |", "The m|", "A b|":
        assert writer.offers(typed) == fresh.offers(typed)


def test_a_folder_that_is_away_just_as_the_watch_begins_makes_it_stale(tmp_path):
    heard = threading.Event()
    (tmp_path / "whole").mkdir()
    watcher = Watcher({tmp_path / "whole", tmp_path / "part"}, lambda paths: heard.set(), pytest.fail)
    assert heard.wait(30)
    watcher.stop()
    assert watcher.is_stale
