"""The `words` and `spellings` tables, with a copy in memory so that a save need not read them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, count

import numpy as np
from sqlite_utils import Database

from lmcore.arrays import Ints
from lmcore.counts.spellings import Spellings
from lmcore.counts.vocabulary import END, START, UNKNOWN, Vocabulary

_RESERVED = [START, END, UNKNOWN]
START_ID = _RESERVED.index(START)


class DamageError(ValueError):
    """What is stored is not what was written. SQLite itself notices only damage to its own structure."""


class Ledger:
    """A word whose count falls to 0 is erased and its id used again.

    That is safe because counts only ever add up: by then every n-gram with that id counts 0 too.
    """

    def __init__(self, db: Database) -> None:
        self._db = db
        rows = db.execute("SELECT id, word, count FROM words ORDER BY id").fetchall()
        self._words = _RESERVED + [""] * (rows[-1][0] + 1 - len(_RESERVED) if rows else 0)
        self._counts = np.zeros(len(self._words), np.int64)
        for index, word, number in rows:
            self._words[index], self._counts[index] = word, number
        self._ids = {word: index for index, word in enumerate(self._words) if word}
        rows = db.execute("SELECT form, place, count FROM spellings").fetchall()
        self._spellings = Spellings()
        self._spellings.add({(form, place): number for form, place, number in rows})

    def encode(self, words: Sequence[str]) -> Ints:
        """Ids for distinct words. New ones must then be passed to `record`."""
        new = [word for word in words if word not in self._ids]
        vacant = len(self._words) - len(self._ids)
        free = chain((index for index, word in enumerate(self._words) if not word), count(len(self._words)))
        for word, index in zip(new, free if vacant else count(len(self._words)), strict=False):
            self._ids[word] = index
        self._words += [""] * (len(new) - vacant)
        for word in new:
            self._words[self._ids[word]] = word
        return np.array([self._ids[word] for word in words], np.int32)

    def record(
        self, added: Iterable[Ints], removed: Iterable[Ints], spellings: Counter[tuple[str, int]]
    ) -> None:
        size = len(self._words)
        change = np.bincount(np.concatenate([np.empty(0, np.int32), *added]), minlength=size)
        change -= np.bincount(np.concatenate([np.empty(0, np.int32), *removed]), minlength=size)
        change[: len(_RESERVED)] = 0
        self._counts = np.append(self._counts, np.zeros(size - len(self._counts), np.int64)) + change
        touched = change.nonzero()[0]
        rows = [
            (i, self._words[i], n)
            for i, n in zip(touched.tolist(), self._counts[touched].tolist(), strict=True)
        ]
        run = self._db.conn.executemany
        run("INSERT OR REPLACE INTO words VALUES (?, ?, ?)", [row for row in rows if row[2]])
        run("DELETE FROM words WHERE id = ?", [row[:1] for row in rows if not row[2]])
        for index, word, number in rows:
            if not number:
                self._words[index] = ""
                del self._ids[word]

        moved = {key: number for key, number in spellings.items() if number}
        upsert = (
            "INSERT INTO spellings VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count"
        )
        run(upsert, [(*key, number) for key, number in moved.items()])
        run(
            "DELETE FROM spellings WHERE form = ? AND place = ? AND count = 0",
            [k for k in moved if moved[k] < 0],
        )
        self._spellings = self._spellings.plus(moved)

    def verify(self, ids: Ints) -> None:
        """`ids` are all the texts."""
        size, reserved = len(self._counts), len(_RESERVED)
        if ids.max(initial=0) >= size or (np.bincount(ids, minlength=size) != self._counts)[reserved:].any():
            raise DamageError("the words do not add up")

    def freeze(self) -> tuple[Vocabulary, Ints, Spellings]:
        """The words, their counts and their spellings, which later changes leave alone."""
        return Vocabulary(self._words), self._counts, self._spellings
