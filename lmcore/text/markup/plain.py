"""Plain text. A single line break is a space; blank lines, bullets and rules part the blocks."""

import regex

from lmcore.text.masks import BREAK, cover
from lmcore.text.syntax import Syntax

_LAYOUT = regex.compile(
    r"""
      \n [^\S\n]*+ (?=\n)
    | \f
    | ^ [ \t]*+ (?: [-*+•] (?:\ \[[ xX]\])? | \d{1,3}[.)] ) (?=[ \t])
    | ^ [ \t]*+ ([-=~*_^#+"]) \1{2,}+ [ \t]*+ $
    | \n (?<= ^\#{1,6}\ [^\n]{1,200}\n )
    | ^ \#{1,6} (?=\ )
    """,
    regex.VERBOSE | regex.M,
)


def mask_layout(piece: str) -> str:
    return cover(_LAYOUT, BREAK, piece)


PLAIN = Syntax("text", mask_layout)
