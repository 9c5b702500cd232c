"""Named texts in, a snapshot of their counts out, with SQLite as the truth in between.

After every transaction, `arrays` plus `changes` equal the counts of `texts`, or `arrays` is empty
and the next reader counts afresh. Several processes may share a store; each object is for one
thread at a time.
"""

import hashlib
import json
import secrets
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lmcore.arrays import Ints
from lmcore.counts.layers import AdjustedCounts, Layer
from lmcore.counts.ledger import START_ID, Ledger
from lmcore.counts.schema import connect, transaction
from lmcore.counts.snapshot import Snapshot
from lmcore.counts.trie import Trie
from lmcore.model import Tokens
from lmcore.text.prose import Prose

ORDER = 4
MOST_CHANGES = 40_000
"""Past this many changed tokens, all is counted again. Every save pays for the changes so far."""
_SAMPLE_STRETCH, _SAMPLE_TOKENS, _SAMPLE_SHARE = 3000, 20_000, 0.3
"""A sample is whole files, or stretches of long ones, up to so many tokens and this share of all."""
_EXCERPTS, _EXCERPT_TOKENS = 30, 120


class Entry(NamedTuple):
    """One file: a stamp that changes when it does, and its prose or the reason why it has none."""

    stamp: str
    prose: Prose | None
    problem: str | None = None


