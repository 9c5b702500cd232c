"""Runs of whole sentences within texts: those that a save changed, and those that stand for all.

Each text is listed in `stretches` under ranks that depend on its content alone. Taking stretches by rank
therefore gives a fair sample, and the same one whatever the order in which the texts were learnt.
"""

import sqlite3
import zlib

import numpy as np

from lmcore.arrays import Ints
from lmcore.counts.sqlite.blobs import to_ids
from lmcore.counts.sqlite.schema import START_ID

_STRETCH, _SAMPLE_TOKENS, _SAMPLE_SHARE = 3000, 20_000, 0.3
"""A sample is whole files, or stretches of long ones, up to so many tokens and this share of all."""
_EXCERPTS, _EXCERPT_TOKENS = 30, 120
_NEXT_STRETCH = """
    SELECT rank, digest, start, size FROM stretches
    WHERE (rank, digest, start) > (?, ?, ?) AND size <= ? ORDER BY rank, digest, start LIMIT 1
"""


def stretches_of(digest: str, size: int) -> list[tuple[int, str, int, int]]:
    """A text's rows in `stretches`."""
    return [
        (zlib.crc32(repr((digest, start, size)).encode()), digest, start, min(size - start, _STRETCH))
        for start in range(0, size, _STRETCH)
    ]


def sample_and_excerpts(connection: sqlite3.Connection, total: int) -> tuple[list[Ints], list[Ints]]:
    """Of a store with `total` tokens."""
    room, reached = min(_SAMPLE_SHARE * total, _SAMPLE_TOKENS), [-1, "", 0]
    sample: list[Ints] = []
    excerpts: list[Ints] = []
    while row := connection.execute(
        _NEXT_STRETCH, [*reached, _STRETCH if len(excerpts) < _EXCERPTS else room]
    ).fetchone():
        reached, (_, digest, start, size) = row[:3], row
        ids = to_ids(connection.execute("SELECT ids FROM texts WHERE digest = ?", [digest]).fetchone()[0])
        bounds = _sentence_bounds(ids)
        first, last = bounds[bounds.searchsorted([start, start + size])].tolist()
        if first < last and len(excerpts) < _EXCERPTS:
            middle = max((first + last - _EXCERPT_TOKENS) // 2, first)
            excerpts.append(ids[middle:last][:_EXCERPT_TOKENS].copy())
        if first < last and size <= room:
            sample.append(ids[first:last].copy())
            room -= last - first
    return sample, excerpts


def differing_sentences(new: Ints, old: Ints) -> tuple[Ints, Ints]:
    """Two texts without the sentences that open and close both, which is most of a saved file."""

    def agreement(a: Ints, b: Ints) -> int:
        shorter = min(len(a), len(b))
        return int(np.append(a[:shorter] != b[:shorter], True).argmax())

    bounds = _sentence_bounds(new)
    head = bounds[bounds <= agreement(new, old)][-1]
    tail = len(new) - bounds[bounds >= len(new) - agreement(new[head:][::-1], old[head:][::-1])][0]
    return new[head : len(new) - tail], old[head : len(old) - tail]


def _sentence_bounds(ids: Ints) -> Ints:
    return np.append((ids == START_ID).nonzero()[0], len(ids))
