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
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lmcore.arrays import Ints
from lmcore.counts.layers import AdjustedCounts
from lmcore.counts.ledger import START_ID, Ledger
from lmcore.counts.schema import connect, transaction
from lmcore.counts.snapshot import Snapshot
from lmcore.counts.texts import (
    differing_sentences,
    layer_from_blobs,
    layer_to_blobs,
    sentence_bounds,
    to_blob,
    to_ids,
    to_spellings,
)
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

    def digests(self) -> dict[str, str]:
        """For each file that was learnt, the digest of its text. Copies share one."""
        return dict(self._db.execute("SELECT name, digest FROM files WHERE digest NOT NULL"))

    def sizes(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT name, size FROM files JOIN texts USING (digest)"))

    def problems(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT name, problem FROM files WHERE problem NOT NULL ORDER BY name"))

    def update(self, entries: Mapping[str, Entry | None], policy: str | None = None) -> None:
        """Add, replace or (with None) remove files, all or none. Copies of one text count once.

        `policy` names what was kept out of the texts. When it changes, `tidy` erases all traces of the old.
        """
        with self._writing() as ledger:
            if policy is not None and policy != self._fact("policy"):
                self._db.conn.execute("INSERT OR REPLACE INTO facts VALUES ('policy', ?)", [policy])
                self._renew("erasure")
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

    def tidy(self, even_if_tidy: bool = False) -> None:
        """Count afresh if a whole text has gone, so that no trace of its sentences stays in the file."""
        if even_if_tidy or self._fact("erasure"):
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

    def without(self, digests: Collection[str], known: Snapshot | None) -> Callable[[], Snapshot]:
        """A way to get the counts without some texts. It needs the database no more."""
        while True:
            with transaction(self._db):
                if known and known.revision == self.revision:
                    query = "SELECT ids, spellings FROM texts WHERE digest = ?"
                    rows = [row for digest in digests for row in self._db.execute(query, [digest])]
                    break
            known = self.snapshot()
        spellings: Counter[tuple[str, int]] = Counter()
        for _, spelt in rows:
            spellings.update(to_spellings(spelt))
        whole, texts = known, [to_ids(ids) for ids, _ in rows]
        return lambda: whole.without(np.concatenate(texts), spellings) if texts else whole

    def texts(self) -> Iterator[tuple[str, list[str]]]:
        """Each distinct text's digest and tokens."""
        with transaction(self._db):
            vocabulary = self._current_ledger().freeze()[0]
            rows = self._db.execute("SELECT digest, ids FROM texts ORDER BY digest").fetchall()
        return ((digest, vocabulary.decode(to_ids(ids))) for digest, ids in rows)

    def occurrences(self, phrase: Sequence[str]) -> Counter[str]:
        """How often each file holds a run of tokens."""
        found: Counter[str] = Counter()
        with transaction(self._db):
            wanted = self._current_ledger().freeze()[0].encode(phrase)
            for name, blob in self._db.execute(
                "SELECT name, ids FROM files JOIN texts USING (digest) ORDER BY name"
            ):
                if len(ids := to_ids(blob)) >= len(wanted):
                    found[name] = int((sliding_window_view(ids, len(wanted)) == wanted).all(axis=1).sum())
        return +found

    def rewrite(
        self,
        is_unwanted: Callable[[str], bool],
        cleanse: Callable[[Prose], Prose],
        rename: Callable[[str], str],
    ) -> None:
        """Cleanse the texts that hold an unwanted word, and rename files. It needs none of the files."""
        entries: dict[str, Entry | None] = {}
        with transaction(self._db):
            vocabulary = self._current_ledger().freeze()[0]
            unwanted = vocabulary.encode(list(filter(is_unwanted, vocabulary)))
            query = "SELECT name, stamp, problem, ids, spellings FROM files LEFT JOIN texts USING (digest)"
            for name, stamp, problem, blob, spelt in self._db.execute(query):
                ids = to_ids(blob or b"")
                if rename(name) != name or np.isin(ids, unwanted).any():
                    prose = (
                        None
                        if problem
                        else cleanse(Prose(vocabulary.decode(ids), Counter(to_spellings(spelt))))
                    )
                    entries |= {name: None} | {rename(name): Entry(stamp, prose, problem)}
        self.update(entries)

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
                "INSERT INTO texts VALUES (?, ?, ?, ?)", [digest, len(ids), to_blob(ids), spelt]
            )
        return digest

    def _release(self, digest: str | None, removed: list[Ints], spellings: Counter[tuple[str, int]]) -> None:
        unused = "FROM texts WHERE digest = :d AND NOT EXISTS (SELECT 1 FROM files WHERE digest = :d)"
        for ids, spelt in self._db.execute(f"SELECT ids, spellings {unused}", {"d": digest}).fetchall():
            removed.append(to_ids(ids))
            spellings.subtract(to_spellings(spelt))
            self._db.conn.execute(f"DELETE {unused}", {"d": digest})

    def _log(self, added: list[Ints], removed: list[Ints]) -> None:
        if len(added) == len(removed) == 1:
            added[0], removed[0] = differing_sentences(added[0], removed[0])
        logged = self._db.execute("SELECT total(length(ids)) / 4 FROM changes").fetchone()[0]
        if self._fact("counted") and logged + sum(map(len, added + removed)) <= MOST_CHANGES:
            rows = [(sign, to_blob(ids)) for sign, texts in ((1, added), (-1, removed)) for ids in texts]
            self._db.conn.executemany("INSERT INTO changes (sign, ids) VALUES (?, ?)", rows)
        else:
            self._drop_counts()

    def _drop_counts(self) -> None:
        for table in "arrays", "changes", "facts WHERE name = 'counted'":
            self._db.conn.execute(f"DELETE FROM {table}")

    def _recount(self) -> None:
        texts = [to_ids(ids) for (ids,) in self._db.execute("SELECT ids FROM texts")]
        self._current_ledger().verify(ids := np.concatenate([to_ids(b""), *texts]))
        counts = AdjustedCounts.of(ids, ORDER, START_ID)
        self._drop_counts()
        self._db.conn.executemany("INSERT INTO arrays VALUES (?, ?)", layer_to_blobs(counts.layers[0]))
        self._bottom = self._renew("counted"), counts

    def _snapshot(self) -> Snapshot:
        if not self._bottom or self._bottom[0] != self._fact("counted"):
            layer = layer_from_blobs(dict(self._db.execute("SELECT name, data FROM arrays")), ORDER)
            self._bottom = self._fact("counted"), AdjustedCounts((layer,), START_ID)
        changes = self._db.execute("SELECT sign, ids FROM changes").fetchall()
        added, removed = ([to_ids(ids) for sign, ids in changes if sign == wanted] for wanted in (1, -1))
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
                ids = to_ids(
                    self._db.execute("SELECT ids FROM texts WHERE digest = ?", [digest]).fetchone()[0]
                )
                bounds = sentence_bounds(ids)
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
