"""Positions <-> offsets, in any of LSP's three encodings.

Only LF, CRLF and CR end a line. pygls also breaks at form feeds and the like, and so loses step.
"""

import re

import numpy as np

from lmcore.arrays import Ints

_LINE_END = re.compile(r"\r\n?|\n")
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Lines:
    """An index of one text, which the caller passes in and keeps in step through `replaced`."""

    def __init__(self, text: str, encoding: str) -> None:
        self._codec, self._unit = _CODECS[encoding]
        self._starts: Ints = np.array([0, *(match.end() for match in _LINE_END.finditer(text))])
        self._anchor = 0, 0, 0
        """A recent line, column and offset. Measuring from here makes a very long line as quick as any."""

    def width(self, text: str) -> int:
        return len(text) if text.isascii() else len(text.encode(self._codec, "surrogatepass")) // self._unit

    def offset(self, text: str, line: int, column: int) -> int:
        """A position past the end of its line, or of the text, means that end."""
        if line >= len(self._starts):
            return len(text)
        start, end = int(self._starts[line]), len(text)
        if line + 1 < len(self._starts):
            end = int(self._starts[line + 1]) - 1
            end -= end > start and text[end - 1] == "\r"
        if text.isascii():
            return min(start + column, end)
        _, known_column, at = self._anchor if self._anchor[0] == line else (line, 0, start)
        if column < known_column:
            earlier = max(at - (known_column - column), start)
            known_column, at = known_column - self.width(text[earlier:at]), earlier
        # No character is narrower than one unit, so the offset lies within this stretch.
        stretch = text[at : min(at + column - known_column, end)]
        while (excess := self.width(stretch) - (column - known_column)) > 0:
            stretch = stretch[: -max(excess // 4, 1)]
        self._anchor = line, known_column + self.width(stretch), at + len(stretch)
        return min(at + len(stretch), end)  # An edit can leave the anchor between a CR and its LF.

    def position(self, text: str, offset: int) -> tuple[int, int]:
        line = int(self._starts.searchsorted(offset, "right")) - 1
        _, column, at = self._anchor if self._anchor[0] == line else (line, 0, int(self._starts[line]))
        if text.isascii():
            return line, column + offset - at
        return line, column + self.width(text[at:offset]) - self.width(text[offset:at])

    def replaced(self, old: str, text: str, start: int, end: int) -> None:
        """The span of `old` has been replaced, giving `text`."""
        growth = len(text) - len(old)
        before = max(start - 1, 0)  # One more on each side, since an edit can join or part a CR and an LF.
        line, column = self.position(old, before)
        self._anchor = line, column, before
        found = [
            m.end() for m in _LINE_END.finditer(text, before, end + growth + 1) if m.end() <= end + growth
        ]
        first, last = self._starts.searchsorted([before, end], "right").tolist()
        self._starts = np.concatenate(
            [self._starts[:first], np.array(found, np.int64), self._starts[last:] + growth]
        )
