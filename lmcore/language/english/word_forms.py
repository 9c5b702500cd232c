"""How English words are formed: inflections, contractions, affixes and British spellings."""

import csv
import gzip
import re
from collections.abc import Iterator
from functools import cache
from importlib import metadata

from lmcore.text.wordtable import WordTable

_AUXILIARIES = "is are am be|was were been|has have having had|do does|don't doesn't|isn't aren't".split("|")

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
_AFFIXED = re.compile(
    r"(?:un|re|pre|non|de|sub|multi|over|under|mis|inter|co|anti|auto|semi|meta|micro|super|post)(.{3,})"
)
_ENDINGS = "s 's able ness less ish ful like er ers ly ed ing ize y".split()
_CLITICS = frozenset(["s", "ll", "d", "ve", "re", "m"])
_CONTRACTED = re.compile("i|you|we|they|it|s?he|let|that|t?here|what|who|where|when|how|why|[cw]ould|should")
"""With a clitic, these make a word of their own."""
_NO_PLURALS = re.compile(
    r".*ss|.?s|his|has|was|its|yes|bus|gas|this|thus|plus|does|goes|news|lens|(?:her|y?our|their)s"
)
"""To forget "Doe" is not to forget "does"."""
_BEFORE_ES = "s", "x", "z", "ch", "sh"


def american_spellings(word: str) -> Iterator[str]:
    """What a word might be in America, if it is British. Most are no words."""
    american = word
    for pattern, replacement in _AMERICAN:
        if pattern.search(word):
            yield (american := pattern.sub(replacement, american))
            yield pattern.sub(replacement, word)


def without_an_affix(word: str) -> list[str]:
    stems = [word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)]
    return [*stems, prefixed[1]] if (prefixed := _AFFIXED.fullmatch(word)) else stems


def is_listed(word: str) -> bool:
    """The table of inflections has many learned words that the dictionary lacks."""
    return word in _families()


def inflections(word: str) -> list[str]:
    """The other forms of the same noun, verb or adjective."""
    return sorted({form for family in _families().values(word) for form in family.split()} - {word})


def stem(word: str) -> str:
    """A folded word without the ending of a possessive or a contraction: "ann's", "ann'll", "ann'd've"."""
    owner, _, clitic = word.rpartition("'")
    return stem(owner) if owner and clitic in _CLITICS and not _CONTRACTED.fullmatch(owner) else word


def with_possessive(word: str) -> set[str]:
    return {form for form in (word, stem(word), f"{stem(word)}'s") if stem(form) == stem(word)}


def base_forms(word: str) -> set[str]:
    """The words of which this may be a form, with a clitic or in the plural. To forget one is to forget this."""
    forms = {word, owner := stem(word)}
    if owner.endswith("s") and not _NO_PLURALS.fullmatch(owner):
        forms.add(owner[:-1])
        if owner.endswith("es") and owner[:-2].endswith(_BEFORE_ES):
            forms.add(owner[:-2])
        elif owner.endswith("ies"):
            forms.add(f"{owner[:-3]}y")
    return forms


@cache
def _families() -> WordTable:
    return WordTable.of((form, family) for family in _paradigms() for form in set(family.split()))


def _paradigms() -> Iterator[str]:
    """From LemmInflect's table. The package itself is not imported, since it would load spaCy if it found it."""
    yield from _AUXILIARIES
    path = metadata.distribution("lemminflect").locate_file("lemminflect/resources/infl_lu.csv.gz")
    with gzip.open(str(path), "rt", encoding="utf-8") as table:
        for lemma, _, *forms in csv.reader(table):
            if lemma.isalpha() and lemma.islower() and lemma not in ("be", "have", "do"):
                yield " ".join([lemma, *(form.partition("/")[0] for form in forms)])
