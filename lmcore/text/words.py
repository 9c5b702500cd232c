"""A run of masked text without spaces in, its tokens out.

Prose repeats itself, so each distinct run ("word", "word,", "“Word") is analysed once and
remembered. That makes reading quick while the rules stay plain Python.
"""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex

from lmcore.text.masks import OPAQUE, SKIP

CODE, NUMBER, UNSPACED = "<code>", "<number>", "<unspaced>"
"""Placeholders. The last is for scripts that put no spaces between words, which are not predicted."""
OPENING_QUOTE, CLOSING_QUOTE, HYPHEN, DASH, ELLIPSIS = "“", "”", "-", "—", "…"

LONGEST_WORD = 48
_LONGEST_WORD_WITH_DIGITS = 8
"""Past these lengths a word is taken for a hash or a key."""

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー]"
_LETTER = rf"[\p{{L}}--{_UNSPACED}--ʼ]"
_INNER = rf"[{_LETTER}\p{{M}}\p{{Nd}}]"
_INVISIBLE = f"[{SKIP}\u00ad\u200c\u200d\u2060\ufeff]"
_APOSTROPHE = "['’ʼ]"
_CLITIC = rf"{_INVISIBLE}*+{_APOSTROPHE}{SKIP}*+{_LETTER}{_INNER}*+"
_WORD = rf"{_LETTER}{_INNER}*+(?:{_INVISIBLE}++{_INNER}++|{_CLITIC})*+"
_ADDRESS_START = r"[a-zA-Z][a-zA-Z0-9+]{1,15}://|www\.|mailto:"
_PATH_START = rf"""(?<![^(\[<"“'{SKIP}])(?:~|\.\.?|[A-Z]:)?[/\\](?=\w)"""
_IDENTIFIER = rf"{_LETTER}{_INNER}*+(?:(?:_++|::|\\|\.(?=[\p{{Ll}}\d])){_INNER}++)++"
_ENDING = rf"(?:{SKIP}*+{_APOSTROPHE}?{_INNER}++)?"
_UP_TO_CLOSING_MARKS = rf"""(?:[^{SKIP}{OPAQUE}"”—]*[^{SKIP}{OPAQUE}.,;:!?)\]>"'”’—])?"""
_TOKEN = regex.compile(
    rf"""
      (?P<dotted> (?:{_LETTER}\.){{2,6}}(?!{_INNER}) )
    | (?P<code>
          {OPAQUE}++ {_ENDING}
        | (?: {_ADDRESS_START} | {_PATH_START} | [\w.+-]{{1,64}}+@\w ) {_UP_TO_CLOSING_MARKS}
        | {_IDENTIFIER} (?:/{_UP_TO_CLOSING_MARKS})? (?:\(\))?
      )
    | (?P<word> {_WORD} )
    | (?P<number> \p{{N}}++ (?:[.,:]\p{{N}}++)*+ {_ENDING} )
    | (?P<unspaced> (?:{_UNSPACED}\p{{M}}*+)++ )
    | (?P<ellipsis> \.{{2,}}+ | … )
    | (?P<dash> -{{2,}}+ | [—–―]++ )
    | (?P<quote> ["'“”‘’„‚«»‹›] )
    | (?P<mark> [[\p{{P}}\p{{S}}]--[*_]] ) (?P=mark)*+
    """,
    regex.VERBOSE | regex.V1,
)
_WHOLE_WORD = regex.compile(_WORD, regex.V1)
WORD_BEFORE = regex.compile(rf"(?r){_LETTER}(?:{_INNER}|{_APOSTROPHE}(?!{_APOSTROPHE}))*", regex.V1)
"""Matches backwards from a cursor: the letters of the word being typed."""
WORD_AFTER = regex.compile(rf"(?:{_INNER}|{_APOSTROPHE}(?={_LETTER}))*", regex.V1)
_NOT_SPELLING = regex.compile(f"[{SKIP}\u00ad\u2060\ufeff]")
_TERMINAL = regex.compile(r"[\p{Sentence_Terminal}…]")
_CLOSERS = {CLOSING_QUOTE, ")", "]"}
_ABBREVIATIONS = frozenset(
    regex.split(
        r"\s+",
        """mr mrs ms messrs dr prof st mt rev hon gen col capt lt sgt sen rep gov vs cf viz fig figs
        eq eqs ch sec vol pp approx al hr fr nr bzw ca vgl ggf evtl inkl sog abb mme mlle sr sra""",
    )
)
"""A full stop after one of these ends no sentence. "etc." often does, so it is not here."""


