import copy
import os
import pickle
import random

import numpy as np
import pytest

import lmcore
from support.prose import invent

SAM = [line.split() for line in ("I am Sam", "Sam I am", "I like tea and ham")]


def lines(text):
    return [line.split() for line in text.split("/")]


def test_a_mixture_takes_a_history_as_each_part_does():
    a, b = (lmcore.train(lines(text), 2, "laplace") for text in ("<unk> x / <unk> x / y y y", "cat x / y y"))
    assert lmcore.Mixture([a, b], [1, 0]).probability("x", ["cat"]) == pytest.approx(0.5)
    mixture = lmcore.Mixture([a, b], [0.3, 0.7])
    for history in ["cat"], ["zzz"], ["y"]:
        for word in "x", "zzz":
            mean = 0.3 * a.probability(word, history) + 0.7 * b.probability(word, history)
            assert mixture.after(history).of([word])[0] == pytest.approx(mean)
        assert mixture.after(history).of(mixture.vocabulary.words).sum() == pytest.approx(1)
    steps = ("cat", ["<s>"]), ("x", ["cat"]), ("</s>", ["x"])
    expected = sum(np.log10(mixture.probability(*step)) for step in steps)
    assert lmcore.sentence_log_probabilities(mixture, [["cat", "x"]])[0] == pytest.approx(expected)
    merged = lmcore.interpolate([a, b], [0.3, 0.7])
    assert merged.probability("x", ["cat"]) == pytest.approx(mixture.probability("x", ["cat"]))


@pytest.mark.parametrize("name", ["a.model", "a.arpa"])
def test_simple_back_off_pays_its_factor_after_an_unseen_history(name, tmp_path):
    lmcore.save(lmcore.train(SAM, 3, "stupid"), tmp_path / name)
    assert lmcore.load(tmp_path / name).probability("am", ["ham", "I"]) == pytest.approx(0.4 * 2 / 3, 1e-5)


@pytest.mark.parametrize("sentences", [[[1, 2, 3]], [[b"a"]], [[["a"]]], [None], [["a", None]]])
def test_what_is_no_list_of_strings_is_refused(sentences):
    with pytest.raises(lmcore.InputError, match=r"string|list of tokens"):
        lmcore.train(sentences)


def test_padding_iterators_and_vocabulary_options_are_taken():
    padded = (iter(["<s>", "<s>", *words, "</s>", "</s>"]) for words in SAM)
    ours, theirs = lmcore.train(padded, min_count=2), lmcore.Corpus(SAM, min_count=2).train()
    assert lmcore.perplexity(ours, SAM) == lmcore.perplexity(theirs, SAM)
    assert "tea" not in ours.vocabulary


def test_counts_are_looked_up():
    counts = lmcore.count(SAM, 2)
    assert (counts["I"], counts["I"]["am"], counts[["I"]]["zzz"], counts["<s>"], counts) == (3, 2, 0, 3, 14)
    with pytest.raises(lmcore.InputError, match="order=3"):
        counts["I"]["am"]["Sam"]


def test_mid_sentence_is_not_taken_for_a_start():
    model = lmcore.train(lines("I am / so I go / so I go"), 3, "mle")
    assert [lmcore.next_words(model, ["I"], 1, mid_sentence=mid)[0][0] for mid in (False, True)] == [
        "am",
        "go",
    ]


def test_a_notebook_gets_tables_in_which_text_stays_text():
    model = lmcore.train([["<b>", "x"]], 2)
    shown = (
        lmcore.next_words(model),
        lmcore.compare({"<b>": model}, SAM),
        next(lmcore.score(model, [["<b>"]])),
    )
    for table in (*shown, lmcore.ngram_counts(lmcore.Corpus([["<b>"]]), 2)):
        assert "&lt;b&gt;" in table._repr_html_() and "<b>" not in table._repr_html_()
        assert pickle.loads(pickle.dumps(table)) == table


def test_a_loaded_model_is_pickled_as_its_path_until_the_file_changes(tmp_path):
    text = list(lmcore.tokenize(invent(random.Random(1), 200)))
    lmcore.save(lmcore.Mixture([lmcore.train(text), lmcore.train(text, 1)]), path := tmp_path / "a.model")
    model = lmcore.load(path)
    expected = lmcore.perplexity(model, text)
    assert len(small := pickle.dumps(model)) < 1000
    assert lmcore.perplexity(pickle.loads(small), text) == expected
    fitted = copy.copy(model).fit(text)
    assert pickle.loads(pickle.dumps(fitted)).weights == fitted.weights != pickle.loads(small).weights
    lmcore.save(lmcore.train(SAM), path)
    assert lmcore.perplexity(pickle.loads(pickle.dumps(model)), text) == expected


def test_a_pickle_keeps_what_was_added_and_never_becomes_another_model(tmp_path):
    lmcore.save(lmcore.train(SAM, 2, "add-alpha", alpha=1), path := tmp_path / "a.model")
    model = lmcore.load(path)
    model.source = "mine"
    kept = pickle.dumps(model)
    assert pickle.loads(kept).source == copy.deepcopy(model).source == "mine"
    lmcore.save(lmcore.train(SAM, 2, "add-alpha", alpha=5), path)
    os.utime(path, (1, 1))
    with pytest.raises(lmcore.InputError, match="has changed"):
        pickle.loads(kept)


def test_only_a_network_has_word_vectors():
    with pytest.raises(lmcore.InputError, match="network"):
        lmcore.word_vectors(lmcore.train(SAM))


def test_words_that_are_used_alike_are_neighbours(extras):
    rng = random.Random(1)
    frames = [(["on"], ["monday", "friday"], ["we", "rest"]), (["a"], ["cat", "dog"], ["ran", "off"])]
    text = [[*before, rng.choice(words), *after] for before, words, after in rng.choices(frames, k=3000)]
    model = lmcore.Corpus(text).train_network(order=2, embedding=16, hidden=16, dropout=0, epochs=20)
    assert lmcore.word_vectors(model)["cat"].shape == (16,)
    assert [lmcore.nearest_words(model, word, 1)[0][0] for word in ("monday", "cat")] == ["friday", "dog"]


@pytest.mark.parametrize("room", [0, 1 << 30], ids=["searched", "hashed"])
@pytest.mark.parametrize("options", [{}, {"prune": [0, 1]}, {"closed": True}, {"markers": False}], ids=str)
def test_a_long_batch_scores_as_short_ones_do(options, room, monkeypatch):
    rng = random.Random(2)
    words = [f"w{n}" for n in range(300)]
    train, test = (
        [rng.choices(words[: rng.choice(sizes)], k=rng.randrange(9)) for _ in range(900)]
        for sizes in ([4, 200], [4, 300])
    )
    model, running = (
        lmcore.train(train, 4, **options),
        lmcore.Tokens.of([w for line in test for w in ("<s>", *line)]),
    )
    expected = lmcore.sentence_log_probabilities(model, test), *model.score(running)
    monkeypatch.setattr("lmcore.estimators.backoff.FEWEST_TOKENS", 1)
    monkeypatch.setattr("lmcore.estimators.running._MOST_BYTES", room)
    found = lmcore.sentence_log_probabilities(model, test), *model.score(running)
    assert all(map(np.array_equal, found, expected))
    assert len(model._running._indexes) == 3 * bool(room)
