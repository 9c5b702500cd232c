"""The compact tables, each against the plain one that it stands for."""

import random

import numpy as np
import pytest

from lmcore.arrays import MISSING, take
from lmcore.counts.narrow import Narrow
from lmcore.text.wordtable import WordTable
from lmcore.vocabulary import Vocabulary


def made_up(rng, count):
    return ["".join(rng.choices("abé'я𝔞", k=rng.randint(1, 4))) for _ in range(count)]


@pytest.mark.parametrize("shape", [(0,), (500,), (0, 4), (500, 4)])
def test_a_narrow_table_loses_nothing(shape):
    rng = np.random.default_rng(1)
    table = rng.choice([0, 1, 2, 127, 128, 256, -1, -127, -128, -129, 10**9], shape).astype(np.int32)
    narrow, at = Narrow.of(table), rng.integers(MISSING, len(table), 900)
    assert narrow.take(at).tolist() == take(table, at).tolist()
    for first, last in np.sort(rng.integers(0, len(table) + 1, (50, 2))).tolist():
        assert narrow.span(slice(first, last)).tolist() == table[first:last].tolist()
    assert table.ndim == 1 or [narrow.row(index).tolist() for index in range(len(table))] == table.tolist()


@pytest.mark.parametrize("seed", range(5))
def test_a_revised_vocabulary_is_as_if_sorted_afresh_and_leaves_the_old_alone(seed):
    rng, old = random.Random(seed), Vocabulary.from_sorted(["a", "b"], np.array([2, 0]))
    for _ in range(30):
        before = list(old.words), dict(old.ids), old.span("b")
        free = [index for index, word in enumerate([*old.words, *[""] * 40]) if not word]
        new = dict(zip(free, sorted(set(made_up(rng, rng.choice([0, 1, 40]))) - set(old)), strict=False))
        gone = rng.sample(sorted(old.ids.values()), rng.choice([0, len(old) // 3]))
        revised = old.revised(new, gone)
        fresh = Vocabulary(revised.words)
        assert set(revised) == set(old) - {old.words[index] for index in gone} | set(new.values())
        assert (revised.ids, revised.ranks.tolist()) == (fresh.ids, fresh.ranks.tolist())
        assert all(revised.span(prefix) == fresh.span(prefix) for prefix in made_up(rng, 20))
        assert (old.words, old.ids, old.span("b")) == before
        old = revised


def test_a_word_table_gives_each_word_its_own_values_in_order():
    rng = random.Random(1)
    pairs = list(zip(made_up(rng, 2000), ["", *made_up(rng, 1999)], strict=True))
    table = WordTable(bytes(WordTable.of(pairs)))
    for word in ["", "\ud800", pairs[0][0], *made_up(rng, 300)]:
        values = [value for other, value in pairs if other == word]
        assert (table.values(word), word in table) == (values, bool(values))
