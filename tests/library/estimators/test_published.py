"""Perplexities on public corpora, against KenLM's and those in Mikolov's thesis of 2012."""

from functools import cache

import pytest

import lmcore
from support.needs import shared


def part(name, which):
    return lmcore.read_sentences(shared(f"corpora/lm/{name}/{which}.txt"), tokenized=True)


@cache
def corpus(name):
    return lmcore.Corpus(part(name, "train"))


@pytest.mark.parametrize(
    ("name", "order", "tokens", "published"),
    [
        ("ptb", 3, 82_430, 148.28),
        ("ptb", 5, 82_430, 141.19),
        ("wikitext-2", 3, 245_569, 226.05),
        ("wikitext-2", 5, 245_569, 220.14),
    ],
)
def test_kneser_ney_is_kenlms(name, order, tokens, published):
    result = lmcore.perplexity(corpus(name).train(order), part(name, "test"))
    assert (result.tokens, result.perplexity) == (tokens, pytest.approx(published, abs=0.005))


def test_the_discounts_are_kenlms():
    assert corpus("ptb").train(3).fitted["discounts of 3-grams"] == pytest.approx(
        [0.8470, 1.2251, 1.3858], abs=1e-4
    )


@pytest.mark.parametrize(
    ("order", "published", "ours", "unpruned"), [(3, 165.2, 165.3, 166.7), (5, 162.3, 162.4, 173.8)]
)
def test_katz_is_mikolovs(order, published, ours, unpruned):
    models = corpus("ptb").train(order, "katz", prune=[0, 0, 1]), corpus("ptb").train(order, "katz")
    found = [lmcore.perplexity(model, part("ptb", "test")).perplexity for model in models]
    assert found == pytest.approx([ours, unpruned], abs=0.05) and found[0] == pytest.approx(
        published, rel=0.002
    )


def test_a_cache_does_better_than_mikolovs():
    mixture = lmcore.Mixture([corpus("ptb").train(5), lmcore.RecentWords(), lmcore.RepeatedPhrases()])
    found = lmcore.perplexity(mixture.fit(part("ptb", "valid")), part("ptb", "test")).perplexity
    assert found == pytest.approx(120.3, abs=0.05)  # His is 125.7.
