"""Hides passwords, keys and tokens, so that they are neither learnt nor offered.

It goes by a label before or above the secret, or by a shape that no word has. An unlabelled password that
looks like a word cannot be told from one.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import regex

from lmcore.text.masks import BREAK, OPAQUE, SKIP, cover

_FOREIGN = (
    "kennwort", "contraseña", "contrasena", "senha", "wachtwoord", "hasło", "heslo", "lösenord", "salasana",
    "adgangskode", "jelszó", "şifre", "parolă", "пароль", "κωδικός", "密码", "密碼", "パスワード", "비밀번호",
)  # fmt: skip
_CLUES = ("pass", "pw", "pin", "secret", "token", "key", "bearer", *_FOREIGN)
"""Every label holds one. Few pieces do, and looking for these is far quicker than the pattern."""
_PASSWORD = rf"pass(?:word|phrase|code|wd|wor[td])|pwd|\bpw\b|mot\s++de\s++passe|{'|'.join(_FOREIGN)}"
_KEY = (
    r"(?:api|access|secret|private|auth|licen[cs]e|recovery|wi-?fi|wlan|wpa\d?|wep|network|security)"
    r"[ _-]?(?:key|token)|client[ _-]?secret"
)
_LABEL = rf"(?:{_PASSWORD}|{_KEY})"
_WEAK_LABEL = r"(?:secret|token|\bpass|\bpin)"
"""These are common words too, so they hide only a word that stands alone after them."""
_PURPOSE = r"(?:\s+(?:for|to|of|on|für|pour|para|de|del|для|от)(?:\s+[^\s:=]+(?:://\S+?)?){1,4}?|\s?\([^()\n]{1,40}\))"
_GAP = rf"[ \t{SKIP}]*+"
_VALUE = rf"[^\s{BREAK}]"
_ALONE = rf"(?!\|) {_VALUE}++ (?= [ {SKIP}]*+ (?:[\n\t|{BREAK}]|\Z) )"
_IS = r"(?:is|was|ist|lautet|es|est|é|это)"
_LABELLED = rf"""
      {_LABEL} ["'”]? {_PURPOSE}? (?: \ \w++ (?=:) )? {_GAP} (?: [:=：→] | [-=]> | {_IS} : ) {_GAP} \K [^\n{BREAK}]++
    | (?: {_LABEL}s? {_PURPOSE}? | {_WEAK_LABEL} (?= {_GAP} :) ) {_GAP} [:：]?  # Below it, or in the next cell.
      (?: (?<=[:：]) | (?<= (?:\A|[\n\t|{BREAK}]) {_GAP} (?:[\w.-]{{1,40}}\ ){{0,2}} {_LABEL}s? {_PURPOSE}? {_GAP} ) )
      [ {SKIP}]*+ [\n\t|{BREAK}] [\s|{SKIP}{BREAK}]{{0,200}}+ (?:[-*]\ )? \K {_ALONE}
    | {_LABEL} {_PURPOSE}? [\s{SKIP}]++ (?: {_IS} (?:\s++(?:now|still))? | [-–—]{{1,2}} ) \s++ {_GAP} \K
      (?: ["“] [^"”\n]{{1,80}}+ ["”]
        | {_VALUE}{{1,80}}? (?= [.,;] (?!{_VALUE}) | \s*+ (?!{_VALUE}) | \ *+ \n )  # The last word of its clause.
        | \w++ (?= \ (?:and|but|so|if|until|\() )
        | (?= (?-i:\p{{Lu}}) | \p{{L}}*+ [\d@\#$%&!] {_VALUE}*? \w | \p{{L}}++ \d ) {_VALUE}++
      )
    | {_LABEL} \s++ to \s++ {_GAP} \K (?= (?-i:\p{{Lu}}) ) {_VALUE}{{1,80}}? (?= [.,;]? (?!{_VALUE}) )
      (?![^\n]{{0,60}}?(?::|\ is\ ))
    | {_WEAK_LABEL} ["'”]? {_GAP} [:=] {_GAP} \K {_VALUE}++ (?= [ \t]*+ (?!{_VALUE}) )
    | \b (?-i:Bearer) \ \K {_VALUE}{{8,}}+
"""
_HEADING = rf"[\s{SKIP}{BREAK}*_]*+ (?:[\w-]++\ ){{0,2}}? (?:{_LABEL}s?|pass|pin|secret|token) [\s{SKIP}{BREAK}*_:\\]*+"
_LAST_LABEL = rf"(?r) (?: {_LABEL}s? {_PURPOSE}? | {_WEAK_LABEL}: ) (?:\W|</\w{{1,9}}>){{1,200}}"
_LONE_WORD = r"""
    (?:[-*+]\ |<\w{1,9}>)? (?:[*_"“]{1,2}|`)? \w \S{0,200}+ [ \t\r]*+
    (?:\n[ \t\r]*+)*? (?:\n(?![ \t\r]*+\n)|\Z)
"""


class _Layout(NamedTuple):
    """How a kind of table is written."""

    table: str
    row: str
    """What begins a row."""
    cell: str
    """What begins a cell."""


_LAYOUTS = (
    _Layout(r"<table\b (?: (?!</table) (?s:.){1,2000}? (?=</table|</?t[rdh]\b|\Z) )*+", r"<tr\b", r"<t[dh]\b"),
    _Layout(r"^\|===+ (?: \s++ (?!\|===) \| [^\n]*+ )++", r"\n\s*\n | \n(?=\|.*\|)", r"\|"),
    _Layout(r"^[^\n|]*+ \| [^\n]*+ (?: \n (?: [^\n|]*+ \| | \ *+ \+[-=] ) [^\n]*+ )*+", r"\n", r"(?<!\\)\|"),
    _Layout(r"^[^\n\t]*+ \t [^\n]*+ (?: \n [^\n\t]*+ \t [^\n]*+ )*+", r"\n", r"\t"),
    _Layout(r"^[^\n&]*+ & [^\n]*+ (?: \n (?: [^\n&]*+ & | \ *+ \\\w++ \s*$ ) [^\n]*+ )*+", r"\n", r"(?<!\\)&"),
)  # fmt: skip
_TAG = re.compile(r"\A[^<>]*>|<[^<>]*>?|\\\w+\{|\}")
_ARMOURED = re.compile(r"-----BEGIN [A-Z ]+-----.*?(?:-----END [A-Z ]+-----|\Z)", re.DOTALL)
SHORTEST_KEY = 16
_KEY_LETTERS = re.compile(
    rf"(?<![A-Za-z0-9+/=_.{SKIP}-])[A-Za-z0-9+/=_.{SKIP}-]{{{SHORTEST_KEY - 1},}}[A-Za-z0-9=]"
)
_CHANGE_OF_KIND = re.compile(r"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[A-Za-z])")
_CHANGES_IN_A_KEY = 4
_PASSWORD_SHAPE = re.compile(
    r"(?<!\w)(?:\w*[^\W\d]{3}[!@#$%^&*]+\d[\w!@#$%^&*]*(?![\w.]*\.\w)|\d+[!#$^&*]+\w{3,})"
)


@cache
def _pattern(source: str) -> regex.Pattern[str]:
    """Compiled at first use, since most starts meet no label."""
    return regex.compile(source, regex.VERBOSE | regex.IGNORECASE | regex.MULTILINE)


def hide_secrets(source: str, masked: str) -> str:
    """`source` is the piece as written: a format may have masked the dashes around a key, or a table's bars."""
    if "-----BEGIN " in source:
        for found in _ARMOURED.finditer(source):
            masked = masked[: found.start()] + OPAQUE * len(found[0]) + masked[found.end() :]
    if not _has_clue(masked):
        return masked
    letters = list(cover(_pattern(_LABELLED), OPAQUE, masked))
    for _, cells in _tables_of_secrets(source, 0, len(source)):
        for start, end in cells:
            letters[start:end] = (c if c.isspace() or c in BREAK + "|" else OPAQUE for c in masked[start:end])
    return "".join(letters)


def end_of_secrets(text: str, start: int, end: int) -> int:
    """Where a piece must end, at the earliest `end`, so that no secret is parted from its label."""
    if end == len(text) or not _has_clue(text[start:end]):
        return end
    for table, _ in _tables_of_secrets(text, start, end):
        if table.endpos < len(text):
            table = table.re.match(text, table.start()) or table
        end = max(end, table.end())
    if _pattern(_LAST_LABEL).match(text, start, end) and (word := _pattern(_LONE_WORD).match(text, end)):
        return word.end()
    return end


def _has_clue(text: str) -> bool:
    return any(map(text.lower().__contains__, _CLUES))


def _tables_of_secrets(
    text: str, start: int, end: int
) -> Iterator[tuple[regex.Match[str], list[tuple[int, int]]]]:
    """Each table with a heading such as "Password", and the spans of the cells under that heading."""
    for layout in _LAYOUTS:
        for table in _pattern(layout.table).finditer(text, start, end):
            columns: set[int] = set()
            secrets = []
            for row in _split(layout.row, text, *table.span()):
                cells = _split(layout.cell, text, *row)
                secrets += [cells[column] for column in columns if column < len(cells)]
                columns = columns or {
                    column
                    for column, (first, last) in enumerate(cells)
                    if _pattern(_HEADING).fullmatch(_TAG.sub("", text[first:last]))
                }
            if columns:
                yield table, secrets


def _split(separator: str, text: str, start: int, end: int) -> list[tuple[int, int]]:
    edges = [
        (start, start),
        *(at.span() for at in _pattern(separator).finditer(text, start, end)),
        (end, end),
    ]
    return [(before[1], after[0]) for before, after in pairwise(edges)]


def hide_keys(run: str) -> str:
    """Text without spaces, less what mixes letters, digits and signs as no words do."""
    if "://" in run:  # An address is one placeholder as it is.
        return run
    run = _PASSWORD_SHAPE.sub(lambda found: OPAQUE * len(found[0]), run)
    return run if len(run) < SHORTEST_KEY or "@" in run else _KEY_LETTERS.sub(_hide_if_random, run)


def _hide_if_random(found: re.Match[str]) -> str:
    return OPAQUE * len(found[0]) if len(_CHANGE_OF_KIND.findall(found[0])) >= _CHANGES_IN_A_KEY else found[0]
