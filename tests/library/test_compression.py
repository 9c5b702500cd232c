import math
import random
from collections import Counter
from importlib.util import find_spec
from itertools import pairwise

import numpy as np
import pytest

import lmcore
from lmcore.compression.entropy_pruning import history_frequencies
from lmcore.counts import compact_trie
from lmcore.model import Tokens
from support.needs import need
from support.prose import invent


def sentences(seed, count=300):
    return [
        sentence.lower().split()
        for sentence in invent(random.Random(seed), count).split(".")
        if sentence.strip()
    ]


def listed(model):
    """Each n-gram, with its probability."""
    tables = [[()]]
    for depth in range(model.order):
        pairs = zip(
            model.trie.histories(depth), model.vocabulary.decode(model.trie.words(depth)), strict=True
        )
        tables.append([(*tables[-1][history], word) for history, word in pairs])
    return {
        n: p
        for table, ps in zip(tables[1:], model.probabilities, strict=True)
        for n, p in zip(table, ps[:], strict=True)
    }


def assert_sums_to_one(model, tolerance=1e-9):
    for ngram in random.Random(1).sample(list(listed(model)), 40):
        assert model.after(ngram).of(model.vocabulary.words).sum() == pytest.approx(1, abs=tolerance)


@pytest.fixture(scope="module")
def model():
    return lmcore.train(sentences(1), order=4)


@pytest.mark.parametrize("smoothing", ["katz", "kneser-ney"])
def test_interpolating_gives_each_listed_ngram_the_mean(model, smoothing):
    other = lmcore.train([*sentences(2, 50), ["a", "quokka", "sleeps"]], order=2, smoothing=smoothing)
    merged, mixture = (
        lmcore.interpolate([model, other], [0.7, 0.3]),
        lmcore.Mixture([model, other], [0.7, 0.3]),
    )
    found = listed(merged)
    assert set(found) == {*listed(model), *listed(other)}
    for ngram in random.Random(1).sample(list(found), 300):
        assert found[ngram] == pytest.approx(mixture.after(ngram[:-1]).of(ngram[-1:])[0])
    assert_sums_to_one(merged)


def test_history_frequencies_are_those_of_generated_text():
    model = lmcore.Corpus(sentences(1, 60), closed=True).train(3)
    text = [
        word
        for sentence in lmcore.generate(model, 1500, seed=1, max_length=500)
        for word in ["<s>", *sentence]
    ]
    seen = Counter([*zip(text), *pairwise(text)])
    pairs = zip(listed(model), np.concatenate(history_frequencies(model)), strict=False)
    for ngram, share in sorted(pairs, key=lambda pair: -pair[1])[:40]:
        assert seen[ngram] == pytest.approx(share * len(text), abs=4 * math.sqrt(share * len(text)))


def test_the_probability_that_kenlm_gives_the_start_of_a_sentence_changes_no_pruning(model):
    theirs = lmcore.interpolate([model])
    theirs.probabilities[0][theirs.vocabulary.ids["<s>"]] = 1
    for ours, other in zip(history_frequencies(model), history_frequencies(theirs), strict=True):
        np.testing.assert_allclose(ours, other, atol=1e-12)


def test_the_threshold_is_the_relative_entropy_of_dropping_one_ngram():
    model = lmcore.train(sentences(1, 40) + sentences(1, 10), order=2, smoothing="absolute")
    words, [uses] = model.vocabulary.words, history_frequencies(model)
    lower, kept = model.after([]).of(words), listed(lmcore.prune(model, threshold=1e-2))
    for first, second in (ngram for ngram in listed(model) if len(ngram) == 2):
        old = model.after([first]).of(words)
        backs_off = np.array([word == second or (first, word) not in listed(model) for word in words])
        new = np.where(backs_off, lower * old[backs_off].sum() / lower[backs_off].sum(), old)
        entropy = uses[words.index(first)] * (old[old > 0] * np.log(old[old > 0] / new[old > 0])).sum()
        assert ((first, second) in kept) == (math.expm1(entropy) >= 1e-2)
    assert len(words) < len(kept) < len(listed(model))


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 1, 2])
def test_pruning_keeps_so_many_with_their_probabilities(model, share):
    whole, words = listed(model), len(model.vocabulary.words)
    size = words + int(share * (len(whole) - words))
    kept = listed(smaller := lmcore.prune(model, ngrams=size))
    assert len(kept) == min(size, len(whole)) and all(whole[ngram] == p for ngram, p in kept.items())
    assert_sums_to_one(smaller)