class Run(NamedTuple):
    source: str
    words: tuple[str, ...]
    """The tokens as models count them: see `fold`."""
    forms: tuple[str, ...]
    """The same, in the writer's letter case."""
    spans: tuple[tuple[int, int], ...]
    may_close: bool
    """It ends as a sentence does."""
    may_open: bool
    """It does not begin as the middle of a sentence does."""


def spelling(text: str) -> str:
    """A word without the differences that a reader would not see, or would not call spelling."""
    if text.isascii() and SKIP not in text:
        return text
    return unicodedata.normalize("NFC", _NOT_SPELLING.sub("", text)).replace("’", "'").replace("ʼ", "'")


def fold(text: str) -> str:
    """A word as models count it."""
    return spelling(text).lower()


def is_word(token: str) -> bool:
    return token[:1].isalpha()


def is_plain_word(token: str) -> bool:
    """Whether it is one word by our rules. Other people's models also hold "e-mail" or "'em"."""
    return token.isalpha() or bool(_WHOLE_WORD.fullmatch(token))


@lru_cache(maxsize=40_000)
def analyse(source: str) -> Run:
    # The first two cases are shortcuts, for most of the runs in most texts.
    if source.isascii() and source.isalpha() and len(source) <= LONGEST_WORD:
        return Run(source, (source.lower(),), (source,), ((0, len(source)),), False, not source.islower())
    if (
        source[-1] in ",;."
        and (head := source[:-1]).isascii()
        and head.isalpha()
        and 1 < len(head) < LONGEST_WORD
    ):
        pair, spans = [head, source[-1]], ((0, len(head)), (len(head), len(source)))
        return Run(
            source, (head.lower(), source[-1]), tuple(pair), spans, _may_close(pair), not head.islower()
        )
    matches = list(_TOKEN.finditer(source))
    forms: list[str] = []
    for index, match in enumerate(matches):
        forms.append(_form(match, forms[-1] if forms else None, index == len(matches) - 1))
    words = tuple([form.lower() for form in forms])
    first = next((form for form in forms if form not in (OPENING_QUOTE, "(", "[")), "")
    may_open = not (is_word(first) and first.islower()) and first not in (",", ";", ":", ".", ")")
    return Run(source, words, tuple(forms), tuple([m.span() for m in matches]), _may_close(forms), may_open)


def _form(match: regex.Match[str], previous: str | None, is_last: bool) -> str:
    match match.lastgroup:
        case "word" | "dotted":
            word = spelling(match[0])
            has_digits = len(word) > _LONGEST_WORD_WITH_DIGITS and any(map(str.isdigit, word))
            return CODE if has_digits or len(word) > LONGEST_WORD else word
        case "code":
            return CODE
        case "number":
            return NUMBER
        case "unspaced":
            return UNSPACED
        case "ellipsis":
            return ELLIPSIS
        case "dash":
            return DASH
        case "quote":
            opens = previous in (None, OPENING_QUOTE, DASH, "(", "[") and not is_last
            return OPENING_QUOTE if opens else CLOSING_QUOTE
    if match["mark"] in "-‐‑":
        return DASH if previous is None and is_last else HYPHEN
    return match["mark"]


def _may_close(forms: list[str]) -> bool:
    end = len(forms)
    while end and forms[end - 1] in _CLOSERS:
        end -= 1
    if not end or not _TERMINAL.fullmatch(forms[end - 1]):
        return False
    if forms[end - 1] == "." and end == len(forms) > 1:
        before = forms[end - 2]
        is_initial = len(before) == 1 and before != "I" and (before.isupper() or before in "pvz")
        return not is_initial and before.lower() not in _ABBREVIATIONS
    return True
