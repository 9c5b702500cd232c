"""A back-off model in the form that takes least room, and that is queried where it lies in its file.

A key takes 4 bytes and not 8: only its low 32 bits are kept, with a short directory of where the high bits change.
A quantised probability or weight takes one byte, or two: its index in a table of values (Whittaker and Raj 2001).
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from lmcore.arrays import MISSING, Floats, Ints, sums
from lmcore.compression.ngrams import ngrams_only
from lmcore.counts.keys import pack
from lmcore.counts.trie import Trie
from lmcore.errors import InputError
from lmcore.estimators.backoff import BackoffModel
from lmcore.model import LanguageModel
from lmcore.vocabulary import Vocabulary

Arrays = Mapping[str, NDArray[Any]]

_LOW_BITS = 32
_LOW = (1 << _LOW_BITS) - 1
_LLOYD_ROUNDS = 30


def compact(model: LanguageModel, bits: int | None = None) -> BackoffModel:
    """The same model in less room, which `save` keeps so. With `bits`, its values are rounded to so many.

    The probabilities of single words are never rounded.
    """
    model = ngrams_only(model, "made compact")
    if bits is not None and not 2 <= bits <= 16:
        raise InputError(f"Quantise to from 2 to 16 bits, not {bits}. 8 costs little.")
    arrays, shift = dict[str, NDArray[Any]](), len(model.vocabulary.words).bit_length()
    for depth in range(model.order):
        keys = model.trie.histories(depth) << shift | model.trie.words(depth)
        highs = np.arange((model.trie.history_count(depth) << shift >> _LOW_BITS) + 2)
        arrays[f"lows.{depth}"], arrays[f"starts.{depth}"] = (
            (keys & _LOW).astype(np.uint32),
            keys.searchsorted(highs << _LOW_BITS),
        )
    for name, tables in {"probabilities": model.probabilities, "weights": model.weights}.items():
        for depth, table in enumerate(tables):
            arrays[f"{name}.{depth}"] = table[:].astype(np.float32)
            if bits and (depth or name == "weights"):
                arrays[f"{name}.{depth}"], arrays[f"{name}.{depth}.values"] = _quantised(table[:], bits)
    made = CompactModel(model.vocabulary, model.order, arrays)
    made.scheme, made.is_normalised = model.scheme, model.is_normalised
    return made


def unrounded(model: LanguageModel, verb: str) -> BackoffModel:
    """Rounded probabilities can sum past 1, which would leave nothing for the words that a history does not list."""
    model = ngrams_only(model, verb)
    if any(isinstance(table, _Coded) for table in model.probabilities):
        raise InputError(
            f"A quantised model cannot be {verb}. Use the one that it was made from, and quantise last."
        )
    return model


def _quantised(values: Floats, bits: int) -> tuple[NDArray[Any], NDArray[np.float32]]:
    """Codes and their values, by Lloyd's algorithm on the logarithms. 0 and 1 stay exact, as they have meanings."""
    is_rounded = (values != 0) & (values != 1)
    logs, which, counts = np.unique(
        np.log(values[is_rounded], dtype=np.float32), return_inverse=True, return_counts=True
    )
    centres, room = logs.astype(np.float64), 2**bits - 2
    if len(logs) > room:  # Half by rank and half by value, so that neither the crowd nor the extremes lose.
        spread = counts.cumsum() / counts.sum() + (logs - logs[0]) / (logs[-1] - logs[0])
        centres = np.unique(np.interp((np.arange(room) + 0.5) * 2 / room, spread, logs))
    for _ in range(_LLOYD_ROUNDS if len(logs) > room else 0):
        nearest = ((centres[1:] + centres[:-1]) / 2).searchsorted(logs)
        sizes = sums(nearest, counts)
        centres = sums(nearest, counts * logs.astype(np.float64))[sizes > 0] / sizes[sizes > 0]
    codes = (values == 1).astype(np.uint8 if bits <= 8 else np.uint16)
    codes[is_rounded] = 2 + ((centres[1:] + centres[:-1]) / 2).searchsorted(logs)[which]
    return codes, np.array([0, 1, *np.exp(centres)], np.float32)


