"""Finds the English words that someone may mean who spells by sound ("fizi") or leaves out the vowels ("tmrw")."""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel

from lmcore.language.english import sounds

_MOST_CANDIDATES = 120
_SHORTEST_NEAR = 3
"""In consonants. Fewer are one edit from too many others."""
_SAME_SOUND, _SKELETON = 0.02, 0.002
"""The chance of spelling a word by ear, and of leaving out its vowels, before the costs below."""
_PER_CONSONANT, _PER_SOUND, _PER_LETTER, _UNFINISHED = 3.0, 2.2, 1.2, 1.2
"""As natural logarithms: each consonant, sound and letter that differs, and a word of which only the start is typed."""
_PER_OMISSION = 2.5
"""The same for each consonant that a skeleton lacks."""
_ALIKE = str.maketrans("jv0d", "gfft", "a:whr")
_VOWELS = re.compile("[aeiou]|.y")


def _outline(key: str) -> str:
    """What is left of a key when only the consonants count that nobody fails to hear."""
    return re.sub(r"(.)\1+", r"\1", key[:1].replace(":", "a").replace("j", "g") + key[1:].translate(_ALIKE))


class SoundIndex:
    def __init__(self, words: Sequence[str]) -> None:
        """The words come in order of frequency."""
        self._words, groups = list(words), defaultdict(list)
        for rank, key in enumerate(sounds.keys([word.replace("'", "") for word in words])):
            groups[_outline(key)].append(rank)
        self._outlines = sorted(groups)
        self._ranks = [groups[outline] for outline in self._outlines]
        self._lines = "\n" + "\n".join(words)

    def alike(self, typed: str) -> dict[str, float]:
        """The words that sound just like the letters, each with the chance that it would be spelt so."""
        (key,) = sounds.keys([typed])
        at = bisect_left(self._outlines, outline := _outline(key))
        ranks = self._ranks[at] if self._outlines[at : at + 1] == [outline] else []
        words = [self._words[rank] for rank in ranks[:_MOST_CANDIDATES]]
        words = [word for word in words if OSA.distance(typed, word, score_cutoff=2) <= 2]
        return _chances(
            typed, [word for word, own in zip(words, sounds.keys(words), strict=True) if own == key]
        )

    def near(self, typed: str) -> dict[str, float]:
        """Also those that only begin so, that sound a little different, or whose consonants these are."""
        (key,) = sounds.keys([typed])
        outline, outlines = _outline(key), self._outlines
        first, last = (bisect_left(outlines, outline + end) for end in ("", "~"))
        same = self._ranks[first] if outlines[first : first + 1] == [outline] else []
        groups = [same, [rank for at in range(first, last) for rank in self._ranks[at]]]
        if len(outline) >= _SHORTEST_NEAR:
            first, last = (bisect_left(outlines, outline[0] + end) for end in ("", "~"))
            close = process.extract(
                outline, outlines[first:last], scorer=OSA.distance, score_cutoff=1, limit=None
            )
            groups.append([rank for _, _, at in close for rank in self._ranks[first + at]])
        ranks = dict.fromkeys(rank for group in groups for rank in sorted(group)[:_MOST_CANDIDATES])
        found = _chances(typed, [self._words[rank] for rank in ranks])
        for word, chance in self._with_consonants(typed).items():
            found[word] = max(chance, found.get(word, 0))
        return found

    def _with_consonants(self, typed: str) -> dict[str, float]:
        if _VOWELS.search(typed, 1) or typed[1:2] == "y":
            return {}
        pattern = "\n(" + "".join(
            f"{letter}[^\n{after}]*+" for letter, after in zip(typed, typed[1:] + "\n", strict=True)
        )
        found = {}
        for word in re.findall(pattern + ")", self._lines)[:_MOST_CANDIDATES]:
            consonants = re.sub(r"(.)\1", r"\1", word[0] + re.sub("[aeiou]", "", word[1:]))
            found[word] = _SKELETON * math.exp(-_PER_OMISSION * Indel.distance(typed, consonants))
        return found


def _chances(typed: str, words: list[str]) -> dict[str, float]:
    """Of the letters, given each word: as its whole spelling, or as its start."""
    if not words:
        return {}
    (key, *keys), (spelt, *spellings) = sounds.keys([typed, *words]), sounds.respelt([typed, *words])
    outline, found = _outline(key), {}
    for word, own, spelling in zip(words, keys, spellings, strict=True):
        cost = (
            _PER_CONSONANT * OSA.distance(outline, other := _outline(own))
            + _PER_SOUND * OSA.distance(key.replace(":", "a"), own.replace(":", "a"))
            + _PER_LETTER * OSA.distance(spelt, spelling)
        )
        if len(spelling) > len(spelt) and other.startswith(outline):
            sounded = _PER_SOUND * OSA.distance(key, own[: len(key)])
            cost = min(
                cost, _UNFINISHED + sounded + _PER_LETTER * OSA.distance(spelt, spelling[: len(spelt)])
            )
        found[word] = _SAME_SOUND * math.exp(-cost)
    return found
