"""One English word in, the words that the writer may have meant instead out."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from lmcore.arrays import largest
from lmcore.hints import english
from lmcore.hints.hint import Kind
from lmcore.memo import remembered
from lmcore.precedence import giving_way
from lmcore.predict.languages import Language
from lmcore.predict.usage import Usage, one_edit_from
from lmcore.text.wordtable import WordTable

OWN_WORD_USES = 3
"""A word that other files use this often is the writer's own, whatever the dictionary says."""
_COMMON_WORDS, _NEAR_WORDS, _SPELLINGS = 9000, 8, 12
"""A real word is taken for a slip only for one of the commonest, and only the likeliest few are tried."""
_LONG = 9
"""A word this long is still recognised three edits away."""
_KEYBOARD = (
    "qwertyuiop",
    "asdfghjkl",
    "zxcvbnm",
    "qa",
    "wsz",
    "edx",
    "rfc",
    "tgv",
    "yhb",
    "ujn",
    "ikm",
    "ol",
)
_SOUNDS = ("aeiouy", "csz", "ckq", "gj", "mn", "dt", "fv", "bp")


class Relative(NamedTuple):
    kind: Kind
    first: str
    second: str = ""
    cost: float = 0
    """How unlike a slip of the fingers, or of spelling by ear, the difference is."""


class _Index:
    """The language's words, arranged for finding near ones."""

    def __init__(self, language: Language) -> None:
        assert language.model
        words, chances = language.model.vocabulary.words, language.model.unigrams.probabilities
        self.by_deletion = WordTable.of(
            (key, word)
            for word in giving_way(language.model.vocabulary.decode(largest(chances, _COMMON_WORDS)))
            if word in language.dictionary.forms(word) and (len(word) > 1 or word == "a")
            for key in _deletions(word)
        )
        self.by_initial: defaultdict[str, list[str]] = defaultdict(list)
        for word in giving_way(words):
            if word in language.dictionary:
                self.by_initial[word[0]].append(word)


_index_of = lru_cache(maxsize=2)(_Index)


class Relatives:
    def __init__(self, usage: Usage) -> None:
        self._usage, self._dictionary = usage, usage.language.dictionary
        self._index = _index_of(usage.language)
        self.of = remembered(self._of, 20_000)
        self.is_known = remembered(self._is_known, 20_000)

    def _is_known(self, word: str) -> bool:
        stem = word.removesuffix("'s")
        if (
            stem in self._dictionary
            or english.is_listed(stem)
            or self._usage.frequency(stem) >= OWN_WORD_USES
        ):
            return True
        if word.endswith(("'d", "'ll", "'ve", "'re")) and word.partition("'")[0] in self._dictionary:
            return True
        return (
            not stem.replace("'", "").isalpha()
            or not stem.isascii()
            or english.is_british(stem, self._dictionary)
        )

    def _of(self, word: str) -> tuple[Relative, ...]:
        if not self.is_known(word):
            return (*self._spellings(word), *self._splits(word))
        found = {other: Relative(Kind.SLIP, other, cost=edit_cost(word, other)) for other in self._near(word)}
        for kind, others in (
            (Kind.INFLECTION, [form for form in english.inflections(word) if form in self._dictionary]),
            (Kind.PREPOSITION, english.PREPOSITIONS if word in english.PREPOSITIONS else ()),
            (Kind.CONFUSED, english.CONFUSED.get(word, ())),
            (Kind.ARTICLE, {"a": ["an"], "an": ["a"]}.get(word, ())),
        ):
            found |= {
                other: Relative(kind, other, cost=edit_cost(word, other)) for other in others if other != word
            }
        return tuple(found.values())

    def _near(self, word: str) -> list[str]:
        if word not in self._dictionary or word in english.DELIBERATE:
            return []
        sharing = {other for key in _deletions(word) for other in self._index.by_deletion.values(key)}
        return self._likeliest(
            [other for other in sharing - english.NEGATIONS if OSA.distance(word, other) == 1], _NEAR_WORDS
        )

    def _spellings(self, word: str) -> list[Relative]:
        usage = self._usage

        def is_owner(other: str) -> bool:
            """A plural that the dictionary lacks is seldom meant as a possessive, but "thats" is."""
            return other.endswith("'s") and english.is_listed(other[:-2])

        near = {
            w for w in one_edit_from(word) if w in self._dictionary or usage.frequency(w) >= OWN_WORD_USES
        }
        if len(word) > 3:
            rivals = self._index.by_initial.get(word[0], [])
            near.update(
                w
                for w, *_ in process.extract(
                    word, rivals, scorer=OSA.distance, score_cutoff=2 + (len(word) >= _LONG), limit=40
                )
            )
        costs = {other: edit_cost(word, other) for other in near if len(other) > 1 and not is_owner(other)}
        costs |= dict.fromkeys(english.irregular_forms(word), 0.5)
        best = self._likeliest(list(costs), _SPELLINGS, [costs[other] for other in costs])
        return [Relative(Kind.SPELLING, other, cost=costs[other]) for other in best]

    def _splits(self, word: str) -> list[Relative]:
        halves = [(word[:at], word[at:]) for at in range(1, len(word) - 1)]
        return [
            Relative(Kind.JOINED, *pair)
            for pair in halves
            if all(half in self._dictionary and (len(half) > 1 or half in "ai") for half in pair)
        ]

    def _likeliest(self, words: list[str], count: int, costs: list[float] | None = None) -> list[str]:
        size = self._usage.size
        chances = self._usage.in_general(words) + self._usage.frequencies(words) / (size + 50_000) + 1e-9
        ranked = sorted(zip((3 * np.array(costs or 0) - np.log(chances)).tolist(), words, strict=True))
        return [
            word
            for _, word in ranked
            if not self._dictionary.is_offensive(word) and not self._usage.is_vetoed(word)
        ][:count]


def _deletions(word: str) -> set[str]:
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}


def edit_cost(typed: str, meant: str) -> float:
    """The number of edits, where the commonest kinds count for about half."""
    while typed and meant and typed[0] == meant[0] and typed[1:2] == meant[1:2]:
        typed, meant = typed[1:], meant[1:]
    edits = OSA.distance(typed, meant)
    if sorted(typed) == sorted(meant) or _undoubled(typed) == _undoubled(meant):
        return 0.4 * edits
    odd = set(typed) ^ set(meant) or {
        a for pair in zip(typed, meant, strict=False) for a in pair if len(set(pair)) > 1
    }
    if odd <= set("aeiouy'h") or any(odd <= set(group) and len(odd) > 1 for group in _SOUNDS):
        return 0.55 * edits
    is_next_key = len(odd) == 2 and any(
        "".join(pair) in row for pair in (sorted(odd), sorted(odd)[::-1]) for row in _KEYBOARD
    )
    return edits * (0.75 if is_next_key or len(meant) > len(typed) else 1)


def _undoubled(word: str) -> list[str]:
    return [letter for letter, following in zip(word, word[1:] + " ", strict=False) if letter != following]
