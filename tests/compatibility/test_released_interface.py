"""All that release 70c2e0e offered to scripts, editors and programs still works. Additions are welcome.

`70c2e0e/interface.json` is frozen. It was recorded from that release, with the functions in `describing.py`: its
help pages, settings, answer to `initialize` and `lmcore.__all__`, and what it made of invented examples.
"""

import json
import re
import shlex
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest

import lmcore
from compatibility.describing import flags_in, keys_in, lacking, parameters_of, recorded
from support.client import SERVE, Editor, eventually
from support.needs import need

OLD = recorded("interface.json")
DRAFT = "untitled:draft"


@pytest.mark.parametrize("command", OLD["commands"])
def test_a_command_keeps_its_flags(run, command):
    result = run(*command.split()[1:], "--help")
    assert result.exit_code == 0
    assert lacking(OLD["commands"][command], flags_in(result.stdout)) == []


@pytest.mark.parametrize("group", OLD["examples"])
def test_command_lines_still_run_and_keep_their_json_keys(run, group, tmp_path, monkeypatch):
    """These use every flag but `--commits` and `--stdio`, which follow, and `neural install --yes`."""
    if module := {"plots": "matplotlib", "networks": "torch"}.get(group):
        need(find_spec(module), "Needs the extras: pip install '.[plot,train]'")
    for name, text in OLD["example files"].items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.chdir(tmp_path)
    for example in OLD["examples"][group]:
        line = example["line"]
        result = run(*shlex.split(line), stdin=OLD["example files"]["slip.md"])
        assert not isinstance(result.exception, Exception), line
        assert result.exit_code == example.get("exit", 0), (line, result.output)
        if written := re.search(r" (?:-o|--output|--plot) (\S+)", line):
            assert Path(written[1]).stat().st_size, line
        if "keys" in example:
            printed = json.loads(result.stdout)
            assert set(example["keys"]) <= keys_in(printed), line
            assert all(key in printed for key in example.get("top level", ())), line


def test_commit_messages_are_still_learnt(run, tmp_path):
    need(shutil.which("git"), "Needs Git.")
    git = ["git", "-C", tmp_path, "-c", "user.name=Maud", "-c", "user.email=me@example.org"]
    subprocess.run([*git, "init", "--quiet"], check=True)
    subprocess.run(
        [*git, "commit", "--quiet", "--no-gpg-sign", "--allow-empty", "-m", "Mend the sail"], check=True
    )
    (source,) = json.loads(run("learn", tmp_path, "--commits", "--me", "me@example.org", "--json").stdout)
    assert (source["commits"], source["texts"]) == (True, 1)


@pytest.mark.parametrize("key", OLD["settings"])
def test_a_setting_takes_the_same_values(run, key, tmp_path):
    def status_with(value):
        (tmp_path / "foreword.toml").write_text(f"{key} = {json.dumps(value)}")
        return run("status", tmp_path)

    for value in OLD["settings"][key]["valid"]:
        result = status_with(value)
        assert (result.exit_code, result.stderr) == (0, "")
    assert status_with(0.5).exit_code == 2  # So the file is read.


def test_the_settings_keep_their_defaults():
    """The reference is generated from the settings, and `test_reference.py` keeps it current."""
    reference = (Path(__file__).parents[2] / "docs" / "reference.md").read_text("utf-8")
    defaults = dict(re.findall(r"^\| `([\w.]+)` \| `(.*?)` \|", reference, re.MULTILINE))
    assert lacking({key: json.dumps(old["default"]) for key, old in OLD["settings"].items()}, defaults) == []


def test_every_hint_code_is_still_given(run, tmp_path):
    """The highest sensitivity is used, so that refitting the weights should not lose one."""
    (notes := tmp_path / "notes").mkdir()
    (notes / "boat.md").write_text("We like the SeaWren a lot. " * 12)
    for code, sentence in OLD["hints"].items():
        (tmp_path / f"{code}.md").write_text(sentence)
    result = run(
        "check", "--workspace", notes, "--sensitivity", 5, "--format", "json", *tmp_path.glob("*.md")
    )
    found = {hint["code"] for hint in json.loads(result.stdout) if hint["code"] == Path(hint["path"]).stem}
    assert found == set(OLD["hints"])


def test_the_server_keeps_its_capabilities(converted_base, tmp_path):
    editor = Editor([*SERVE, "--stdio"])
    try:
        assert lacking(OLD["capabilities"], editor.initialize(tmp_path).capabilities) == []
    finally:
        editor.leave()


