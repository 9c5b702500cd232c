"""Packs the prose of some files for one transaction, before the store is locked.

Each text is packed as it comes. It is then still in the processor's cache, and the store is not yet locked.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import count
from typing import NamedTuple

import numpy as np

from lmcore.arrays import Ints
from lmcore.counts.sqlite.blobs import from_spellings
from lmcore.text.prose import Prose


class Entry(NamedTuple):
    """One file: a stamp that changes when it does, and its prose or the reason why it has none."""

    stamp: str
    prose: Prose | None
    problem: str | None = None
    encoding: str | None = None
    """Unless it is UTF-8."""


class PackedText(NamedTuple):
    digest: str
    numbers: Ints
    """Each token's place in the batch's `words`."""
    spelt: str


class PackedFile(NamedTuple):
    stamp: str
    text: PackedText | None
    problem: str | None
    encoding: str | None


class Batch:
    def __init__(self, entries: Mapping[str, Entry | None]) -> None:
        """None removes a file."""
        self.files: dict[str, PackedFile | None] = {}
        self.words: dict[str, int] = defaultdict(count().__next__)
        self.spellings: Counter[tuple[str, int]] = Counter()
        """Of all its texts, copies included."""
        for name, entry in entries.items():
            self.add(name, entry)

    def add(self, name: str, entry: Entry | None) -> None:
        """A name that has been given prose must not come again."""
        text = self._pack(entry.prose) if entry and entry.prose else None
        self.files[name] = PackedFile(entry.stamp, text, entry.problem, entry.encoding) if entry else None

    def _pack(self, prose: Prose) -> PackedText:
        spelt = from_spellings(prose.spellings)
        digest = hashlib.sha256(" ".join([*prose.words, spelt]).encode()).hexdigest()
        self.spellings.update(prose.spellings.elements())  # Given a mapping, it would loop in Python.
        numbers = np.fromiter(map(self.words.__getitem__, prose.words), np.int32, len(prose.words))
        return PackedText(digest, numbers, spelt)
