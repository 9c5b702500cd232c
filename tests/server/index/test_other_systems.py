"""What Windows, macOS and WSL need. Where it can be, it is tried on any system."""

import os
import queue
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from foreword.config import home
from foreword.index import watcher
from foreword.user.decisions import Decisions
from lmcore.storage.atomic import delete
from lmcore.storage.container import read_container, write_container


@pytest.mark.skipif("WINEPREFIX" in os.environ, reason="Wine tells of no change in a subfolder.")
def test_one_watch_of_a_tree_tells_only_of_the_folders_wanted(tmp_path, monkeypatch):
    watched, watch, heard = [], watcher.watchfiles.watch, queue.Queue()
    monkeypatch.setattr(watcher, "_WATCHES_TREES", True)
    monkeypatch.setattr(watcher.watchfiles, "watch", lambda *a, **k: watched.append(a) or watch(*a, **k))
    real = tmp_path
    for name in "notes", "node_modules":
        (real / name).mkdir()
    if os.name != "nt":
        (tmp_path := real.with_name(f"{real.name}-link")).symlink_to(real)
    folders = {tmp_path, tmp_path / "notes"}
    watching = watcher.Watcher(folders, heard.put, pytest.fail)
    try:
        paths = heard.get(timeout=30)
        for name in "node_modules", "notes":
            (tmp_path / name / "a.md").write_text("One.")
        while tmp_path / "notes/a.md" not in paths:
            paths |= heard.get(timeout=30)
    finally:
        watching.stop()
    assert watched == [(real.resolve(),)] and tmp_path / "node_modules/a.md" not in paths


def test_under_wsl_only_the_drives_of_windows_are_polled(monkeypatch):
    monkeypatch.delenv("WATCHFILES_FORCE_POLLING", raising=False)
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr("platform.release", lambda: "5.15.0-microsoft-standard-WSL2")
    assert [watcher._needs_polling({Path(name)}) for name in ("/home/a", "/mnt/c/a", "/mnt/data")] == [
        False,
        True,
        False,
    ]


@pytest.mark.skipif(os.name == "nt", reason="Windows folds the case of paths by itself.")
def test_two_spellings_of_a_folder_share_a_store(tmp_path, monkeypatch):
    (real := tmp_path / "Café").mkdir()
    other = tmp_path / "cafe\u0301"
    if not other.exists():  # Here a link that is not listed stands for a disk that ignores the difference.
        assert home.model_file(other) != home.model_file(real)
        other.symlink_to(real)
        listdir = os.listdir
        monkeypatch.setattr(
            os, "listdir", lambda path: [name for name in listdir(path) if name != other.name]
        )
    assert home.model_file(other) == home.model_file(real)


def test_a_mapped_file_is_replaced_and_deleted(tmp_path):
    write_container(path := tmp_path / "a.model", {}, {"a": np.arange(3)})
    first = read_container(path)[1]["a"]
    write_container(path, {}, {"a": np.arange(5)})
    second = read_container(path)[1]["a"]
    delete(path)
    assert (len(first), len(second), path.exists()) == (3, 5, False)
    del first, second
    delete(path)
    assert list(tmp_path.iterdir()) == []


def test_decisions_need_no_hard_links(monkeypatch):
    monkeypatch.delattr(os, "link")
    Decisions().ban(["synergy"])
    assert Decisions().read().vetoes.banned == {"synergy"}


def test_the_protocol_outlives_the_closing_of_standard_input():
    script = """
import os, foreword.lsp.server, foreword.lsp.start
foreword.lsp.server.serve = lambda incoming, out: (os.close(0), out.write(incoming.read()), out.flush())
foreword.lsp.start.start()
"""
    assert subprocess.run([sys.executable, "-c", script], input=b"key", capture_output=True).stdout == b"key"


@pytest.mark.skipif(os.name != "nt", reason="Only Windows has junctions.")
def test_a_junction_is_not_followed(writer, tmp_path):
    import _winapi

    (outside := tmp_path / "outside").mkdir()
    (outside / "a.md").write_text("Secret.")
    writer.has_written("One.")
    try:
        _winapi.CreateJunction(str(outside), str(writer.root / "link"))
    except OSError:
        pytest.skip("This file system has no junctions.")
    assert writer.words == {"one"}
