"""An n-gram model with the calls of the `kenlm` package. Write `from lmcore import kenlm` for `import kenlm`."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import log10
from typing import Any, NamedTuple

import numpy as np

from lmcore.arrays import MISSING
from lmcore.counts.keys import SHIFT
from lmcore.errors import InputError
from lmcore.estimators.backoff import BackoffModel
from lmcore.formats.files import load
from lmcore.model import LanguageModel as _AnyModel
from lmcore.vocabulary import END, START, UNKNOWN

__all__ = ["Config", "FullScoreReturn", "LanguageModel", "Model", "State"]

_WORD = re.compile(r"[^ \t\n\r\f\v]+")
_IMPOSSIBLE, _NO_UNKNOWN = -99.0, -100.0
"""What ARPA writes for the logarithm of 0, and what KenLM gives an unknown word where there is no `<unk>`."""


class State:
    """What a model remembers of the words so far. Equal states have the same future."""

    __slots__ = ("_rows",)

    def __init__(self) -> None:
        self._rows: tuple[int, ...] = ()
        """Where the last word, the last two, and so on, stand in their tables."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self._rows == other._rows

    def __hash__(self) -> int:
        return hash(self._rows)


class FullScoreReturn(NamedTuple):
    log_prob: float
    ngram_length: int
    oov: bool


class Config:
    """Its options are about how KenLM loads a file. They can be set, and have no effect here."""


class Model:
    """Of a file that `lmcore.load` reads, or of a model in memory. Logarithms are to base 10."""

    def __init__(
        self, path: str | bytes | os.PathLike[str] | _AnyModel, config: Config | None = None
    ) -> None:
        model = path if isinstance(path, _AnyModel) else load(os.fsdecode(path))
        self.path = None if isinstance(path, _AnyModel) else os.fsencode(os.path.abspath(path))
        if not isinstance(model, BackoffModel) or not model.is_normalised:
            raise InputError(
                "These calls need one n-gram model of probabilities. For any other, use `sentence_log_probabilities`."
            )
        self._model, self._ids, self.order = model, model.vocabulary.ids, model.order
        self._keys, self._probabilities, self._weights = (
            list(map(_items, tables)) for tables in (model.trie.keys, model.probabilities, model.weights)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._model,)

    def __contains__(self, word: str) -> bool:
        return word in self._ids and word != UNKNOWN

    def score(self, sentence: str | bytes, bos: bool = True, eos: bool = True) -> float:
        return sum([found.log_prob for found in self.full_scores(sentence, bos, eos)], 0.0)

    def perplexity(self, sentence: str | bytes) -> float:
        return float(10 ** (-self.score(sentence) / (len(_words(sentence)) + 1)))

    def full_scores(
        self, sentence: str | bytes, bos: bool = True, eos: bool = True
    ) -> Iterator[FullScoreReturn]:
        state = State()
        if bos:
            self.BeginSentenceWrite(state)
        for word in _words(sentence) + [END] * eos:
            yield self.BaseFullScore(state, word, state)

    def BeginSentenceWrite(self, state: State) -> None:
        state._rows = (self._ids[START],) if self.order > 1 and START in self._ids else ()

    def NullContextWrite(self, state: State) -> None:
        state._rows = ()

    def BaseScore(self, in_state: State, word: str, out_state: State) -> float:
        return self._step(in_state, word, out_state)[0]

    def BaseFullScore(self, in_state: State, word: str, out_state: State) -> FullScoreReturn:
        return FullScoreReturn(*self._step(in_state, word, out_state))

    def _step(self, in_state: State, word: str, out_state: State) -> tuple[float, int, bool]:
        if (index := self._ids.get(word)) is None:
            word = self._model.scheme.token(word, self._ids)
            index = self._ids.get(word)
        chance, length = 1.0 if index is None else self._probabilities[0][index], 1
        rows = [MISSING if index is None else index]
        for depth, history in enumerate(in_state._rows, 1):
            row = MISSING
            if history != MISSING:
                keys, key = self._keys[depth], history << SHIFT | rows[0]
                row = bisect_left(keys, key)
                if row < len(keys) and keys[row] == key:
                    chance, length = self._probabilities[depth][row], depth + 1
                else:
                    chance, row = chance * self._weights[depth - 1][history], MISSING
            rows.append(row)
        out_state._rows = tuple(rows[: min(length, self.order - 1)])
        log = log10(chance) if chance else _IMPOSSIBLE
        return log + _NO_UNKNOWN * (index is None), length, word == UNKNOWN


def _words(sentence: str | bytes) -> list[str]:
    return _WORD.findall(sentence if isinstance(sentence, str) else sentence.decode(errors="replace"))


def _items(table: Any) -> Sequence[Any]:
    """An item of a memoryview comes as a Python number, several times quicker than one of an array."""
    array: Any = np.ascontiguousarray(table[:])
    items: Sequence[Any] = memoryview(array).cast("B").cast(array.dtype.char) if len(array) else ()
    return items


LanguageModel = Model
