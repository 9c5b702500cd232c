"""The counts are read while the server is still being imported."""

import json
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from foreword.config import home
from foreword.index.read_ahead import read_ahead
from foreword.lsp.start import root_named_in
from lmcore.counts.sqlite import store
from lmcore.counts.sqlite.batch import Batch
from support.client import PATIENCE_SECONDS, eventually


def framed(**params):
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def test_the_first_folder_is_found_in_the_first_message(tmp_path):
    first, other = tmp_path / "caf\u00e9 notes", tmp_path / "other"
    folders = [{"uri": path.as_uri()} for path in (first, other)]
    assert root_named_in(framed(rootUri=other.as_uri(), workspaceFolders=folders)) == first
    assert root_named_in(whole := framed(rootUri=first.as_uri(), workspaceFolders=None) + framed()) == first
    assert {root_named_in(whole[:end]) for end in range(len(whole))} == {None, first}


@pytest.mark.parametrize(
    "opening",
    [b"\r\n\r\n" + b"[" * 9999, b"\r\n\r\n\xff", framed(rootUri="untitled:a"), framed(rootUri=7)],
    ids=range(4),
)
def test_any_other_opening_names_no_folder(opening):
    assert root_named_in(opening) is None


@pytest.fixture
def path(writer, run):
    writer.has_written("We said hello to Quibblewick. " * 3)
    run("index", writer.root)
    return home.model_file(writer.root)


def test_what_was_read_ahead_is_not_read_again(writer, path, monkeypatch):
    threads, read = [], store.read_layer
    monkeypatch.setattr(
        store, "read_layer", lambda *given: threads.append(threading.current_thread().name) or read(*given)
    )
    read_ahead(path)
    assert writer.offers("We said hello to Q|")[0] == "Quibblewick"
    assert threads == ["read ahead"]


def test_what_another_process_erases_meanwhile_is_not_served(writer, path):
    read_ahead(path)
    eventually(lambda: "read ahead" not in [thread.name for thread in threading.enumerate()])
    with closing(store.CountStore(path)) as other:
        other.update(Batch(dict.fromkeys(other.stamps())))
    assert writer.workspace.folder.snapshot().size == 0


def test_damage_is_left_for_the_workspace_to_mend(writer, path):
    path.write_bytes(b"not a database" * 100)
    read_ahead(path)
    assert writer.offers("We said hello to Q|")[0] == "Quibblewick"
    assert len(writer.warnings) == 1 and "damaged" in writer.warnings[0]


SPY = """
import sys
from foreword.lsp import start

start.read_ahead = lambda path: print(path, "lsprotocol.types" in sys.modules, file=sys.stderr, flush=True)
start.start()
"""


def test_reading_begins_before_the_protocol_is_imported(tmp_path):
    (message := tmp_path / "message").write_bytes(framed(rootUri=tmp_path.as_uri(), capabilities={}))
    with message.open("rb") as sent:
        done = subprocess.run(
            [sys.executable, "-c", SPY], stdin=sent, capture_output=True, text=True, timeout=PATIENCE_SECONDS
        )
    assert done.stderr.splitlines() == [f"{home.model_file(tmp_path)} False", f"{home.personal_file()} False"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot ask whether a pipe is empty.")
def test_an_editor_that_is_slow_to_speak_holds_up_no_import():
    with subprocess.Popen(
        [sys.executable, "-c", SPY], stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as server:
        assert server.stderr.readline() == f"{home.personal_file()} False\n"


def test_a_warm_start_does_not_import_sqlite_utils(writer, run):
    writer.has_written("We said hello to Quibblewick.")
    run("ban", "synergy")
    program = (
        "import sys; from foreword.cli import main; main(sys.argv[1:], standalone_mode=False); "
        "print('sqlite_utils' in sys.modules)"
    )
    command = [sys.executable, "-c", program, "suggest", "--workspace", writer.root, "We said "]
    cold, warm = (
        subprocess.run(command, capture_output=True, text=True).stdout.split()[-1] for _ in range(2)
    )
    assert (cold, warm) == ("True", "False")
