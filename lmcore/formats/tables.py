"""A corpus in, its n-grams and their counts out, as plain SQLite tables.

There is a table for each order: `ngrams_1(w1, count)`, `ngrams_2(w1, w2, count)` and so on.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from lmcore.errors import InputError
from lmcore.estimators.tables import Counts
from lmcore.formats.atomic import replacing

_BATCH = 100_000


def write_tables(counts: Counts, path: Path) -> None:
    """The file is whole or not there."""
    try:
        with replacing(path) as scratch, closing(sqlite3.connect(scratch)) as database, database:
            database.execute("PRAGMA journal_mode = OFF")  # A scratch file that fails is thrown away.
            for order in range(1, counts.order + 1):
                _write_order(database, counts, order)
    except sqlite3.Error as error:
        raise InputError(f"The tables cannot be written: {error}.") from error


def _write_order(database: sqlite3.Connection, counts: Counts, order: int) -> None:
    names = [f"w{place}" for place in range(1, order + 1)]
    database.execute(
        f"CREATE TABLE ngrams_{order} ({', '.join(f'{name} TEXT NOT NULL' for name in names)}, "
        f"count INTEGER NOT NULL, PRIMARY KEY ({', '.join(names)})) WITHOUT ROWID"
    )
    trie, found = counts.ngrams.trie, counts.ngrams.counts[order - 1]
    histories, seen = [trie.histories(depth) for depth in range(order)], found.nonzero()[0]
    for start in range(0, len(seen), _BATCH):
        rows = seen[start : start + _BATCH]
        columns = [found[rows].tolist()]
        for depth in reversed(range(order)):
            columns.insert(0, counts.vocabulary.decode(trie.words(depth, rows)))
            rows = histories[depth][rows]
        database.executemany(
            f"INSERT INTO ngrams_{order} VALUES ({'?, ' * order}?)", zip(*columns, strict=True)
        )