def test_every_request_for_text_is_answered(editor):
    def ask(method, character, **more):
        where = {"textDocument": {"uri": DRAFT}, "position": {"line": 0, "character": character}}
        return editor.request(f"textDocument/{method}", **where, **more)["result"]

    assert editor.offers("We said hello to Quibb|")[0] == "Quibblewick"
    assert "Quibblewick" in json.dumps(ask("inlineCompletion", 22, context={"triggerKind": 1}))
    assert ask("hover", 10)["contents"]
    editor.write(DRAFT, "I did not recieve the parcel.")
    (hint,) = editor.diagnostics(DRAFT)
    assert hint["code"] == "spelling"
    assert editor.actions(DRAFT, hint)[0]["edit"]["changes"][DRAFT][0]["newText"] == "receive"


def test_every_lsp_command_still_acts(editor, tmp_path):
    sent = set()

    def command(name, *arguments):
        sent.add(f"foreword.{name}")
        reply = editor.command(name, *arguments)
        assert "error" not in reply
        return reply["result"]

    def is_offered(word):
        return word in editor.offers(f"I lost my {word[:-1]}|")

    editor.write(DRAFT, "We mended the the sail.\n\nThe captian waved.\n")
    assert editor.flagged(DRAFT) == ["the the", "captian"]
    assert "captian" in Path(command("report", DRAFT)).read_text("utf-8")
    command("dismiss", DRAFT, "doubled", "we mended the the sail .")
    eventually(lambda: editor.flagged(DRAFT) == ["captian"])
    command("acceptWord", DRAFT, "captian")
    eventually(lambda: editor.flagged(DRAFT) == [])

    command("pause", True)
    assert not is_offered("iPhone")
    command("pause", False)
    assert is_offered("iPhone")
    command("ban", "iPhone")
    assert not is_offered("iPhone")
    assert [command("unban", "iPhone")["changed"] for _ in range(2)] == [True, False]
    assert is_offered("iPhone") and is_offered("Quibblewick")
    command("forget", "Quibblewick")
    assert not is_offered("Quibblewick")
    (tmp_path / "second.md").write_text("I lost my Marrowgate. " * 5)
    command("rebuild")
    eventually(lambda: is_offered("Marrowgate"))
    assert sent == set(OLD["capabilities"]["executeCommandProvider"]["commands"])


def assert_takes_the_same_calls(function, old):
    new = parameters_of(function)
    kept = new["positional"][: len(old["positional"])]
    # A parameter may gain a default, and a new one must have one.
    assert len(kept) == len(old["positional"])
    assert all(was in (now, now.partition("=")[0]) for was, now in zip(old["positional"], kept, strict=True))
    rest = {*new["positional"][len(kept) :], *new["other"]}
    assert set(old["other"]) <= rest
    assert all("=" in added or "*" in added for added in rest - set(old["other"]))


@pytest.mark.parametrize("name", OLD["library"])
def test_a_library_name_keeps_its_parameters_and_members(name):
    assert name in lmcore.__all__
    old, thing = OLD["library"][name], getattr(lmcore, name)
    if "parameters" in old:
        assert_takes_the_same_calls(thing, old["parameters"])
    for method, parameters in old.get("methods", {}).items():
        assert_takes_the_same_calls(getattr(thing, method), parameters)
    if "bases" in old:
        assert set(old["bases"]) <= {base.__name__ for base in thing.__mro__}
    corpus = lmcore.Corpus([["the", "heron", "waits"]] * 3)
    model = corpus.train(2)
    instances = [corpus, model, lmcore.Mixture([model, model]), lmcore.perplexity(model, [["the"]])]
    holder = next((instance for instance in instances if type(instance) is thing), thing)
    assert [attribute for attribute in old.get("attributes", ()) if not hasattr(holder, attribute)] == []


@pytest.mark.parametrize(
    ("new", "is_whole"),
    [
        ({"a": ["x", "z", "y"], "b": True, "c": 1}, True),
        ({"a": ["x", "y"]}, False),
        ({"a": ["x"], "b": True}, False),
        ({"a": ["x", "y"], "b": False}, False),
    ],
)
def test_the_comparison_allows_additions_only(new, is_whole):
    assert (lacking({"a": ["x", "y"], "b": True}, new) == []) == is_whole
