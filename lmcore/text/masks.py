"""Masks: a text with its markup blanked out, character for character, so that offsets stay true."""

import regex

SKIP = "\x01"
"""Marks that a reader looks through, such as emphasis. They break neither a word nor a phrase."""
OPAQUE = "\x02"
"""Code, mathematics or a citation within a sentence. A run of these is one placeholder."""
BREAK = "\x03"
"""What is not prose at all. No sentence crosses it."""

_CONTROLS = "\x00", SKIP, OPAQUE, BREAK
_NO_BREAK_SPACES = "\u00a0\u2007\u202f\ufeff"
_LONE_SURROGATES = regex.compile("[\ud800-\udfff]")


def sanitise(text: str) -> str:
    """The text with only LF for line ends, nothing that could pass for a mask, and its length kept."""
    if "\r" in text:
        text = text.replace("\r\n", " \n").replace("\r", "\n")
    if not text.isascii():
        text = _LONE_SURROGATES.sub("\ufffd", text)
        for space in _NO_BREAK_SPACES:
            text = text.replace(space, " ")
    for control in _CONTROLS:
        text = text.replace(control, " ")
    return text


def cover(pattern: regex.Pattern[str], filler: str, text: str) -> str:
    """The text with each match overwritten by `filler`."""
    return pattern.sub(lambda match: filler * len(match[0]), text)