class CountStore:
    def __init__(self, path: Path | None = None) -> None:
        self._db = connect(path)
        self._ledger: tuple[str, Ledger] | None = None
        self._bottom: tuple[str, AdjustedCounts] | None = None

    def close(self) -> None:
        self._db.close()

    @property
    def revision(self) -> str:
        """Changes whenever any process changes the counts."""
        return self._fact("revision")

    def stamps(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT name, stamp FROM files").fetchall())

    def problems(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT name, problem FROM files WHERE problem NOT NULL ORDER BY name"))

    def update(self, entries: Mapping[str, Entry | None]) -> None:
        """Add, replace or (with None) remove files, all or none. Copies of one text count once."""
        with self._writing() as ledger:
            added: list[Ints] = []
            removed: list[Ints] = []
            spellings: Counter[tuple[str, int]] = Counter()
            released = []
            for name, entry in entries.items():
                released += self._db.execute("SELECT digest FROM files WHERE name = ?", [name]).fetchall()
                self._db.conn.execute("DELETE FROM files WHERE name = ?", [name])
                if entry is None:
                    continue
                digest = None if entry.prose is None else self._keep(entry.prose, ledger, added, spellings)
                self._db.conn.execute(
                    "INSERT INTO files VALUES (?, ?, ?, ?)", [name, entry.stamp, digest, entry.problem]
                )
            for (digest,) in released:
                self._release(digest, removed, spellings)
            if added or removed:
                ledger.record(added, removed, spellings)
                self._log(added, removed)
                self._renew("revision")
                if len(removed) > len(added):
                    self._renew("erasure")

    def tidy(self) -> None:
        """Count afresh if a whole text has gone, so that no trace of its sentences stays in the file."""
        if self._fact("erasure"):
            with self._writing():
                self._recount()
            self._db.vacuum()
            self._db.conn.execute("DELETE FROM facts WHERE name = 'erasure'")

    def snapshot(self) -> Snapshot:
        with transaction(self._db):
            if self._fact("counted"):
                return self._snapshot()
        with self._writing():
            if not self._fact("counted"):
                self._recount()
            return self._snapshot()

    def without(self, name: str, known: Snapshot | None) -> tuple[str, Callable[[], Snapshot]]:
        """A mark of all texts but one file's, and a way to get their counts. Saving that file changes neither."""
        with transaction(self._db):
            is_current = known is not None and known.revision == self.revision
            own = "(SELECT digest FROM files WHERE name = ?)"
            text = self._db.execute(
                f"SELECT ids, spellings FROM texts WHERE digest IS {own}", [name]
            ).fetchone()
            others = self._db.execute(
                f"SELECT digest FROM texts WHERE digest IS NOT {own} ORDER BY 1", [name]
            ).fetchall()
        if not known or not is_current:
            return self.without(name, self.snapshot())
        mark = hashlib.sha256(repr(others).encode()).hexdigest()
        return mark, lambda: known.without(_ids(text[0]), _spellings(text[1])) if text else known

    def _keep(
        self, prose: Prose, ledger: Ledger, added: list[Ints], spellings: Counter[tuple[str, int]]
    ) -> str:
        spelt = json.dumps([(*key, number) for key, number in prose.spellings.items()], ensure_ascii=False)
        digest = hashlib.sha256(" ".join([*prose.words, spelt]).encode()).hexdigest()
        if not self._db.execute("SELECT 1 FROM texts WHERE digest = ?", [digest]).fetchone():
            tokens = Tokens.of(prose.words)
            added.append(ids := ledger.encode(tokens.vocabulary.words)[tokens.ids])
            spellings.update(prose.spellings)
            self._db.conn.execute(
                "INSERT INTO texts VALUES (?, ?, ?, ?)", [digest, len(ids), _blob(ids), spelt]
            )
        return digest

    def _release(self, digest: str | None, removed: list[Ints], spellings: Counter[tuple[str, int]]) -> None:
        unused = "FROM texts WHERE digest = :d AND NOT EXISTS (SELECT 1 FROM files WHERE digest = :d)"
        for ids, spelt in self._db.execute(f"SELECT ids, spellings {unused}", {"d": digest}).fetchall():
            removed.append(_ids(ids))
            spellings.subtract(_spellings(spelt))
            self._db.conn.execute(f"DELETE {unused}", {"d": digest})

    def _log(self, added: list[Ints], removed: list[Ints]) -> None:
        if len(added) == len(removed) == 1:
            added[0], removed[0] = _differing_sentences(added[0], removed[0])
        logged = self._db.execute("SELECT total(length(ids)) / 4 FROM changes").fetchone()[0]
        if self._fact("counted") and logged + sum(map(len, added + removed)) <= MOST_CHANGES:
            rows = [(sign, _blob(ids)) for sign, texts in ((1, added), (-1, removed)) for ids in texts]
            self._db.conn.executemany("INSERT INTO changes (sign, ids) VALUES (?, ?)", rows)
        else:
            self._drop_counts()

    def _drop_counts(self) -> None:
        for table in "arrays", "changes", "facts WHERE name = 'counted'":
            self._db.conn.execute(f"DELETE FROM {table}")

    def _recount(self) -> None:
        texts = [_ids(ids) for (ids,) in self._db.execute("SELECT ids FROM texts")]
        counts = AdjustedCounts.of(np.concatenate([_ids(b""), *texts]), ORDER, START_ID)
        self._drop_counts()
        self._db.conn.executemany("INSERT INTO arrays VALUES (?, ?)", _to_blobs(counts.layers[0]))
        self._bottom = self._renew("counted"), counts

    def _snapshot(self) -> Snapshot:
        if not self._bottom or self._bottom[0] != self._fact("counted"):
            layer = _from_blobs(dict(self._db.execute("SELECT name, data FROM arrays")))
            self._bottom = self._fact("counted"), AdjustedCounts((layer,), START_ID)
        changes = self._db.execute("SELECT sign, ids FROM changes").fetchall()
        added, removed = ([_ids(ids) for sign, ids in changes if sign == wanted] for wanted in (1, -1))
        counts = self._bottom[1].changed(added, removed)
        return Snapshot(self.revision, *self._current_ledger().freeze(), counts, *self._passages())

    def _passages(self) -> tuple[list[Ints], list[Ints]]:
        """The sample and the excerpts."""
        sizes = self._db.execute("SELECT digest, size FROM texts").fetchall()
        stretches = [(digest, at, size) for digest, size in sizes for at in range(0, size, _SAMPLE_STRETCH)]
        stretches.sort(key=lambda stretch: (zlib.crc32(repr(stretch).encode()), stretch))
        room = min(_SAMPLE_SHARE * sum(size for _, size in sizes), _SAMPLE_TOKENS)
        sample: list[Ints] = []
        excerpts: list[Ints] = []
        for digest, at, size in stretches:
            fits = min(size - at, _SAMPLE_STRETCH) <= room
            if fits or len(excerpts) < _EXCERPTS:
                ids = _ids(self._db.execute("SELECT ids FROM texts WHERE digest = ?", [digest]).fetchone()[0])
                bounds = _sentence_bounds(ids)
                first, last = bounds[bounds.searchsorted([at, min(at + _SAMPLE_STRETCH, size)])]
                if first < last and len(excerpts) < _EXCERPTS:
                    middle = max((first + last - _EXCERPT_TOKENS) // 2, first)
                    excerpts.append(ids[middle:last][:_EXCERPT_TOKENS].copy())
                if first < last and fits:
                    sample.append(ids[first:last].copy())
                    room -= last - first
        return sample, excerpts

    @contextmanager
    def _writing(self) -> Iterator[Ledger]:
        try:
            with transaction(self._db, write=True):
                yield (ledger := self._current_ledger())
                self._ledger = self.revision, ledger
        except BaseException:
            self._ledger = None  # It may hold changes that were rolled back.
            raise

    def _current_ledger(self) -> Ledger:
        if not self._ledger or self._ledger[0] != self.revision:
            self._ledger = self.revision, Ledger(self._db)
        return self._ledger[1]

    def _fact(self, name: str) -> str:
        row = self._db.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return str(row[0]) if row else ""

    def _renew(self, name: str) -> str:
        self._db.conn.execute(
            "INSERT OR REPLACE INTO facts VALUES (?, ?)", [name, value := secrets.token_hex(8)]
        )
        return value


def _blob(ids: Ints) -> bytes:
    return ids.astype("<i4", copy=False).tobytes()


def _ids(blob: bytes) -> Ints:
    return np.frombuffer(blob, "<i4")


def _spellings(spelt: str) -> dict[tuple[str, int], int]:
    return {(form, place): number for form, place, number in json.loads(spelt)}


def _to_blobs(layer: Layer) -> Iterator[tuple[str, bytes]]:
    yield "spectrum", _blob(layer.spectrum)
    for depth in range(ORDER):
        yield f"keys.{depth}", layer.trie.keys[depth].astype("<i8", copy=False).tobytes()
        yield f"counts.{depth}", _blob(layer.counts[depth])
        yield f"tallies.{depth}", _blob(layer.tallies[depth])


def _from_blobs(blobs: dict[str, bytes]) -> Layer:
    return Layer(
        Trie([np.frombuffer(blobs[f"keys.{depth}"], "<i8") for depth in range(ORDER)]),
        [_ids(blobs[f"counts.{depth}"]) for depth in range(ORDER)],
        [_ids(blobs[f"tallies.{depth}"]).reshape(-1, 4) for depth in range(ORDER)],
        _ids(blobs["spectrum"]).reshape(-1, 4),
    )


def _sentence_bounds(ids: Ints) -> Ints:
    return np.append((ids == START_ID).nonzero()[0], len(ids))


def _differing_sentences(new: Ints, old: Ints) -> tuple[Ints, Ints]:
    """Two texts without the sentences that open and close both, which is most of a saved file."""

    def agreement(a: Ints, b: Ints) -> int:
        shorter = min(len(a), len(b))
        return int(np.append(a[:shorter] != b[:shorter], True).argmax())

    bounds = _sentence_bounds(new)
    head = bounds[bounds <= agreement(new, old)][-1]
    tail = len(new) - bounds[bounds >= len(new) - agreement(new[head:][::-1], old[head:][::-1])][0]
    return new[head : len(new) - tail], old[head : len(old) - tail]
