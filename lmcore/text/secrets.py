"""A mask in, the same with passwords, keys and tokens made placeholders out.

It goes by a label before the secret, or by a shape that no word has. An unlabelled password that
looks like a word cannot be told from one.
"""

import re

import regex

from lmcore.text.masks import BREAK, OPAQUE, SKIP, cover

_CLUES = ("pass", "pwd", "secret", "token", "key", "bearer", "kennwort")
"""Every label holds one. Few pieces do, and looking for these is far quicker than the pattern."""
_PASSWORD = r"pass(?:word|phrase|code|wd|wort)|pwd|kennwort|mot\s++de\s++passe"
_KEY = r"(?:api|access|secret|private|auth|licen[cs]e|recovery)[ _-]?(?:key|token)|client[ _-]?secret"
_PURPOSE = r"\s+(?:for|to)(?:\s+\w++){1,3}|\s?\([^()\n]{1,40}\)"
_GAP = rf"[ \t{SKIP}]*+"
_VALUE = rf"[^\s{BREAK}]"
_LABELLED = regex.compile(
    rf"""
      (?: {_PASSWORD} | {_KEY} ) ["'”]? (?:{_PURPOSE})? {_GAP} (?: [:=] | (?:is|was) : ) {_GAP}
      (?: \K [^\n{BREAK}]++ | \n {_GAP} \K {_VALUE}++ (?= [ \t]*+ (?!{_VALUE}) ) )  # Or alone on the next line.
    | (?: {_PASSWORD} | {_KEY} ) (?:{_PURPOSE})? [\s{SKIP}]++ (?:is|was|ist) \s++ {_GAP} \K
      (?: ["“] [^"”\n]{{1,80}}+ ["”]
        | {_VALUE}{{1,80}}? (?= [.,;] (?!{_VALUE}) | \s*+ (?!{_VALUE}) )  # The last word of its clause.
        | (?= \p{{L}}*+ [\d@\#$%&!] {_VALUE}*? \w | \p{{L}}++ \d ) {_VALUE}++
      )
    | (?: secret | token ) ["'”]? {_GAP} [:=] {_GAP} \K {_VALUE}++ (?= [ \t]*+ (?!{_VALUE}) )
    | \b (?-i:Bearer) \ \K {_VALUE}{{8,}}+
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_ARMOURED = re.compile(r"-----BEGIN [A-Z ]+-----.*?(?:-----END [A-Z ]+-----|\Z)", re.DOTALL)
SHORTEST_KEY = 16
_KEY_LETTERS = re.compile(
    rf"(?<![A-Za-z0-9+/=_.{SKIP}-])[A-Za-z0-9+/=_.{SKIP}-]{{{SHORTEST_KEY - 1},}}[A-Za-z0-9=]"
)
_CHANGE_OF_KIND = re.compile(r"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[A-Za-z])")
_CHANGES_IN_A_KEY = 4


def hide_secrets(source: str, masked: str) -> str:
    """`source` is the piece as written: a format may have masked the dashes around a key."""
    if "-----BEGIN " in source:
        for found in _ARMOURED.finditer(source):
            masked = masked[: found.start()] + OPAQUE * len(found[0]) + masked[found.end() :]
    lower = masked.lower()
    return cover(_LABELLED, OPAQUE, masked) if any(map(lower.__contains__, _CLUES)) else masked


def hide_keys(run: str) -> str:
    """Text without spaces, less what changes between small letters, capitals and digits as no words do."""
    is_address = "://" in run or "@" in run  # It is one placeholder as it is.
    return run if len(run) < SHORTEST_KEY or is_address else _KEY_LETTERS.sub(_hide_if_random, run)


def _hide_if_random(found: re.Match[str]) -> str:
    return OPAQUE * len(found[0]) if len(_CHANGE_OF_KIND.findall(found[0])) >= _CHANGES_IN_A_KEY else found[0]
