"""A table of integers in a quarter of the memory, since nearly all counts of n-grams are tiny."""

from dataclasses import dataclass

import numpy as np

from lmcore.arrays import MISSING, Ints, take

_LARGEST, _ESCAPE = 127, -128


@dataclass(frozen=True)
class Narrow:
    """Each number takes one byte. A row with a larger one holds an escape instead, and is listed apart."""

    small: Ints
    escaped: Ints
    """The indices of the rows in `large`, in order."""
    large: Ints

    @classmethod
    def of(cls, table: Ints) -> "Narrow":
        """Rows are single numbers, or several."""
        small = table.astype(np.int8)
        rows = ((table > _LARGEST) | (table < -_LARGEST)).nonzero()[0]
        escaped = rows[np.diff(rows, prepend=MISSING) > 0]
        small[escaped] = _ESCAPE
        return cls(small, escaped, table[escaped].astype(np.int32))

    def take(self, at: Ints) -> Ints:
        """Rows by their indices, with zeros for MISSING."""
        found = take(self.small, at).astype(np.int32)
        if len(large := ((found if found.ndim == 1 else found[:, 0]) == _ESCAPE).nonzero()[0]):
            found[large] = self.large[self.escaped.searchsorted(at[large])]
        return found

    def span(self, rows: slice) -> Ints:
        found = self.small[rows].astype(np.int32)
        first, last = self.escaped.searchsorted([rows.start, rows.stop]).tolist()
        if first < last:
            found[self.escaped[first:last] - rows.start] = self.large[first:last]
        return found

    def row(self, index: int) -> Ints:
        """Of a table with several columns."""
        row: Ints = self.small[index]
        return self.large[self.escaped.searchsorted(index)] if row[0] == _ESCAPE else row.astype(np.int32)
