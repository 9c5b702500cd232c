"""The stored form of a text's ids and spellings, and of the bottom layer of counts."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import fields

import numpy as np

from lmcore.arrays import Ints
from lmcore.counts.compact_trie import CompactTable, CompactTrie
from lmcore.counts.layers import Layer
from lmcore.counts.narrow import Narrow
from lmcore.counts.sqlite.database import DamageError

_CHUNK = 1 << 18
"""In bytes. Arrays pass through a buffer that fits the processor's cache, so that none is ever held twice."""
_TYPES = {"keys": "<i8", "small": "i1", "escaped": "<i8", "large": "<i4", "spectrum": "<i4"}
"""By the last part of an array's name."""


def from_ids(ids: Ints) -> bytes:
    return ids.astype("<i4", copy=False).tobytes()


def to_ids(blob: bytes) -> Ints:
    return np.frombuffer(blob, "<i4")


def from_spellings(spellings: Mapping[tuple[str, int], int]) -> str:
    rows = [(form, place, n) for (form, place), n in spellings.items()]
    return json.dumps(rows, ensure_ascii=False, check_circular=False)


def to_spellings(spelt: str) -> dict[tuple[str, int], int]:
    return {(form, place): number for form, place, number in json.loads(spelt)}


def write_layer(connection: sqlite3.Connection, layer: Layer) -> None:
    for name, array in _arrays(layer):
        data = np.ascontiguousarray(array, _type_of(name)).reshape(-1).view(np.uint8).data
        insert = "INSERT INTO arrays VALUES (?, ?, zeroblob(?))"
        row = connection.execute(insert, [name, zlib.crc32(data), len(data)]).lastrowid
        with connection.blobopen("arrays", "data", row or 0) as blob:
            blob.write(data)


def read_layer(connection: sqlite3.Connection, order: int) -> Layer:
    def size(name: str) -> int:
        [length] = connection.execute("SELECT length(data) FROM arrays WHERE name = ?", [name]).fetchone()
        return int(length) // np.dtype(_type_of(name)).itemsize

    def chunks(name: str) -> Iterator[Ints]:
        row, checksum = connection.execute("SELECT rowid, crc FROM arrays WHERE name = ?", [name]).fetchone()
        with connection.blobopen("arrays", "data", row, readonly=True) as blob:
            found = 0
            while chunk := blob.read(_CHUNK):
                found = zlib.crc32(chunk, found)
                yield np.frombuffer(chunk, _type_of(name), len(chunk) // np.dtype(_type_of(name)).itemsize)
        if found != checksum:
            raise DamageError(name)

    def array(name: str) -> Ints:
        data, done = np.empty(size(name), _type_of(name)), 0
        for chunk in chunks(name):
            data[done : (done := done + len(chunk))] = chunk
        return data

    def narrow(name: str, *columns: int) -> Narrow:
        small, escaped, large = (array(f"{name}.{part.name}") for part in fields(Narrow))
        return Narrow(small.reshape(-1, *columns), escaped, large.reshape(-1, *columns))

    shift = int(array("0.keys").max(initial=0)).bit_length()  # Every word is among the unigrams.
    sizes = [1, *(size(f"{depth}.keys") for depth in range(order))]
    tables = [CompactTable.of(chunks(f"{n}.keys"), sizes[n + 1], sizes[n], shift) for n in range(order)]
    return Layer(
        CompactTrie(tables, shift),
        [narrow(f"{depth}.counts") for depth in range(order)],
        [narrow(f"{depth}.tallies", 4) for depth in range(order)],
        array("spectrum").reshape(-1, 4),
    )


def _arrays(layer: Layer) -> Iterator[tuple[str, Ints]]:
    yield "spectrum", layer.counts_of_counts
    for depth, keys in enumerate(layer.trie.keys):
        yield f"{depth}.keys", keys
        for name, table in ("counts", layer.counts[depth]), ("tallies", layer.tallies[depth]):
            yield from ((f"{depth}.{name}.{part.name}", getattr(table, part.name)) for part in fields(Narrow))


def _type_of(name: str) -> str:
    return _TYPES[name.rpartition(".")[2]]