class CompactModel(BackoffModel):
    def __init__(self, vocabulary: Vocabulary, order: int, arrays: Arrays) -> None:
        def table(name: str) -> Floats:
            is_coded = f"{name}.values" in arrays
            return cast(Floats, _Coded(arrays[name], arrays[f"{name}.values"])) if is_coded else arrays[name]

        self.arrays = arrays
        super().__init__(
            vocabulary,
            _CompactTrie(arrays, order, len(vocabulary.words).bit_length()),
            [table(f"probabilities.{depth}") for depth in range(order)],
            [table(f"weights.{depth}") for depth in range(order - 1)],
        )


class _Coded:
    """Stands in for an array of values, as far as indexing it goes."""

    def __init__(self, codes: NDArray[Any], values: Floats) -> None:
        self._codes, self._values = codes, values

    def __len__(self) -> int:
        return len(self._codes)

    def __getitem__(self, rows: Any) -> Floats:
        return cast(Floats, self._values[self._codes[rows]])


class _CompactTrie(Trie):
    """A key here is `history << shift | word`, so the followers of a history share their high bits."""

    def __init__(self, arrays: Arrays, order: int, shift: int) -> None:
        self._lows = [arrays[f"lows.{depth}"] for depth in range(order)]
        self._starts: list[list[int]] = [arrays[f"starts.{depth}"].tolist() for depth in range(order)]
        self._shift = shift

    @cached_property
    def keys(self) -> list[Ints]:  # type: ignore[override]
        """In the usual form, for whatever rewrites the whole model."""
        return [pack(self.histories(depth), self.words(depth)) for depth in range(self.order)]

    @property
    def order(self) -> int:
        return len(self._lows)

    def size(self, depth: int) -> int:
        return len(self._lows[depth])

    def histories(self, depth: int) -> Ints:
        sizes = np.diff(self._starts[depth])
        return cast(
            Ints, (np.arange(len(sizes)).repeat(sizes) << _LOW_BITS | self._lows[depth]) >> self._shift
        )

    def words(self, depth: int, rows: slice | Ints = slice(None)) -> Ints:
        return cast(Ints, (self._lows[depth][rows] & (1 << self._shift) - 1).astype(np.int64))

    def search(self, depth: int, histories: Ints, words: Ints) -> tuple[Ints, Ints]:
        keys = histories.astype(np.int64) << self._shift | words
        rising = (keys >= 0).nonzero()[0]
        keys, starts = keys[rising := rising[keys[rising].argsort()]], self._starts[depth]
        rows = np.full(len(keys), MISSING)
        for high, first, last in _runs(keys >> _LOW_BITS):
            if len(table := self._lows[depth][starts[high] : starts[high + 1]]):
                found = table.searchsorted(lows := (keys[first:last] & _LOW).astype(np.uint32))
                rows[first:last] = np.where(
                    table.take(found, mode="clip") == lows, starts[high] + found, MISSING
                )
        return rising[rows >= 0], rows[rows >= 0]

    def index(self, ids: Sequence[int]) -> int:
        found = 0
        for depth, word in enumerate(ids[: self.order]):
            rows = self._between(depth, key := found << self._shift | word, key) if word >= 0 else slice(0, 0)
            if rows.start == rows.stop:
                return MISSING
            found = rows.start
        return found

    def followers(self, depth: int, history: int) -> slice:
        return self._between(depth, history << self._shift, (history + 1 << self._shift) - 1)

    def _between(self, depth: int, least: int, most: int) -> slice:
        first, last = self._starts[depth][least >> _LOW_BITS : (least >> _LOW_BITS) + 2]
        table = self._lows[depth][first:last]
        # Given a Python integer, numpy would widen the whole table.
        ends = (
            table.searchsorted(np.uint32(least & _LOW)),
            table.searchsorted(np.uint32(most & _LOW), "right"),
        )
        return slice(first + int(ends[0]), first + int(ends[1]))


def _runs(values: Ints) -> Iterator[tuple[int, int, int]]:
    """Each value of a sorted array, and where it begins and ends."""
    distinct, firsts = np.unique(values, return_index=True)
    return zip(distinct.tolist(), firsts.tolist(), [*firsts[1:].tolist(), len(values)], strict=False)
