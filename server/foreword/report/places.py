"""Where an offset lies in a text, as people count."""

import re
from bisect import bisect_right

LINE_END = re.compile(r"\r\n?|\n")


class Places:
    def __init__(self, text: str) -> None:
        self.text = text
        self._starts = [0, *(match.end() for match in LINE_END.finditer(text))]

    def position(self, offset: int) -> tuple[int, int]:
        """The line, and the column in characters, both from 1."""
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    def excerpt(self, start: int, end: int, reach: int) -> tuple[str, str, str]:
        """What comes before a span on its first line, the span's part of that line, and what follows."""
        line_start = self._starts[self.position(start)[0] - 1]
        rest = LINE_END.split(self.text[start : end + reach + 1], maxsplit=1)[0]
        before, after = self.text[max(line_start, start - reach) : start], rest[end - start :]
        return (
            f"…{before}" if start - line_start > reach else before,
            rest[: end - start],
            f"{after[:reach]}…" if len(after) > reach else after,
        )
