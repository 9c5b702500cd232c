import math
import random

import pytest

import lmcore
from lmcore.estimators.methods import METHODS
from support import slow
from support.prose import invent

CASES = [(name, {}) for name in METHODS if name not in ("add-alpha", "interpolation")] + [
    ("add-alpha", {"alpha": 0.01}),
    ("absolute", {"discount": 0.3}),
    ("katz", {"cutoff": 1, "discount_limit": 3}),
    ("threshold", {"threshold": 1}),
    ("interpolation", {}),
]
DENIED = [["denied", "the", word] for word in ("allegations", "speculation", "rumors", "report")]


def sentences(seed, count):
    return list(lmcore.tokenize(invent(random.Random(seed), count)))


@pytest.mark.parametrize("order", [1, 2, 3, 6, 9])
@pytest.mark.parametrize(("name", "given"), CASES, ids=str)
def test_agrees_with_the_slow_version_and_sums_to_one(name, given, order):
    if name == "interpolation":
        given = {"weights": [2 * n / (order + 1) / (order + 2) for n in range(order + 1, 0, -1)]}
    text = sentences(order, 150)
    model = lmcore.train(text, order, name, **given)
    words = [word for word in model.vocabulary if word != "<s>"]
    expected = slow.estimator(name, text, order, words, **given)
    for probe in [*text[:2], *sentences(99, 2), ["mill", "mill", "<unk>", "the", "road"]]:
        history = ["<s>", *(word if word in words else "<unk>" for word in probe), "</s>"]
        for end in range(1, len(history)):
            found = model.after(history[:end]).of(words)
            assert found == pytest.approx([expected(history[:end], word) for word in words])
            assert name == "stupid" or found.sum() == pytest.approx(1)
        product = math.prod(expected(history[:end], history[end]) for end in range(1, len(history)))
        assert 10 ** lmcore.sentence_log_probabilities(model, [probe])[0] == pytest.approx(
            product, rel=1e-6, abs=0
        )


@pytest.mark.parametrize("name", sorted(METHODS.keys() - {"stupid"}))
@pytest.mark.parametrize("text", [[["a"]], [["a", "a"], []], sentences(1, 80)], ids=["word", "pair", "page"])
def test_pruned_and_tiny_models_sum_to_one(name, text):
    model = lmcore.train(text, 4, name, prune=[0, 1, 2])
    for opening in [], ["a"], ["The", "river"], ["The", "river", "hides", "the"], ["unheard", "of"]:
        assert sum(p for _, p in lmcore.next_words(model, opening)) == pytest.approx(1)


def test_pruning_drops_rare_ngrams():
    text = sentences(1, 200)
    common = [ngram for ngram, count in slow.ngram_counts(text, 3).items() if len(ngram) == 3 and count > 1]
    assert len(lmcore.train(text, 3, prune=[0, 0, 1]).trie.keys[2]) == len(common)


@pytest.mark.parametrize("name", METHODS)
def test_only_maximum_likelihood_denies_the_offer(name):
    model = lmcore.Corpus(DENIED, vocabulary={"offer", *sum(DENIED, [])}).train(3, name)  # noqa: RUF017
    assert (model.probability("offer", ["denied", "the"]) > 0) == (name != "mle")
    if name == "stupid":
        with pytest.raises(lmcore.InputError, match="not probabilities"):
            lmcore.perplexity(model, DENIED)
    else:
        assert math.isinf(lmcore.perplexity(model, [["denied", "the", "offer"]]).perplexity) == (
            name == "mle"
        )


def test_the_uniform_models_perplexity_is_the_size_of_its_vocabulary():
    assert lmcore.perplexity(
        lmcore.train(DENIED, smoothing="uniform"), [["the", "end"]]
    ).perplexity == pytest.approx(8)


def test_too_small_a_text_warns_of_fixed_discounts():
    with pytest.warns(lmcore.ModelWarning, match="0.5, 1 and 1.5"):
        lmcore.train(DENIED)


def test_fitted_weights_beat_any_others():
    corpus, held_out = lmcore.Corpus(sentences(1, 200)), sentences(2, 100)
    best = lmcore.perplexity(corpus.train(3, "interpolation", held_out=held_out), held_out).perplexity
    for weights in [0.25] * 4, [0.6, 0.3, 0.09, 0.01], [0.05, 0.8, 0.1, 0.05]:
        assert (
            best < lmcore.perplexity(corpus.train(3, "interpolation", weights=weights), held_out).perplexity
        )


