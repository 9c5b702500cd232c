"""What hints know of English besides probabilities: which words get confused, and how words are formed."""

import csv
import gzip
import re
from collections.abc import Container, Iterator
from functools import cache
from importlib import metadata

from lmcore.precedence import giving_way
from lmcore.text.wordtable import WordTable

_CONFUSED_GROUPS = """
    their there they're | your you're | its it's | then than | to too | affect effect | affects effects
    lose loose | losing loosing | whose who's | were where we're | accept except | whether weather | know no now
    knew new | here hear | quite quiet | through threw thorough though | thought though taught | of off
    advice advise | breath breathe | choose chose choice | passed past | principal principle | lead led
    peace piece | right write | weak week | whole hole | which witch | site sight cite | than that | let's lets
    complement compliment | desert dessert | stationary stationery | precede proceed | personal personnel
    brake break | buy by | our are hour | sea see | seen scene | wait weight | waist waste | wood would
    live leave | lives leaves | life live | safe save | belief believe | proof prove | loss lose lost | feel fill
    this these | that those | much many | less fewer | who which | other others another | good well | bare bear
    meat meet | plain plane | role roll | some sum | steal steel | allowed aloud | fair fare
    wander wonder | later latter | sense since | because cause | can't cant | won't wont | we'll well | form from
"""
CONFUSED: dict[str, list[str]] = {}
for _group in map(str.split, re.split(r"[|\n]", _CONFUSED_GROUPS)):
    for _word in _group:
        CONFUSED.setdefault(_word, []).extend(other for other in _group if other != _word)

CONFUSED["of"].append("have")  # As in "could of". Nobody errs the other way.
DELIBERATE = frozenset({"two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"})
"""Any number fits where another does, so none is ever taken for a slip."""
NEGATIONS = frozenset({"not", "never"})
"""A fix that turns another word into one of these reverses the meaning."""
CAN_BE_DOUBLED = ("had", "that", "there")
WANT_THE_PLAIN_FORM = frozenset(
    {
        "a",
        "an",
        "one",
        "each",
        "every",
        "another",
        "this",
        "to",
        "will",
        "can",
        "would",
        "should",
        "must",
        "not",
    }
    | {"i", "you", "we", "they", "people", "could", "may", "don't", "doesn't"}
)
"""After any other word, a final s is seldom an error that nearby words could show."""
PREPOSITIONS = ("of", "in", "on", "at", "for", "to", "with", "from", "by", "about", "into", "as")
LITTLE_WORDS = (
    "the",
    "a",
    "an",
    "to",
    "of",
    "in",
    "for",
    "is",
    "are",
    "be",
    "it",
    "have",
    "that",
    "with",
    "on",
)
"""Those that get dropped, or slip in."""
_AUXILIARIES = (
    "is are am be",
    "was were been",
    "has have having had",
    "do does",
    "don't doesn't",
    "isn't aren't",
)

_AMERICAN = [
    (re.compile(british), american)
    for british, american in [
        (r"(?<=..)our", "or"), (r"(?<=..)([iy])s(?=e|ing|ation|abl)", r"\1z"), (r"(?<=[bgtv])re(?=s?$|-)", "er"),
        (r"(?<=[bgtv])r(?=ed$|ing$)", "er"), (r"ll(?=ed|ing|er|or|ous)", "l"), (r"(?<=[ai])l(?=s?$|ment|ful)", "ll"),
        (r"ence", "ense"), (r"ogue", "og"),
        (r"(?<=.)[ao]e(?=...)", "e"), (r"mme", "m"), (r"(?<=[lmnp])t$", "ed"),
        (r"(?<=g)e(?=ment|ing)", ""), (r"^sce", "ske"), (r"(?<=act)is", "ic"), (r"oul(?=d|t)", "ol"),
        (r"^en(?=qu)", "in"),
    ]
]  # fmt: skip
_BRITISH = frozenset(
    "aeroplane aluminium amongst artefact artefacts axe cheque cheques cosy draught gaol jewellery kerb "  # noqa: SIM905
    "manoeuvre manoeuvres maths moustache plough pyjamas speciality storey sulphur tyre tyres whilst".split()
)
_AFFIXED = re.compile(
    r"(?:un|re|pre|non|de|sub|multi|over|under|mis|inter|co|anti|auto|semi|meta|micro|super|post)(.{3,})"
)
_UNCLEAR_SOUND = re.compile("h|x|eu|ew|on[ce]|u(?!n[^ia]|[mlpg])|[^aeiouy]{3}|(?:and|are|also|into)$")
_ENDINGS = (
    "s",
    "'s",
    "able",
    "ness",
    "less",
    "ish",
    "ful",
    "like",
    "er",
    "ers",
    "ly",
    "ed",
    "ing",
    "ize",
    "y",
)


def is_british(word: str, dictionary: Container[str]) -> bool:
    """Whether a word that the American dictionary lacks is the British spelling of one that it has."""
    american = word
    for pattern, replacement in _AMERICAN:
        if pattern.search(word):
            american = pattern.sub(replacement, american)
            if american in dictionary or pattern.sub(replacement, word) in dictionary:
                return True
    return word in _BRITISH


def is_derived(word: str, dictionary: Container[str]) -> bool:
    """Whether a word could be a fresh coinage: a known one with a common prefix or ending."""
    stems = [word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)]
    if prefixed := _AFFIXED.fullmatch(word):
        stems.append(prefixed[1])
    return any(len(stem) > 2 and stem in dictionary for stem in stems)


def is_listed(word: str) -> bool:
    """The table of inflections has many learned words that the dictionary lacks."""
    return word in _families()


def article_for(word: str) -> str | None:
    """ "a" or "an"; None where the spelling does not tell, or where "a" before it would be a letter's name."""
    if len(word) < 3 or _UNCLEAR_SOUND.match(word):
        return None
    return "an" if word[0] in "aeiou" else "a"


def inflections(word: str) -> list[str]:
    """The other forms of the same noun, verb or adjective."""
    return sorted({form for family in _families().values(word) for form in family.split()} - {word})


def irregular_forms(word: str) -> list[str]:
    """For "teached", the forms of "teach" that no rule gives."""
    stems = [word[:-cut] for cut in (1, 2)] if word.endswith(("ed", "s")) else []
    return [
        form
        for stem in stems
        for form in inflections(stem)
        if not form.startswith(stem[:-1] + stem[-1:].strip("e"))
    ]


@cache
def _families() -> WordTable:
    return WordTable.of((form, family) for family in giving_way(_paradigms()) for form in set(family.split()))


def _paradigms() -> Iterator[str]:
    """From LemmInflect's table. The package itself is not imported, since it would load spaCy if it found it."""
    yield from _AUXILIARIES
    path = metadata.distribution("lemminflect").locate_file("lemminflect/resources/infl_lu.csv.gz")
    with gzip.open(str(path), "rt", encoding="utf-8") as table:
        for lemma, _, *forms in csv.reader(table):
            if lemma.isalpha() and lemma.islower() and lemma not in ("be", "have", "do"):
                yield " ".join([lemma, *(form.partition("/")[0] for form in forms)])
