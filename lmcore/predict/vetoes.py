"""The words that the writer has ruled out."""

import hmac
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

import regex

from lmcore.text.prose import Prose
from lmcore.text.words import CODE, fold

_RUN = regex.compile(r"[^\s/\\#._-]+")
"""A stretch of a file's name that could be one word."""
_PIECE = regex.compile(r"[\p{L}\p{M}--ʼ]+|\d+|.", regex.V1)
_CONTRACTED = regex.compile("it|s?he|let|that|t?here|what|who|where|when|how|why")
"""With "'s", these make a word of their own and no possessive."""


@dataclass(frozen=True)
class Vetoes:
    """A banned word is never offered. A forgotten one is not even learnt, and is known only by a salted hash."""

    banned: frozenset[str] = frozenset()
    forgotten: frozenset[str] = frozenset()
    salt: str = ""

    def digest(self, word: str) -> str:
        return hmac.digest(self.salt.encode(), word.encode(errors="replace"), "sha256").hex()

    @property
    def mark(self) -> str:
        """Changes when the forgotten words do; empty if there are none."""
        return self.digest(" ".join(sorted(self.forgotten)))[:12] if self.forgotten else ""

    def forgets(self, word: str) -> bool:
        return bool(self.forgotten) and any(self.digest(form) in self.forgotten for form in _with_stem(word))

    def rules_out(self, word: str) -> bool:
        return not self.banned.isdisjoint(_with_stem(word)) or self.forgets(word)

    def cleanse(self, prose: Prose) -> Prose:
        """A placeholder takes a forgotten word's place, so that its neighbours do not become a phrase."""
        if not self.forgotten or not (gone := set(filter(self.forgets, set(prose.words)))):
            return prose
        spellings = Counter(
            {key: count for key, count in prose.spellings.items() if key[0].lower() not in gone}
        )
        return Prose([CODE if word in gone else word for word in prose.words], spellings)

    def cleanse_name(self, name: str) -> str:
        """A file's name can spell a forgotten word too."""
        return _RUN.sub(self._cleanse_run, name) if self.forgotten else name

    def _cleanse_run(self, run: regex.Match[str]) -> str:
        """Digits and apostrophes may belong to a word ("r2d2") or stand beside it ("Ann2020")."""
        pieces, kept, at = _PIECE.findall(run[0]), "", 0
        while at < len(pieces):
            spans = list(accumulate(pieces[at:])) if pieces[at][0].isalpha() else []
            while spans and not self.forgets(fold(spans[-1])):
                spans.pop()
            kept += f"[{int(self.digest(spans[-1])[:8], 16)}]" if spans else pieces[at]
            at += len(spans) or 1
        return kept


def stem(word: str) -> str:
    """A folded word without the ending of a possessive."""
    owner = word.removesuffix("'s")
    return word if _CONTRACTED.fullmatch(owner) else owner


def _with_stem(word: str) -> set[str]:
    """What is decided of a name holds for its possessive too."""
    return {word, stem(word)}
