"""Invents English of any length, as prose or as tokens, from the trigrams of CMU Sphinx and made-up names.

No passage is a copy of another, and the names keep the vocabulary growing as a real one does.
"""

import shutil
from collections.abc import Iterator, Sequence
from importlib import metadata
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from lmcore import BackoffModel, load
from lmcore.arrays import Floats, Ints
from lmcore.counts.trie import Trie
from lmcore.vocabulary import END, START

_TRIGRAMS = "pocketsphinx/model/en-us/en-us.lm.bin"
_NAME_SHARE, _NAME_ZIPF, _COMMA_SHARE = 0.06, 1.15, 0.05
_SYLLABLES = [c + v for c in "bdfghklmnprstvwz" for v in ("a", "e", "i", "o", "u", "ar", "en", "il")]
_SHORTEST, _LONGEST = 4, 40
_STREAMS, _STEPS = 2000, 300
"""So many runs of sentences are drawn side by side, each of so many tokens."""
_WORDS_PER_FILE, _FILES_PER_FOLDER, _SENTENCES_PER_PARAGRAPH = 2000, 100, 5
_LISTED_NAMES = 200_000
"""With the model's 72,000 words, 100 million tokens then have about WikiText-103's 268,000 word types."""
_LINE_TOKENS = 25
"""On average. The model's own sentences are short, so tokenized text goes on past their ends."""
_TOKEN_STREAMS, _TOKEN_STEPS = 20_000, 50


class _Sampler:
    """Draws the next word of many texts at once."""

    def __init__(self, trie: Trie, probabilities: Sequence[Floats]) -> None:
        self._trie = trie
        self._totals = [np.append(0, table.cumsum(dtype=np.float64)) for table in probabilities]
        self._firsts = [
            trie.histories(depth).searchsorted(np.arange(trie.history_count(depth) + 2))
            for depth in range(trie.order)
        ]
        """The first row of each history's followers. MISSING, as an index, finds none."""

    def after(self, earlier: Ints, last: Ints, rng: np.random.Generator) -> Ints:
        """A listed follower of the longest history, with its own probability; or else one of a shorter."""
        drawn: Ints = np.zeros(len(last), np.int64)
        waiting: Ints = np.arange(len(last))
        for depth, histories in (2, self._trie.find(1, earlier, last)), (1, last), (0, drawn.copy()):
            totals, firsts, histories = self._totals[depth], self._firsts[depth], histories[waiting]
            points = totals[firsts[histories]] + rng.random(len(waiting))
            is_listed = points < totals[firsts[histories + 1]]
            rising = points[is_listed].argsort()  # A search for rising values stays in the processor's cache.
            rows = totals.searchsorted(points[is_listed][rising], "right") - 1
            drawn[waiting[is_listed][rising]], waiting = self._trie.words(depth, rows), waiting[~is_listed]
        return drawn


