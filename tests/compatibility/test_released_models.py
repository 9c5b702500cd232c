"""The model files that release 70c2e0e wrote still load, and give the probabilities that they gave there.

`70c2e0e/models.json` has the command that made each one, and that release's answers. `train.txt` and `test.txt`
are the invented sentences among the `example files` of `interface.json`. The transformer is the `Tiny("llama")`
of `support/transformer.py`, taught that module's `TEXT`, converted by `foreword neural install`, and gzipped.

These files are frozen. A new format needs a reader for the old one, and a new folder beside this one.
"""

import gzip
import json
import math
from importlib.util import find_spec

import numpy as np
import pytest

import lmcore
from compatibility.describing import RELEASED, recorded
from support.needs import need

MODELS = recorded("models.json")
TRANSFORMER = "transformer.model"


def located(name, home):
    need(all(map(find_spec, MODELS[name]["needs"])), "Needs the extras: pip install '.[neural,train]'")
    if name != TRANSFORMER:
        return RELEASED / name
    (home / name).write_bytes(gzip.decompress((RELEASED / f"{name}.gz").read_bytes()))
    return home / name


def assert_answers_as_recorded(model, name):
    expected = MODELS[name]
    sentences = [line.split() for line in expected["sentences"]]
    # Arithmetic in 8 bits differs between processors.
    tolerance = 0.03 if name == TRANSFORMER else 1e-4
    found = lmcore.sentence_log_probabilities(model, sentences)
    if name == "stupid.model":  # That release left the factor out after an unseen history, so many times.
        found -= math.log10(0.4) * np.array([0, 5, 1, 1])
    assert found.tolist() == pytest.approx(expected["log10"], tolerance)
    chances = dict(lmcore.next_words(model, sentences[0][:2]))
    for word, chance in expected["after two tokens"].items():
        assert chances[word] == pytest.approx(chance, tolerance)
    assert model.is_normalised == bool(expected["perplexity"])
    if model.is_normalised:  # Only here does a cache carry over from one sentence to the next.
        assert lmcore.perplexity(model, sentences).perplexity == pytest.approx(
            expected["perplexity"], tolerance
        )


@pytest.mark.parametrize("name", MODELS)
def test_a_model_gives_the_same_probabilities(name, foreword_home):
    assert_answers_as_recorded(lmcore.load(located(name, foreword_home)), name)


@pytest.mark.parametrize("name", ["classes.model", "katz.arpa", "mixture.model", "lstm.model"])
def test_a_model_can_be_saved_again(name, foreword_home, tmp_path):
    lmcore.save(lmcore.load(located(name, foreword_home)), tmp_path / name)
    assert_answers_as_recorded(lmcore.load(tmp_path / name), name)


def test_a_mixture_keeps_its_parts_and_their_weights():
    mixture = lmcore.load(RELEASED / "mixture.model")
    kinds = [lmcore.BackoffModel, lmcore.BackoffModel, lmcore.RecentWords, lmcore.RepeatedPhrases]
    assert [type(model) for model in mixture.models] == kinds
    assert mixture.weights == pytest.approx(MODELS["mixture.model"]["weights"], abs=1e-6)


@pytest.mark.parametrize("name", ["kneser-ney.model", "pruned.arpa.gz", "mixture.model"])
def test_a_model_serves_as_the_base(name, run, tmp_path, foreword_home):
    (foreword_home / "foreword.toml").write_text(f"base = {json.dumps(str(RELEASED / name))}")
    result = run("suggest", "--workspace", tmp_path, "--json", "Then the heron ")
    assert json.loads(result.stdout)[0]["text"].split()[0] == "swims"


def test_an_installed_transformer_still_joins_in(run, tmp_path, foreword_home):
    def chance():
        result = run("suggest", "--workspace", tmp_path, "--json", "The keeper of the lighthouse ")
        assert result.stderr == ""
        return {offer["text"]: offer["probability"] for offer in json.loads(result.stdout)}.get("walked", 0)

    path, without = located(TRANSFORMER, foreword_home), chance()
    (foreword_home / "foreword.toml").write_text("neural.enabled = true")
    described = json.loads(run("status", tmp_path, "--json").stdout)["transformer"]
    assert described.items() >= {"name": "tiny", "enabled": True, "stored": str(path)}.items()
    assert chance() > without + 0.1
    assert run("neural", "remove").exit_code == 0 and not path.exists()
