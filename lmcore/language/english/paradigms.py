"""The forms of English nouns, verbs and adjectives, with their tags as the Penn Treebank names them."""

import csv
import gzip
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import metadata
from typing import NamedTuple

from lmcore.text.wordtable import WordTable

_TAGS = {
    "noun": ["NN", "NNS"],
    "verb": ["VB", "VBD", "VBN", "VBG", "VBZ"],
    "adj": ["JJ", "JJR", "JJS"],
    "adv": ["RB", "RBR", "RBS"],
}
_OWN = [
    "VB:be VBP:am VBP:are VBZ:is VBD:was VBD:were VBN:been VBG:being",
    "VB:have VBD:had VBN:had VBG:having VBZ:has",
    "VB:do VBD:did VBN:done VBG:doing VBZ:does",
    "VB:run VBD:ran VBN:run VBG:running VBZ:runs",
    "NN:person NNS:people NNS:persons",
    "VBP:don't VBZ:doesn't", "VBP:aren't VBZ:isn't", "VBP:haven't VBZ:hasn't", "VBD:wasn't VBD:weren't",
]  # fmt: skip
_REPLACED = {(verb, "verb") for verb in ("be", "have", "do", "run", "can", "will")} | {("person", "noun")}
"""The table has them wrongly or in part, and the modals only as in "to can fruit"."""


class Form(NamedTuple):
    tag: str
    word: str


@lru_cache(maxsize=4096)
def paradigms(word: str) -> list[list[Form]]:
    """Those that a word belongs to. Of two forms with one tag, the usual one comes first."""
    return [[Form(*form.split(":")) for form in paradigm.split()] for paradigm in _table().values(word)]


def tags(word: str) -> set[str]:
    return {tag for paradigm in paradigms(word) for tag, form in paradigm if form == word}


def is_usual_form(word: str) -> bool:
    """A plural may have variants. Among those that the table gives a verb are misspellings, such as "occured"."""
    return "NNS" in tags(word) or any(
        word in dict(reversed(paradigm)).values() for paradigm in paradigms(word)
    )


def inflected(word: str, *wanted: str) -> list[str]:
    """The other forms of the same word: those with one of some tags, or all."""
    forms = (form for paradigm in paradigms(word) for tag, form in paradigm if tag in wanted or not wanted)
    return [form for form in dict.fromkeys(forms) if form != word]


@cache
def _table() -> WordTable:
    return WordTable.of(
        (word, paradigm)
        for paradigm in _read()
        for word in {form.partition(":")[2] for form in paradigm.split()}
    )


def _read() -> Iterator[str]:
    """From LemmInflect's table. The package itself is not imported, since it would load spaCy if it found it."""
    yield from _OWN
    path = metadata.distribution("lemminflect").locate_file("lemminflect/resources/infl_lu.csv.gz")
    with gzip.open(str(path), "rt", encoding="utf-8") as table:
        for lemma, category, *cells in csv.reader(table):
            if lemma.isalpha() and lemma.islower() and (lemma, category) not in _REPLACED:
                if category == "verb":
                    cells[1] = cells[1] or cells[0]
                yield " ".join(
                    f"{tag}:{form}"
                    for tag, cell in zip(_TAGS[category], [lemma, *cells], strict=False)
                    for rank, form in enumerate(cell.split("/"))
                    if form.isalpha() and not (rank and form == lemma)
                )
