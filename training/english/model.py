"""Trains a 4-gram model on each register, interpolates them, and shrinks the result to the size that ships."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from lmcore.arrays import Floats
from lmcore.compression.compact import compact
from lmcore.compression.entropy_pruning import prune
from lmcore.compression.merging import interpolate_by_kind
from lmcore.compression.ngrams import Scorer, scorer
from lmcore.estimators.backoff import BackoffModel
from lmcore.model import Tokens
from lmcore.training import Corpus
from lmcore.vocabulary import END, START
from training.english.corpus import held_out_sentences
from training.english.registers import DIALOGUE, LETTERS, NAMES, Registers
from training.english.sphinx import Sphinx

PARTS, SPHINX = [*NAMES, DIALOGUE], "sphinx"
_ORDER, _NGRAMS, _BITS = 4, 4_500_000, 8
_SEEN_ONCE = 0, 0, 1, 1
"""No run of three or four words is listed if the corpus has it only once, so no text can be read out again."""
_KINDS = "documentation", "work", "work", "academic", "news", "fiction"
"""What people write besides letters, each as often as it counts. Its weights are fitted on held-out text."""
_LETTERS = {
    SPHINX: 0.45,
    LETTERS: 0.22,
    "work": 0.13,
    "conversation": 0.1,
    DIALOGUE: 0.03,
    "speeches": 0.02,
    "fiction": 0.05,
}
"""No open text is like letters, so these weights were chosen on twenty that a large language model wrote."""
_LETTER_KINDS = 3
_SPREAD = 0.15
"""The share that all parts have alike: held-out text is nearer to its register than a stranger's will be."""
_FITTED_SENTENCES, _ROUNDS = 8000, 40


def train_part(registers: Registers, name: str) -> BackoffModel:
    return Corpus(registers.sentences(name), vocabulary=registers.vocabulary).train(_ORDER)


def train_listing(registers: Registers) -> BackoffModel:
    """Of all the text at once. It chooses the n-grams, and lends Sphinx its punctuation."""
    sentences = chain.from_iterable(map(registers.sentences, NAMES))
    return Corpus(sentences, vocabulary=registers.vocabulary).train(_ORDER, prune=_SEEN_ONCE)


def fit_weights(parts: Sequence[Scorer], folder: Path) -> Floats:
    """A row for each kind of text, and a column for each of `PARTS`, and last for Sphinx."""
    fitted = {kind: _fit(parts, held_out_sentences(folder, kind, _FITTED_SENTENCES)) for kind in set(_KINDS)}
    letters = [_LETTERS.get(name, 0) for name in [*PARTS, SPHINX]]
    rows: Floats = np.array([*map(fitted.__getitem__, _KINDS), *[letters] * _LETTER_KINDS])
    return (1 - _SPREAD) * rows + _SPREAD / len(parts)


def _fit(parts: Sequence[Scorer], sentences: list[list[str]]) -> Floats:
    """By expectation-maximisation, on the tokens that the parts know."""
    tokens = Tokens.of([token for words in sentences for token in (START, *words, END)])
    scores = np.array([part(tokens, np.arange(len(tokens))) for part in parts])
    scores, weights = scores[:, scores.all(axis=0) & (tokens.ids != tokens.ids[0])], np.ones(len(parts))
    for _ in range(_ROUNDS):
        credit = weights[:, None] * scores
        weights = (credit / credit.sum(axis=0)).mean(axis=1)
    return weights


def merge(parts: Iterable[BackoffModel], listing: BackoffModel, folder: Path) -> tuple[BackoffModel, Floats]:
    """The model, and each part's mean weight in it."""
    sphinx = Sphinx(listing)
    weights = fit_weights(scorers := [*map(scorer, parts), sphinx.probabilities], folder)
    print(*PARTS, SPHINX, "\n", weights.round(2))
    merged = interpolate_by_kind(scorers, weights, [listing, sphinx.listing()])
    return compact(prune(merged, ngrams=_NGRAMS), _BITS), weights.mean(axis=0)[:-1]


def frequencies(registers: Registers, weights: Floats, words: list[str]) -> Floats:
    """How often each word is used. A Kneser-Ney model's unigrams tell how many words it follows instead."""
    found = np.zeros(len(words))
    for name, weight in zip(PARTS, weights / weights.sum(), strict=True):
        uses = Counter(chain.from_iterable(registers.sentences(name)))
        counts = np.array([uses[word] for word in words]) + 0.01
        found += weight * counts / counts.sum()
    return found
