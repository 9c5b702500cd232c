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
    assert (result.tokens, result.perplexity) == (tokens, pytest.approx(published, rel=1e-3))


def test_the_discounts_are_kenlms():
    assert corpus("ptb").train(3).fitted["discounts of 3-grams"] == pytest.approx(
        [0.8470, 1.2251, 1.3858], abs=1e-4
    )


@pytest.mark.parametrize(("order", "published"), [(3, 165.2), (5, 162.3)])
def test_katz_is_mikolovs(order, published):
    model = corpus("ptb").train(order, "katz", prune=[0, 0, 1])
    assert lmcore.perplexity(model, part("ptb", "test")).perplexity == pytest.approx(published, rel=0.02)


def test_a_cache_does_as_well_as_mikolovs():
    mixture = lmcore.Mixture([corpus("ptb").train(5), lmcore.RecentWords(), lmcore.RepeatedPhrases()])
    assert lmcore.perplexity(mixture.fit(part("ptb", "valid")), part("ptb", "test")).perplexity <= 125.7
