"""HTML, and JSX or templates that look like it.

It is scanned with patterns, since `html.parser` (in Python 3.11) reports a half-typed tag as text, and
raises on a broken declaration such as `<![a b]>`.
"""

from html import unescape

import regex

from lmcore.text.masks import BREAK, OPAQUE, SKIP
from lmcore.text.syntax import Region, Syntax, compiled

_INLINE = frozenset(
    regex.split(
        " ",
        "a abbr b bdi bdo big cite data del dfn em font i img ins link mark q s small span strike strong "
        "sub time u wbr",
    )
)
_HIDDEN = "script|style|pre|textarea|svg"
_TOKEN = rf"""
      (?P<hidden>
          <!-- (?s:.*?) (?:-->|\Z)
        | <!\[CDATA\[ (?s:.*?) (?:\]\]>|\Z)
        | <\? (?s:.*?) (?:\?>|\Z)
        | <![^<>]*+>?
        | <(?P<name>(?i:{_HIDDEN})) (?![\w-]) (?![^<>]*+(?<=/)>) (?s:.*?) (?:</(?i:(?P=name))\s*+>|\Z)
        | \{{% (?s:.*?) (?:%\}}|\Z)
        | \A [^<>"]*+ (?<==) " [^<>]*+ >  # The end of a tag that the last piece began.
      )
    | (?P<opaque>
          <(?P<name>(?i:code|kbd|samp|tt|var|math)) (?![\w-]) (?![^<>]*+(?<=/)>)
          (?s:.*?) (?:</(?i:(?P=name))\s*+>|(?=</(?i:p|li|td|div)>)|\Z)
        | \{{\{{ (?s:.*?) (?:\}}\}}|$)
        | \\\( (?s:.*?) (?:\\\)|\Z) | \\\[ (?s:.*?) (?:\\\]|\Z) | \$\$ (?s:.*?) (?:\$\$|\Z)
      )
    | (?P<note> <(?i:sup)\b [^<>]*+ > (?s:.{{0,300}}?) </(?i:sup)> )
    | </? (?P<tag> [a-zA-Z][\w:.-]*+ | (?=>) )
      (?: =\s*+ (?: "[^"]{{0,2000}}+" | '[^']{{0,2000}}+' )
        | \{{ (?: [^{{}}]++ | \{{[^{{}}]*+\}} )*+ \}}
        | [^<>] )*+ >?
    | (?P<entity> &(?: \#[0-9]{{1,7}} | \#[xX][0-9a-fA-F]{{1,6}} | [a-zA-Z][a-zA-Z0-9]{{1,31}} ); )
"""


def _fill(match: regex.Match[str]) -> str:
    source = match[0]
    if match["entity"]:
        decoded = unescape(source)
        if decoded.endswith(";") and len(decoded) > 1:
            return OPAQUE * len(source)
        return (" " if decoded.isspace() else decoded).rjust(len(source), SKIP)
    tag = (match["tag"] or "").lower()
    if tag == "br":
        return " " * len(source)
    if match["note"] or tag in _INLINE:
        return SKIP * len(source)
    return (OPAQUE if match["opaque"] else BREAK) * len(source)


def _mask(piece: str) -> str:
    return compiled(_TOKEN).sub(_fill, piece)


_REGIONS = (
    Region(r"\A\ufeff?---[ \t\r]*+$", lambda _: r"\n---[ \t\r]*+(?:\n|\Z)"),
    Region("<!--", lambda _: "-->", holds_prose=True, mid_line=True),
    Region(r"<\?php", lambda _: r"\?>", holds_prose=True, mid_line=True),
    Region(
        rf"<(?i:{_HIDDEN})(?![\w-])(?![^<>]{{0,500}}/>)",
        lambda opener: rf"(?i)</{opener[1:].lower()}\s*+>",
        holds_prose=True,
        mid_line=True,
    ),
)

HTML = Syntax("html", _mask, _REGIONS, unfinished=r"&\#?\w+")
