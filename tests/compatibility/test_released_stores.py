"""The stores and decisions that release 70c2e0e wrote still open whole.

That release's own commands made the `.sqlite.gz` files in `70c2e0e/`, from invented sentences: `index` on the
`notes` of `stores.json`, before and after an edit; `learn` on two letters; `ban ballast`; `forget Thrumbold`;
and, in an editor, dismissing the hint on "the the" and accepting "captian". The letters' folder was then renamed
to `/unplugged/letters` in SQL. The other values in `stores.json` are that release's answers.

These files are frozen. A new format needs a migration, and a new folder beside this one.
"""

import gzip
import hashlib
import json
import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from compatibility.describing import RELEASED, lacking, recorded

EXPECTED = recorded("stores.json")
DUMPS = Path(__file__).with_name("format_1")


@pytest.fixture
def ask(run):
    def answer(*arguments):
        result = run(*arguments, "--json")
        assert result.exit_code == 0, result.output
        # Only the absent source and the binary file deserve a warning. A damaged store would get one too.
        assert [
            line for line in result.stderr.splitlines() if not re.search("/unplugged/|broken.md", line)
        ] == []
        return json.loads(result.stdout)

    return answer


@pytest.fixture
def places(ask, tmp_path, foreword_home):
    """Where each store belongs. `tmp_path` is the workspace."""
    workspace = Path(ask("status", tmp_path)["stored"])
    workspace.parent.mkdir(exist_ok=True)
    return {"workspace": workspace} | {
        name: foreword_home / f"{name}.sqlite" for name in ("personal", "decisions")
    }


@pytest.fixture
def stores(places):
    for name, path in places.items():
        path.write_bytes(gzip.decompress((RELEASED / f"{name}.sqlite.gz").read_bytes()))


@pytest.fixture
def notes(stores, tmp_path):
    """The workspace with its files, without which most commands would unlearn them."""
    for name, text in EXPECTED["notes"].items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    return tmp_path


def flagged(run, folder, text):
    result = run("check", "--workspace", folder, "--format", "json", "-", stdin=text)
    return [hint["text"] for hint in json.loads(result.stdout)]


def test_the_stores_alone_say_what_was_learnt(ask, stores, tmp_path):
    assert lacking(EXPECTED["status"], ask("status", tmp_path)) == []


def test_a_workspace_is_looked_for_where_the_release_kept_it(ask, tmp_path, foreword_home):
    name = hashlib.sha256(os.fsencode(os.path.normcase(tmp_path))).hexdigest()[:20]
    assert Path(ask("status", tmp_path)["stored"]) == foreword_home / "workspaces" / f"{name}.sqlite"


def test_every_ngram_keeps_its_count(run, notes, foreword_home):
    export = foreword_home / "export.sqlite"
    assert run("model", "export", "--workspace", notes, "--personal", "-o", export).exit_code == 0
    with closing(sqlite3.connect(export)) as db:
        rows = [row for order in (1, 2, 3, 4) for row in db.execute(f"SELECT * FROM ngrams_{order}")]
    assert {" ".join(row[:-1]): row[-1] for row in rows} == EXPECTED["ngrams"]


def test_stored_words_are_offered_in_their_own_case(ask, notes):
    for text, first in EXPECTED["first suggestions"].items():
        assert ask("suggest", "--workspace", notes, text)[0]["text"].split()[0] == first.split()[0]


def test_stored_phrases_are_traced_to_their_files(ask, notes):
    for text, uses in EXPECTED["uses"].items():
        assert lacking(uses, ask("why", "--workspace", notes, text)[0]["files"]) == []


def test_the_old_store_predicts_as_a_new_one_of_the_same_files_does(run, ask, notes):
    def chances():
        return {
            word["text"]: word["probability"] for word in ask("why", "--workspace", notes, "We carry tarred")
        }

    old = chances()
    assert run("reset", notes).exit_code == 0
    assert "tarred" in old and old == pytest.approx(chances())


@pytest.mark.parametrize(("word", "veto"), [("ballast", "banned"), ("Thrumbold", "forgotten")])
def test_a_word_that_was_ruled_out_stays_so(run, ask, notes, word, veto):
    def offers():
        return [offer["text"] for offer in ask("suggest", "--workspace", notes, f"We paid {word[:-1]}")]

    assert ask("why", "--workspace", notes, f"We paid {word}")[0]["veto"] == veto
    assert word not in offers()
    run("unban", word)
    assert word in offers()


def test_dismissed_hints_and_accepted_words_stay_quiet(run, notes):
    assert flagged(run, notes, EXPECTED["doubtful"]) == EXPECTED["hints left"]
    run("reset", "--all", "--yes")
    assert flagged(run, notes, EXPECTED["doubtful"]) == ["the the", "captian", *EXPECTED["hints left"]]


def test_the_dumps_of_format_1_work_through_the_commands(run, ask, places, tmp_path):
    for name, path in places.items():
        path.unlink(missing_ok=True)
        with closing(sqlite3.connect(path)) as db:
            db.executescript((DUMPS / f"{name}.sql").read_text("utf-8"))
    expected = {"files": 2, "words": 17, "banned": ["synergy"], "forgotten": 1}
    assert lacking(expected, ask("status", tmp_path)) == []
    assert ask("suggest", "--workspace", tmp_path, "They said hello to Quibb")[0]["text"] == "Quibblewick"
    (use,) = ask("why", "--workspace", tmp_path, "We said hello to Quibblewick")[0]["files"]
    assert (use["file"], use["count"]) == ("/unplugged/diary/june.md", 3)
    assert flagged(run, tmp_path, "We saw the quillery. I did not recieve it.") == ["recieve"]
