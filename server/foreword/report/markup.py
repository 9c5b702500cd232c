"""Writes a text and spans over it as HTML, in which the text is only ever text."""

import html
import itertools
import re
from collections.abc import Iterable
from typing import NamedTuple

from foreword.report.places import LINE_END

_UNSHOWABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_EMPTY_LAST_LINE = re.compile(r'<i data-line="\d+"></i>\Z')


class Span(NamedTuple):
    start: int
    end: int
    tag: str
    attributes: str
    """As HTML, with the values already escaped."""


def escape(text: str) -> str:
    return html.escape(_UNSHOWABLE.sub("\N{REPLACEMENT CHARACTER}", text))


def mark_up(text: str, spans: Iterable[Span]) -> str:
    """Of two equal spans the earlier is outside. One that outruns the span around it is cut short.

    Each line begins with an empty element that holds its number.
    """
    numbers = (f'<i data-line="{number}"></i>' for number in itertools.count(1))
    parts, at = [next(numbers)], 0
    around: list[Span] = []

    def copy(until: int) -> None:
        nonlocal at
        parts.append(LINE_END.sub(lambda _: f"\n{next(numbers)}", escape(text[at:until])))
        at = until

    def close(until: int) -> None:
        while around and around[-1].end <= until:
            copy(around[-1].end)
            parts.append(f"</{around.pop().tag}>")
        copy(until)

    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        close(span.start)
        around.append(span._replace(end=min(span.end, around[-1].end)) if around else span)
        parts.append(f"<{span.tag} {span.attributes}>")
    close(len(text))
    return _EMPTY_LAST_LINE.sub("", "".join(parts))