class Inventor:
    """Of prose."""

    def __init__(self) -> None:
        model = _english()
        self._sampler, self._vocabulary = _Sampler(model.trie, model.probabilities), model.vocabulary
        plain = [word if word.replace("'", "").isalpha() else "it" for word in model.vocabulary.words]
        self._forms = np.array([w.capitalize() if w.split("'")[0] == "i" else w for w in plain], object)

    def paragraphs(self, seed: int) -> Iterator[str]:
        """Without end."""
        rng = np.random.default_rng(seed)
        while True:
            sentences = self._sentences(rng)
            while paragraph := " ".join(islice(sentences, _SENTENCES_PER_PARAGRAPH)):
                yield paragraph

    def write(self, root: Path, words: int, seed: int) -> None:
        """Fill a folder with Markdown files. It appears only when it is complete."""
        scratch, paragraphs = root.with_suffix(".partial"), self.paragraphs(seed)
        shutil.rmtree(scratch, ignore_errors=True)
        written = 0
        for number in range(words // _WORDS_PER_FILE):
            text = f"# Note {number}\n"
            while written < (number + 1) * _WORDS_PER_FILE:
                text += f"\n{(paragraph := next(paragraphs))}\n"
                written += paragraph.count(" ") + 1
            path = scratch / f"{number // _FILES_PER_FOLDER}" / f"{number}.md"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        scratch.rename(root)

    def _sentences(self, rng: np.random.Generator) -> Iterator[str]:
        start, end = self._vocabulary.encode([START, END]).tolist()
        columns: list[Ints] = [np.full(_STREAMS, end)]
        earlier = last = np.full(_STREAMS, start)
        lengths = np.zeros(_STREAMS, np.int64)
        for _ in range(_STEPS):
            drawn = np.where(lengths < _LONGEST, self._sampler.after(earlier, last, rng), end)
            columns.append(drawn)
            earlier, last = np.where(drawn == end, start, [last, drawn])
            lengths = np.where(drawn == end, 0, lengths + 1)
        ids = np.array(columns).T
        forms = self._forms[ids]
        is_name = rng.random(ids.shape) < _NAME_SHARE
        forms[is_name] = list(map(_name, rng.zipf(_NAME_ZIPF, int(is_name.sum())).tolist()))
        forms[rng.random(ids.shape) < _COMMA_SHARE] += ","
        for row, is_end in zip(forms.tolist(), ids == end, strict=True):
            for before, after in pairwise(is_end.nonzero()[0].tolist()):
                if after - before > _SHORTEST:
                    text = " ".join(row[before + 1 : after]).rstrip(",")
                    yield f"{text[0].upper()}{text[1:]}."


def write_tokens(path: Path, tokens: int, seed: int = 0) -> None:
    """Write tokenized text, one sentence to a line."""
    with path.open("w", encoding="utf-8") as file:
        for done, batch in zip(range(0, tokens, _TOKEN_STREAMS * _TOKEN_STEPS), _batches(seed), strict=False):
            file.write("".join(batch[: tokens - done]))


def _batches(seed: int) -> Iterator[list[str]]:
    """Tokens without end, each with the space or the line break that follows it."""
    model, rng = _english(), np.random.default_rng(seed)
    markers, known = model.vocabulary.encode([START, END]), len(model.vocabulary.words)
    tables = [
        table * ~np.isin(model.trie.words(depth), markers) for depth, table in enumerate(model.probabilities)
    ]
    sampler = _Sampler(model.trie, [tables[0] / tables[0].sum(), *tables[1:]])
    words = [*model.vocabulary.words, *map(_name, range(_LISTED_NAMES))]
    spelt = np.array([[f"{word} ", f"{word}\n"] for word in words], object)
    zipf = (1 / np.arange(100, 100 + _LISTED_NAMES)).cumsum()
    steps: list[Ints] = [np.full(_TOKEN_STREAMS, model.vocabulary.ids[START])] * 2
    while True:
        steps = steps[-2:]
        for _ in range(_TOKEN_STEPS):
            steps.append(sampler.after(steps[-2], steps[-1], rng))
        ids = np.stack(steps[2:], axis=1).ravel()
        at = (rng.random(len(ids)) < _NAME_SHARE).nonzero()[0]
        ids[at] = known + zipf.searchsorted(rng.random(len(at)) * zipf[-1])
        yield spelt[ids, (rng.random(len(ids)) < 1 / _LINE_TOKENS).astype(int)].tolist()


def _english() -> BackoffModel:
    model = load(str(metadata.distribution("pocketsphinx").locate_file(_TRIGRAMS)))
    assert isinstance(model, BackoffModel)
    return model


def _name(rank: int) -> str:
    number, name = (rank + len(_SYLLABLES)) % len(_SYLLABLES) ** 4, ""
    while number:
        number, digit = divmod(number, len(_SYLLABLES))
        name += _SYLLABLES[digit]
    return name.capitalize() or "Ba"