def test_a_mixture_is_the_weighted_mean_and_survives_saving(tmp_path):
    first, second = lmcore.train(sentences(1, 50), 2), lmcore.train(sentences(2, 50), 3, "katz")
    mixture = lmcore.Mixture([first, second], [0.25, 0.75])
    mean = 0.25 * first.probability("river", ["The"]) + 0.75 * second.probability("river", ["The"])
    assert mixture.probability("river", ["The"]) == pytest.approx(mean)
    nested = lmcore.Mixture([mixture, lmcore.RecentWords(), lmcore.RepeatedPhrases()]).fit(sentences(3, 50))
    assert sum(p for _, p in lmcore.next_words(nested, ["The", "mill", "The"])) == pytest.approx(1)
    lmcore.save(nested, tmp_path / "mixed")
    again = lmcore.perplexity(lmcore.load(tmp_path / "mixed"), sentences(4, 20))
    assert again.perplexity == pytest.approx(lmcore.perplexity(nested, sentences(4, 20)).perplexity)


def test_a_closed_vocabulary_leaves_unknown_words_out_and_counts_them():
    model = lmcore.Corpus(DENIED, closed=True).train(1, "uniform")
    result = lmcore.perplexity(model, [["the", "offer"]])
    assert (result.perplexity, result.tokens, result.oov) == (pytest.approx(7), 2, 1)


def test_a_size_cap_keeps_the_commonest_words():
    assert list(lmcore.Corpus(DENIED, max_size=2).vocabulary) == ["<s>", "</s>", "<unk>", "denied", "the"]


def test_comparing_different_vocabularies_warns():
    models = {
        "small": lmcore.Corpus(DENIED, min_count=2).train(1, "laplace"),
        "all": lmcore.train(DENIED, 1, "laplace"),
    }
    with pytest.warns(lmcore.ModelWarning, match="cannot be compared"):
        lmcore.compare(models, DENIED)


def test_comparing_warns_where_unknown_words_decide_the_order(recwarn):
    text = [[f"word{n}", f"word{n // 3}", "the"] for n in range(300)]

    def warnings_given(**options):
        models = {name: lmcore.Corpus(text, **options).train(2, name) for name in ("katz", "kneser-ney")}
        recwarn.clear()
        lmcore.compare(models, [["new", "word1", "the"]])
        return [str(warning.message) for warning in recwarn]

    assert "--min-count 2" in warnings_given()[0]
    assert warnings_given(min_count=2) == []


def test_church_and_gales_test_counts_in_the_other_half():
    corpus = lmcore.Corpus([list("aab"), list("acc")], closed=True)
    found = [(row.count, row.ngrams, row.expected) for row in lmcore.held_out_counts(corpus, 1)]
    assert found == [(0, 1, 2), (1, 2, 0.5), (2, 1, 1)]


def test_generation_obeys_its_arguments():
    model = lmcore.train(sentences(1, 200), 3)
    drawn = lmcore.generate(
        model, 8, prompt=["The", "boat"], keywords=["winter", "orchard"], max_length=12, seed=1
    )
    assert all(s[:2] == ["The", "boat"] and {"winter", "orchard"} <= set(s) and len(s) <= 14 for s in drawn)
    assert (
        lmcore.generate(model, 5, seed=1)
        == lmcore.generate(model, 5, seed=1)
        != lmcore.generate(model, 5, seed=2)
    )
    assert lmcore.generate(model, top_k=1, seed=1) == lmcore.generate(model, temperature=0, seed=2)


def test_generation_follows_the_distribution():
    model = lmcore.train([["a"]] * 3 + [["b"]], 2, "mle")
    assert lmcore.generate(model, 1000, seed=1).count(["a"]) == pytest.approx(750, abs=50)


def test_what_would_give_a_wrong_figure_is_refused():
    model = lmcore.train(DENIED)
    with pytest.raises(lmcore.InputError, match="not the string"):
        model.probability("the", "denied")
    with pytest.raises(lmcore.InputError, match="Train them alike"):
        lmcore.Mixture([model, lmcore.Corpus(DENIED, lower_case=True).train()])
    assert lmcore.Mixture([model, lmcore.RecentWords()], [0, 1]).probability("report", ["the"]) == 0
