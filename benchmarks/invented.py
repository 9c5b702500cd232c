"""A seed in, English prose of any length out: sentences drawn from the base's trigrams, with invented names.

No passage is a copy of another, and the names keep the vocabulary growing as a real one does.
"""

import shutil
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from foreword.workspace.base import english_file
from lmcore import BackoffModel, load
from lmcore.arrays import Ints
from lmcore.counts.vocabulary import END, START

_NAME_SHARE, _NAME_ZIPF, _COMMA_SHARE = 0.06, 1.15, 0.05
_SYLLABLES = [c + v for c in "bdfghklmnprstvwz" for v in ("a", "e", "i", "o", "u", "ar", "en", "il")]
_SHORTEST, _LONGEST = 4, 40
_STREAMS, _STEPS = 2000, 300
"""So many runs of sentences are drawn side by side, each of so many tokens."""
_WORDS_PER_FILE, _FILES_PER_FOLDER, _SENTENCES_PER_PARAGRAPH = 2000, 100, 5


class Inventor:
    def __init__(self) -> None:
        model = load(english_file())
        assert isinstance(model, BackoffModel)
        self._trie, self._vocabulary = model.trie, model.vocabulary
        self._totals = [np.append(0, table.cumsum(dtype=np.float64)) for table in model.probabilities]
        self._firsts = [
            self._trie.histories(depth).searchsorted(np.arange(self._trie.history_count(depth) + 2))
            for depth in range(model.order)
        ]
        """The first row of each history's followers. MISSING, as an index, finds none."""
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
            columns.append(drawn := np.where(lengths < _LONGEST, self._draw(earlier, last, rng), end))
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

    def _draw(self, earlier: Ints, last: Ints, rng: np.random.Generator) -> Ints:
        """A listed follower of the longest history, with its own probability; or else one of a shorter."""
        drawn: Ints = np.zeros(len(last), np.int64)
        waiting: Ints = np.arange(len(last))
        for depth, histories in (2, self._trie.find(1, earlier, last)), (1, last), (0, drawn.copy()):
            totals, firsts, histories = self._totals[depth], self._firsts[depth], histories[waiting]
            points = totals[firsts[histories]] + rng.random(len(waiting))
            is_listed = points < totals[firsts[histories + 1]]
            rows = totals.searchsorted(points[is_listed], "right") - 1
            drawn[waiting[is_listed]], waiting = self._trie.words(depth, rows), waiting[~is_listed]
        return drawn


def _name(rank: int) -> str:
    number, name = (rank + len(_SYLLABLES)) % len(_SYLLABLES) ** 4, ""
    while number:
        number, digit = divmod(number, len(_SYLLABLES))
        name += _SYLLABLES[digit]
    return name.capitalize() or "Ba"
