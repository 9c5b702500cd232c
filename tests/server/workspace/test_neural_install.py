import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

REVISION = "1" * 40

pytestmark = pytest.mark.usefixtures("extras")


@pytest.fixture
def hub(taught, tmp_path):
    """A stand-in for the hub, with one repository that also holds code and a pickle."""
    files = {path.name: path.read_bytes() for path in taught.iterdir()} | {
        "model.py": b"1",
        "pytorch_model.bin": b"1",
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.heard.append(f"{self.path} {self.headers}")
            name = self.path.partition("?")[0].rpartition("/")[2]
            listing = [
                {"type": "file", "path": n, "rfilename": n, "size": len(b), "oid": REVISION}
                for n, b in files.items()
            ]
            about = {"id": "some/tiny", "sha": REVISION, "cardData": {"license": "mit"}, "siblings": listing}
            is_api = self.path.startswith("/api/")
            body = json.dumps(listing if "/tree/" in self.path else about).encode() if is_api else files[name]
            is_cut = server.cuts and name == "model.safetensors" and self.command == "GET"
            self.send_response(
                404 if "some/tiny" not in self.path or (is_cut and name in server.fetched) else 200
            )
            headers = {
                "Content-Length": len(body),
                "ETag": hashlib.sha1(body).hexdigest(),
                "X-Repo-Commit": REVISION,
            }
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            if self.command == "GET":
                server.fetched |= {name} & {*files}
                self.wfile.write(body[: 1000 if is_cut else None])

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    def install(name="some/tiny"):
        places = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path),
            "HF_TOKEN": "hf_private",
            "NO_PROXY": "*",
        }
        command = [sys.executable, "-m", "foreword", "neural", "install", name]
        return subprocess.run(
            command, env=os.environ | places, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.cuts, server.fetched, server.heard, server.install = False, set(), [], install
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_the_size_and_licence_come_first_and_only_data_is_fetched(hub, foreword_home):
    assert hub.install().stdout.startswith("some/tiny: 0 MB to download. Licence: mit.\n")
    assert hub.fetched == {"config.json", "tokenizer.json", "model.safetensors"}
    assert {path.name for path in foreword_home.iterdir()} == {"cache", "transformer.model"}


def test_nothing_of_the_users_is_sent(hub, tmp_path):
    (tmp_path / "token").write_text("hf_private")
    assert hub.install().returncode == 0
    assert hub.heard and not any("hf_private" in request or str(tmp_path) in request for request in hub.heard)
    assert all(REVISION in request for request in hub.heard[1:] if "some/tiny" in request)


@pytest.mark.parametrize("name", ["SmolLM2-135M", "gpt2"])
def test_a_model_that_we_name_is_asked_for_at_a_fixed_revision(hub, name):
    hub.install(name)
    assert re.search(
        r"/revision/[0-9a-f]{40}\b", next(request for request in hub.heard if "/models/" in request)
    )


def test_a_second_installation_is_refused_and_spoils_nothing(taught, run, foreword_home):
    from foreword.workspace.neural.install import _scratch_folder

    with _scratch_folder() as scratch:
        (scratch / "download").touch()
        assert "Another `foreword neural install` is running" in run("neural", "install", taught).stderr
        assert (scratch / "download").exists()
    assert run("neural", "install", taught).exit_code == 0


@pytest.mark.parametrize(
    "option",
    [
        {"hidden_act": "gelu_new"},
        {"sliding_window": 8},
        {"partial_rotary_factor": 0.5},
        {"rope_parameters": {"rope_type": "llama3"}},
        {"quantization_config": {"bits": 4}},
        {"architectures": ["LlamaForSequenceClassification"]},
    ],
)
def test_an_option_that_is_not_implemented_is_refused(taught, run, tmp_path, option):
    config = shutil.copytree(taught, tmp_path / "odd") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | option))
    assert "cannot be run" in run("neural", "install", config.parent).stderr


@pytest.mark.parametrize("name", ["some/tiny", "some/other"])
def test_a_cut_or_failed_download_leaves_all_as_it_was(hub, installed, name):
    before, hub.cuts = {path: path.stat().st_mtime_ns for path in installed.parent.iterdir()}, True
    result = hub.install(name)
    assert result.returncode == 2
    assert "nothing was installed" in result.stderr
    assert {path: path.stat().st_mtime_ns for path in installed.parent.iterdir()} == before


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.safetensors", "cut", "damaged"),
        ("config.json", '{"model_type": "bert"}', "cannot be run"),
        ("tokenizer.json", "{", "damaged"),
        ("tokenizer.json", '{"decoder": {"type": "ByteLevel"}}', "damaged"),
    ],
)
def test_a_bad_folder_is_refused(taught, run, tmp_path, foreword_home, name, content, message):
    (shutil.copytree(taught, tmp_path / "bad") / name).write_text(content)
    assert message in run("neural", "install", tmp_path / "bad").stderr
    assert not list(foreword_home.glob("transformer*"))


def test_a_folder_without_a_model_is_not_offered(run, tmp_path):
    result = run("neural", "install", tmp_path)
    assert "has no config.json" in result.stderr
    assert not result.stdout


def test_removing_also_deletes_what_a_killed_installation_left(installed, run):
    installed.with_suffix(".part").mkdir()
    assert "Removed" in run("neural", "remove").stdout
    assert not list(installed.parent.glob("transformer*"))


@pytest.mark.parametrize(
    ("extra", "line"), [("neural", "neural install"), ("train", "lm train - -o x --network rnn")]
)
def test_a_missing_extra_names_the_command_that_installs_it(run, monkeypatch, extra, line):
    monkeypatch.setattr("lmcore.extras.find_spec", lambda name: None)
    assert f"pip install '.[{extra}]'" in run(*line.split()).stderr


def test_the_toolkit_reads_prose_for_it_without_a_warning(installed, run, tmp_path):
    (text := tmp_path / "a.txt").write_text("The keeper walked down to the harbour.\n")
    result = run("lm", "perplexity", installed, text)
    assert (result.exit_code, result.stderr) == (0, "")
    run("lm", "train", text, "-o", tmp_path / "lower.model")
    mixed = run("lm", "mix", installed, tmp_path / "lower.model", "-o", tmp_path / "mixed.model")
    assert "--keep-case" in mixed.stderr
