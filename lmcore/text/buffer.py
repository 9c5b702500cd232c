"""A document that is being edited, kept cut into pieces so that an edit reads only its own again."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import regex

from lmcore.arrays import Ints
from lmcore.text.syntax import Syntax

_CLOSER_REACH = 200
"""How far from an edit a closer that the edit completes can begin or end."""


@dataclass(frozen=True, eq=False)
class Piece:
    """It stays the same object for as long as its text stays the same, so work on it can be kept."""

    syntax: Syntax
    text: str
    is_region: bool
    awaits: str

    @cached_property
    def masked(self) -> str:
        return self.syntax.mask_cut(self.text, self.is_region)


class Change(NamedTuple):
    gone: list[Piece]
    new: list[Piece]


class Buffer:
    def __init__(self, text: str, syntax: Syntax) -> None:
        self.text, self.syntax = text, syntax
        cuts = list(syntax.cuts(text))
        self.pieces = [Piece(syntax, text[cut.start : cut.end], cut.is_region, cut.awaits) for cut in cuts]
        self.starts: Ints = np.array([cut.start for cut in cuts])
        self._unclosed = {piece for piece in self.pieces if piece.awaits}

    def index_at(self, offset: int) -> int:
        """Which piece holds an offset."""
        return int(self.starts.searchsorted(offset, "right")) - 1

    def replace(self, start: int, end: int, new: str) -> Change:
        self.text = text = f"{self.text[:start]}{new}{self.text[end:]}"
        growth = len(new) - (end - start)
        first = self._first_affected(start, start + len(new))
        cuts, last = [], len(self.pieces)
        for cut in self.syntax.cuts(text, int(self.starts[first])):
            if cut.start > start + len(new):
                index = self.index_at(cut.start - growth)
                if self.starts[index] == cut.start - growth:  # From here on, all is as it was.
                    last = index
                    break
            cuts.append(cut)
        old = {(piece.text, piece.is_region, piece.awaits): piece for piece in self.pieces[first:last]}
        pieces, fresh = [], []
        for cut in cuts:
            key = (text[cut.start : cut.end], cut.is_region, cut.awaits)
            if (piece := old.pop(key, None)) is None:
                fresh.append(piece := Piece(self.syntax, *key))
            pieces.append(piece)
        kept = set(pieces)
        gone = [piece for piece in self.pieces[first:last] if piece not in kept]
        self.pieces[first:last] = pieces
        self.starts = np.concatenate(
            [self.starts[:first], [cut.start for cut in cuts], self.starts[last:] + growth]
        )
        self._unclosed.difference_update(gone)
        self._unclosed.update(piece for piece in fresh if piece.awaits)
        return Change(gone, fresh)

    def _first_affected(self, start: int, end: int) -> int:
        """Where a piece ends depends on the first line of the next, and on a closer anywhere after it."""
        first = max(self.index_at(max(start - _CLOSER_REACH, 0)) - 1, 0)
        for closer in {piece.awaits for piece in self._unclosed}:
            if regex.compile(closer, regex.M).search(
                self.text, max(start - _CLOSER_REACH, 0), end + _CLOSER_REACH
            ):
                waiting = next(index for index, piece in enumerate(self.pieces) if piece.awaits == closer)
                first = min(first, max(waiting - 1, 0))
        return first
