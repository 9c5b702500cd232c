"""With every limit made tiny, a small text takes the way of a large one, and must give the same result."""

import errno
import gc
import gzip
import os
import random
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest

import lmcore
from lmcore import training
from lmcore.counts import counting
from lmcore.counts.trie import count_ngrams
from lmcore.estimators.methods import METHODS
from lmcore.evaluate.scoring import sentence_totals
from lmcore.formats import arpa_writer
from lmcore.storage import columns
from lmcore.text import reading
from support.prose import invent


@contextmanager
def tiny_limits(rng):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(training, "MOST_IN_MEMORY", 0)
        patch.setattr(counting, "LEAST_PART", rng.choice([1, 40, 200]))
        patch.setattr(columns, "CHUNK", rng.choice([50, 333]))
        patch.setattr(arpa_writer, "_CHUNK", rng.choice([30, 100]))
        yield


def is_scratch(path):
    """Windows shows such a file for as long as it is open."""
    return os.name == "nt" and path.name.startswith("tmp")


def written(model, folder):
    for name in "m.lm", "m.arpa":
        lmcore.save(model, folder / name)
    return {path.name: path.read_bytes() for path in folder.iterdir() if not is_scratch(path)}


@pytest.mark.parametrize("is_pruned", [False, True])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", METHODS)
def test_scratch_files_give_the_model_that_memory_does(tmp_path, name, seed, is_pruned):
    rng = random.Random(f"{name} {seed} {is_pruned}")
    text = list(lmcore.tokenize(invent(rng, rng.choice([2, 60, 120]))))
    corpus = lmcore.Corpus(text, markers=rng.random() < 0.7, min_count=rng.choice([1, 3]))
    order = rng.choice([2, 3, 5, 5, 14])
    prune = [0, *(rng.randrange(3) for _ in range(order - 2)), 1] if is_pruned else []
    expected = corpus.train(order, name, prune=prune)
    with tiny_limits(rng):
        estimate = corpus.estimate(order, name, prune=prune, scratch=tmp_path)
        found = written(estimate, tmp_path)
    assert name == "uniform" or isinstance(estimate.keys[-1], columns.Spilled)
    assert found == written(expected, tmp_path) and len(found) == 2
    assert estimate.fitted == expected.fitted
    model = estimate.model()
    assert all(
        map(np.array_equal, model.probabilities + model.weights, expected.probabilities + expected.weights)
    )


@pytest.mark.parametrize("seed", range(10))
def test_counting_in_parts_puts_text_in_and_takes_it_out_alike(seed):
    rng = np.random.default_rng(seed)
    ids = rng.zipf(1.5, rng.choice([0, 1, 500, 900])) % 50
    features = rng.choice([-1, 1], len(ids))
    expected = count_ngrams(ids, 4, 2, features)
    with tiny_limits(random.Random(seed)):
        found = count_ngrams(ids, 4, 2, features)
    for ours, theirs in zip(
        *([*c.trie.keys, *c.counts, *c.suffixes] for c in (found, expected)), strict=True
    ):
        assert ours.tolist() == theirs.tolist()


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("tokenized", [False, True])
def test_a_file_read_in_blocks_has_the_same_sentences(tmp_path, monkeypatch, tokenized, encoding, newline):
    rng = random.Random(encoding + newline)
    paragraphs = [invent(rng, rng.randrange(1, 9)).replace(". ", ".\n") for _ in range(30)]
    paragraphs[::3] = ["```\n" + "Some code.\n\n" * 10 + "```"] * 10
    paragraphs[20] += " The café sells crème brûlée to the naïve."
    text = "\n\n".join(paragraphs).replace("\n", newline)
    (path := tmp_path / "a.md.gz").write_bytes(gzip.compress(text.encode(encoding)))
    monkeypatch.setattr(reading, "BLOCK", 700)
    expected = list(lmcore.tokenize(text, tokenized=tokenized, name="a.md"))
    assert list(lmcore.read_sentences(path, tokenized=tokenized)) == expected


@pytest.mark.skipif(sys.platform == "win32", reason="It limits the size of files, as only POSIX can.")
def test_a_full_disk_names_the_way_out_and_leaves_nothing(tmp_path):
    script = (
        "import resource, lmcore.training, foreword.cli; lmcore.training.MOST_IN_MEMORY = 0;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)); foreword.cli.main()"
    )
    command = [sys.executable, "-B", "-c", script, "lm", "train", "-", "-o", str(tmp_path / "m.lm")]
    result = subprocess.run(command, input=invent(random.Random(1), 200), capture_output=True, text=True)
    assert result.returncode == 2 and result.stderr.count("\n") == 1
    assert f"{tmp_path.resolve()}: " in result.stderr and "Make room" in result.stderr
    assert all(map(is_scratch, tmp_path.iterdir()))


@pytest.mark.parametrize("name", ["m.lm", "m.arpa"])
@pytest.mark.parametrize("stop", [KeyboardInterrupt(), OSError(errno.EIO, "Input/output error")], ids=repr)
def test_stopping_half_way_leaves_nothing(tmp_path, monkeypatch, name, stop):
    def fail(descriptor):
        raise stop

    monkeypatch.setattr("os.fsync", fail)
    corpus = lmcore.Corpus(lmcore.tokenize(invent(random.Random(1), 20)))
    with tiny_limits(random.Random(1)), pytest.raises(type(stop)):
        lmcore.save(corpus.estimate(scratch=tmp_path), tmp_path / name)
    stop.__traceback__ = (
        None  # It holds the scratch files open, and on Windows those have names until closed.
    )
    assert not list(tmp_path.iterdir())


def test_scoring_a_batch_leaves_nothing_for_the_cycle_collector():
    """Commands run the collector seldom, so a stream's memory would grow with each batch."""
    sentences = list(lmcore.tokenize(invent(random.Random(1), 200)))
    model = lmcore.train(sentences, 3)
    for _ in range(2):  # The first time, things are loaded.
        gc.collect()
        gc.disable()
        try:
            sentence_totals(model, sentences)
        finally:
            unreachable = gc.collect()
            gc.enable()
    assert unreachable == 0
