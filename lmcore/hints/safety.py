"""Tells where even a sure fix must be left to the writer, since more than the prose depends on the words."""

import regex

from lmcore.hints.hint import Hint

_REACH = 200
_LABEL_BEFORE = regex.compile(r"(?r)(?:(?<!\])\[|`)[^\[\]`\n]*")
_LABEL_AFTER = regex.compile(r"[^\[\]`\n]*(?:\](?![(\[][^\]])|`_)")
"""The text of a link is also its label, unless a target follows."""
_RULED = regex.compile(r"^[ \t]*(?:\+[-=]{3}|([-=~^\"'#*+])\1{2,}(?: +\1+)*[ \t\r]*$)", regex.MULTILINE)
"""A line that must keep step with the text beside it: a table's border, or a title's underline."""


def is_safe_to_fix(text: str, hint: Hint) -> bool:
    """`text` is the hint's piece."""
    is_bracketed = _LABEL_BEFORE.match(text, max(hint.start - _REACH, 0), hint.start)
    if text.startswith("_", hint.end) or (
        is_bracketed and _LABEL_AFTER.match(text, hint.end, hint.end + _REACH)
    ):
        return False
    return len(hint.fixes[0]) == hint.end - hint.start or not _RULED.search(text)
