import random

import numpy as np
import pytest

from lmcore.counts.sqlite import store
from lmcore.counts.sqlite.batch import Batch, Entry
from lmcore.counts.sqlite.store import CountStore
from lmcore.counts.trie import count_ngrams
from lmcore.estimators.kneser_ney import LiveKneserNey
from lmcore.model import Tokens
from lmcore.text.prose import Prose
from support import slow
from support.prose import invent
from support.stored import described


def check_against_slow_version(snapshot, texts, rng):
    running = [word for text in texts for word in Prose.of(text).words]
    sentences = [part.split()[:-1] for part in " ".join(running).split("<s>")[1:]]
    words = sorted({*running, "</s>", "<unk>"} - {"<s>"})
    assert set(snapshot.vocabulary) == {"<s>", *words}
    model = LiveKneserNey(snapshot.vocabulary, snapshot.counts)
    expected = slow.kneser_ney(sentences, store.ORDER, len(words))
    probe = Prose.of(invent(rng, 2)).words
    for end in range(1, len(probe)):
        history = probe[max(at for at in range(end) if probe[at] == "<s>") : end]
        found = model.after(probe[:end]).of(words)
        assert found == pytest.approx([expected(history, word) for word in words]) or probe[end] == "<s>"
        assert found.sum() == pytest.approx(1)
    one_by_one = [model.after(probe[:end]).of([word])[0] for end, word in enumerate(probe)]
    assert model.score(Tokens.of(probe)).probabilities == pytest.approx(one_by_one)


@pytest.mark.parametrize("seed", range(8))
def test_any_changes_give_the_model_of_a_fresh_build(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(store, "MOST_CHANGES", 400)
    rng, files = random.Random(seed), {}
    windows = [CountStore(tmp_path / "counts.sqlite") for _ in range(2)]
    for _ in range(25):
        changes = {}
        for name in rng.sample("abcde", rng.choice([1, 1, 2])):
            old = files.get(name, "").split(". ")
            old[rng.randrange(len(old))] = invent(rng, 1)[:-1]
            changes[name] = rng.choice(
                [None, "", invent(rng, 15), ". ".join(old), ". ".join(old), files.get("a")]
            )
        rng.choice(windows).update(
            Batch({n: None if t is None else Entry("", Prose.of(t)) for n, t in changes.items()})
        )
        files = {name: text for name, text in (files | changes).items() if text is not None}
        if rng.random() < 0.2:
            rng.choice(windows).tidy()
        if rng.random() < 0.6:
            snapshot = rng.choice(windows).snapshot()
            check_against_slow_version(snapshot, set(files.values()), rng)
            fresh = CountStore()
            fresh.update(Batch({name: Entry("", Prose.of(text)) for name, text in files.items()}))
            assert described(snapshot) == described(fresh.snapshot())


@pytest.mark.parametrize("seed", range(12))
def test_changes_made_while_it_is_counted_are_kept(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(store, "MOST_CHANGES", 150)
    rng, files = random.Random(seed), {}
    counter, writer = (CountStore(tmp_path / "counts.sqlite", timeout=0) for _ in range(2))

    def change():
        for _ in range(rng.randrange(3)):
            name, text = (
                rng.choice("abc"),
                rng.choice([None, invent(rng, 2), invent(rng, 30), "A quokka sings."]),
            )
            writer.update(Batch({name: text and Entry("", Prose.of(text))}))
            files[name] = text
            rng.choice([writer.snapshot, writer.snapshot, writer.tidy, lambda: None])()

    for _ in range(10):
        change()
        counter.mark_for_erasure()
        counter.tidy(before_writing=change)
        fresh = CountStore()
        fresh.update(Batch({name: Entry("", Prose.of(text)) for name, text in files.items() if text}))
        assert described(writer.snapshot()) == described(counter.snapshot()) == described(fresh.snapshot())


def test_a_failed_update_changes_nothing():
    counts = CountStore()
    counts.update(Batch({"a": Entry("1", Prose.of("One river."))}))
    with pytest.raises(UnicodeEncodeError):
        counts.update(Batch({"b": Entry("1", Prose.of("Two mills.")), "\ud800": Entry("1", None)}))
    assert counts.stamps() == {"a": "1"}
    check_against_slow_version(counts.snapshot(), ["One river."], random.Random(1))


def test_keys_do_not_overflow_for_large_ids_and_orders():
    ids = np.array([0, *range(2**23 - 12, 2**23 - 1)] * 2)
    counted = count_ngrams(ids, 10, start=0)
    assert counted.counts[9].tolist() == [2, 2, 2]
    assert counted.trie.index(ids[:10].tolist()) == 0
