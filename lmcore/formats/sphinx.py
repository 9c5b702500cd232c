"""Reads CMU Sphinx's binary trigram format as a back-off model.

The file is little-endian, and its numbers are logarithms to base 1.0001:

1. a magic text, the order (uint8), a count for each order (uint32), an unused int32;
2. three code books of 65,536 float32: bigram probabilities, bigram weights, trigram probabilities;
3. V + 1 unigrams: probability, weight (float32), index of the first bigram (uint32);
4. bigrams, packed from the low bit: word, weight code, probability code, index of the first trigram;
5. trigrams, likewise: word, probability code;
6. a length (int32), then the words, each ended by NUL.

Its trie runs backwards, from the predicted word to the words before it.
"""

from itertools import accumulate
from pathlib import Path

import numpy as np

from lmcore.arrays import Floats, Ints
from lmcore.counts.keys import pack
from lmcore.counts.trie import Trie
from lmcore.errors import InputError
from lmcore.estimators.backoff import BackoffModel
from lmcore.vocabulary import Vocabulary

MAGIC = b"Trie Language Model"
_CODE_BITS = 16
_UNIGRAM = np.dtype([("probability", "<f4"), ("weight", "<f4"), ("first", "<u4")])


def read_sphinx(path: Path) -> BackoffModel:
    data = path.read_bytes()
    if not data.startswith(MAGIC + b"\x03"):
        raise InputError(f"{path}: not a Sphinx trigram model. Convert it to ARPA first.")
    try:
        return _parse(data)
    except (ValueError, IndexError, TypeError) as error:
        raise InputError(f"{path}: this Sphinx model is damaged or cut short. Install it again.") from error


def _parse(data: bytes) -> BackoffModel:
    size, bigram_room, trigram_room = np.frombuffer(data, "<u4", 3, len(MAGIC) + 1).tolist()
    at = len(MAGIC) + 17
    books = _linear(np.frombuffer(data, "<f4", 3 << _CODE_BITS, at).reshape(3, -1))
    unigrams = np.frombuffer(data, _UNIGRAM, size + 1, at := at + books.nbytes)
    at += unigrams.nbytes

    widths = [size.bit_length(), _CODE_BITS, _CODE_BITS, trigram_room.bit_length()]
    before, weight_codes, codes, firsts = _unpack(data, at, int(unigrams["first"][-1]) + 1, widths)
    before, weight_codes, codes = before[:-1], weight_codes[:-1], codes[:-1]
    at += _packed_size(bigram_room, widths)
    predicted = np.repeat(np.arange(size, dtype=np.int32), np.diff(unigrams["first"]))
    keys = pack(before, predicted)
    order = keys.argsort()
    trie = Trie([np.arange(size), keys[order]])
    probabilities = [_linear(unigrams["probability"][:-1]), books[0][codes[order]]]
    weights = [_linear(unigrams["weight"][:-1]), books[1][weight_codes[order]]]

    earliest, codes = _unpack(data, at, int(firsts[-1]), widths[:2])
    at += _packed_size(trigram_room, widths[:2])
    histories = trie.find(1, earliest, np.repeat(before, np.diff(firsts)))
    keys = pack(histories, np.repeat(predicted, np.diff(firsts)))
    order = keys.argsort()[np.count_nonzero(histories < 0) :]
    trie.keys.append(keys[order])
    probabilities.append(books[2][codes[order]])

    words = data[at + 4 :].decode().split("\0")[:-1]
    if len(words) != size:
        raise ValueError("the list of words is incomplete")
    return BackoffModel(Vocabulary(words), trie, probabilities, weights)


def _linear(logarithms: Floats) -> Floats:
    return np.power(1.0001, logarithms.astype(np.float64)).astype(np.float32)


def _packed_size(count: int, widths: list[int]) -> int:
    return ((count + 1) * sum(widths) + 7) // 8 + 8


def _unpack(data: bytes, at: int, count: int, widths: list[int]) -> list[Ints]:
    """The columns of `count` bit-packed records."""
    windows = np.ndarray(len(data) - at - 7, "<i8", data, at, strides=(1,))
    columns: list[Ints] = []
    for offset, width in zip(accumulate([0, *widths]), widths, strict=False):
        bits = np.arange(count) * sum(widths) + offset
        columns.append((windows[bits >> 3] >> (bits & 7) & (1 << width) - 1).astype(np.int32))
    return columns
