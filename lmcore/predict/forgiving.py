"""Letters typed in, other beginnings that the writer may have meant out."""

import unicodedata
from collections.abc import Sequence

from lmcore.counts.vocabulary import Vocabulary

LOANWORDS = Vocabulary(
    "café cafés cliché clichés clichéd crème crêpe débâcle décor déjà éclair entrée façade fiancé fiancée "  # noqa: SIM905
    "jalapeño naïve naïvely naïveté piñata protégé purée résumé résumés sauté soufflé touché voilà".split()
)
"""The English base and dictionary have no accents. These words are as likely as their plain spellings."""
_FIRST_ACCENTED, _SHORTEST_MISTYPED = "À", 4


def plain(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def accented(prefix: str, vocabularies: Sequence[Vocabulary]) -> set[str]:
    """Beginnings of known words that differ from the prefix only in having accents."""
    found: set[str] = set()
    for vocabulary in vocabularies:
        heads = [""]
        for letter in prefix:
            others = [
                h + c
                for h in heads
                for c in vocabulary.next_letters(h, _FIRST_ACCENTED)
                if plain(c) == letter != c
            ]
            heads = [*(head + letter for head in heads), *others]
        found.update(head for head in heads[1:] if range(*vocabulary.span(head)))
    return found


def mistyped(prefix: str, vocabularies: Sequence[Vocabulary]) -> set[str]:
    """Beginnings of known words that are one slip away. The first letter is trusted, unless swapped."""
    if len(prefix) < _SHORTEST_MISTYPED:
        return set()
    found: set[str] = set()
    for vocabulary in vocabularies:
        near = {prefix[1::-1] + prefix[2:]}
        for at in range(1, len(prefix)):
            head, tail = prefix[:at], prefix[at:]
            near.update([head + tail[1:], head + tail[1::-1] + tail[2:]])
            near.update(
                head + letter + rest for letter in vocabulary.next_letters(head) for rest in (tail, tail[1:])
            )
        found.update(other for other in near - {prefix, prefix[:-1]} if range(*vocabulary.span(other)))
    return found