@pytest.mark.parametrize("low_bits", [32, 12])
@pytest.mark.parametrize(("bits", "tolerance"), [(None, 1e-6), (16, 1e-5), (8, 0.1)])
def test_the_compact_form_answers_as_the_model_does(model, tmp_path, monkeypatch, bits, tolerance, low_bits):
    """With few low bits, a small model has as many entries in its directory as a large one."""
    monkeypatch.setattr(compact_trie, "_LOW_BITS", low_bits)
    lmcore.save(lmcore.compact(model, bits), tmp_path / "small")
    small, text = (
        lmcore.load(tmp_path / "small"),
        [w for s in sentences(1, 9) + sentences(2, 9) for w in ["<s>", *s, "zebu"]],
    )
    for ours, theirs in zip(small.score(Tokens.of(text)), model.score(Tokens.of(text)), strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=tolerance)
    for end in range(len(text)):
        np.testing.assert_allclose(
            small.after(text[:end]).of(text), model.after(text[:end]).of(text), rtol=tolerance
        )
    lmcore.save(small, tmp_path / "again.arpa")
    assert listed(lmcore.load(tmp_path / "again.arpa")) == pytest.approx(listed(small), rel=1e-4)


@pytest.fixture
def files(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lmcore.save(model, "a.arpa")
    lmcore.save(lmcore.compact(model, 4), "rounded.model")
    lmcore.save(lmcore.train(sentences(2), order=3), "b.model")
    lmcore.save(lmcore.Mixture([model, lmcore.RecentWords()]), "cached.model")


def test_the_commands_make_a_base_that_kenlm_reads_too(run, files, writer, tmp_path):
    for line in [
        "mix a.arpa b.model --weights 0.6,0.4 -o mixed.arpa",
        "prune mixed.arpa --ngrams 1000 -o pruned.arpa",
        "convert pruned.arpa --quantize 8 -o notes/small.model",
    ]:
        assert run("lm", *line.split()).exit_code == 0
    assert len(listed(lmcore.load("notes/small.model"))) == 1000
    writer.has_written('base = "small.model"', "foreword.toml")
    assert writer.offers("The |") and writer.warnings == []
    need(find_spec("kenlm"), "Needs KenLM: pip install kenlm")
    import kenlm

    [ours] = lmcore.sentence_log_probabilities(lmcore.load("mixed.arpa"), [sentence := sentences(3)[0]])
    assert kenlm.Model("mixed.arpa").score(" ".join(sentence)) == pytest.approx(ours, abs=1e-3)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("mix a.arpa --cache -o out.arpa", "Only n-gram models"),
        ("prune cached.model --ngrams 999 -o out", "Only n-gram models"),
        ("prune rounded.model --ngrams 999 -o out", "quantise last"),
        ("mix rounded.model b.model -o out.arpa", "quantise last"),
        ("prune a.arpa -o out", "either --threshold or --ngrams"),
        ("prune a.arpa --threshold nan -o out", "0 or more"),
        ("prune a.arpa --ngrams 3 -o out", "Every word stays"),
        ("prune a.arpa --ngrams 999 -o a.arpa", "also an input"),
        ("convert a.arpa --quantize 0 -o out", "from 2 to 16"),
        ("convert a.arpa --quantize 8 -o out.arpa", "does not end in .arpa"),
    ],
)
def test_what_cannot_be_done_is_refused(run, files, tmp_path, line, message):
    result = run("lm", *line.split())
    assert result.exit_code == 2 and message in result.stderr and not list(tmp_path.glob("out*"))
