"""Long arrays that are written once from end to end, in memory or in scratch files.

A `Column` is an array, or a file that can be sliced like one. Files are read and never mapped, since a
map counts against a cap on address space. The system removes them when the process ends, however it ends.
"""

import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from lmcore.arrays import Ints

CHUNK = 1 << 18
"""Rows that a pass over a column takes at a time: few enough to stay in the processor's cache."""


class _ScratchFile:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with self._explaining():
            self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        weakref.finalize(self, self._discard, self._file)

    def append(self, values: NDArray[Any]) -> None:
        with self._explaining():
            self._file.write(values.data)
            self._file.flush()

    def read(self, first: int, count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
        with self._explaining():
            self._file.seek(first * dtype.itemsize)
            self._file.readinto((values := np.empty(count, dtype)).data)
        return values

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            remedy = "A large text needs scratch files here. Make room, or write the model to another disk"
            raise OSError(error.errno, f"{error.strerror}. {remedy}", str(self._folder.resolve())) from error

    @staticmethod
    def _discard(file: Any) -> None:
        with suppress(OSError):  # Closing tries again to write what a full disk refused.
            file.close()


@dataclass(frozen=True)
class Spilled:
    """A column in a file. It has those methods of an array that need only a stretch of it at a time."""

    _file: _ScratchFile
    _stored: np.dtype[Any]
    dtype: np.dtype[Any]
    shape: tuple[int]

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice) -> NDArray[Any]:
        first, last, _ = rows.indices(len(self))
        return self._file.read(first, last - first, self._stored).astype(self.dtype, copy=False)

    def astype(self, dtype: DTypeLike, copy: bool = False) -> "Spilled":
        return replace(self, dtype=np.dtype(dtype))

    def take(self, rows: Ints) -> NDArray[Any]:
        """The values in some rows, which must not fall."""
        values, done = np.empty(len(rows), self.dtype), 0
        while done < len(rows):
            first = int(rows[done])
            near = rows[done : rows.searchsorted(first + CHUNK)] - first
            values[done : done + len(near)] = self[first : first + int(near[-1]) + 1][near]
            done += len(near)
        return values


Column = NDArray[Any] | Spilled


class ColumnWriter:
    """Makes a column in a scratch file in `folder`; without a folder, in memory."""

    def __init__(self, dtype: DTypeLike, folder: Path | None) -> None:
        self._dtype = np.dtype(dtype)
        self._file = _ScratchFile(folder) if folder else None
        self._held: list[NDArray[Any]] = []
        self.size = 0

    def append(self, values: NDArray[Any]) -> None:
        values = np.ascontiguousarray(values, self._dtype)
        if self._file:
            self._file.append(values)
        else:
            self._held.append(values)
        self.size += len(values)

    def finish(self) -> Column:
        if self._file:
            return Spilled(self._file, self._dtype, self._dtype, (self.size,))
        held, self._held = self._held, []
        return held[0] if len(held) == 1 else np.concatenate([np.empty(0, self._dtype), *held])


def stretches(size: int) -> Iterator[slice]:
    """The rows of a column, a chunk at a time."""
    return (slice(first, min(first + CHUNK, size)) for first in range(0, size, CHUNK))


def chunks(column: Column) -> Iterator[NDArray[Any]]:
    return (column[rows] for rows in stretches(len(column)))


def occurrences(column: Column, size: int) -> Ints:
    """How often each number below `size` occurs. Unlike `np.bincount`, it makes no wider copy of either."""
    found = np.zeros(size, np.int32)
    for values in chunks(column):
        np.add.at(found, values, np.int32(1))
    return found
