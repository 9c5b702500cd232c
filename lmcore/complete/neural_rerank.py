"""Mixes a transformer's expectations into the list that the n-grams would offer.

The transformer may be late or absent, so it is mixed in last, with the n-grams' mixture as the other source.
The two weights depend on the n-grams' evidence and on the situation, and are fitted as all others are.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lmcore.complete.phrases import Continuation
from lmcore.complete.ranking import Option, Ranker, worth
from lmcore.mixture.gated import EVIDENCE_LEVELS, GateWeights, Situation, SourceScores, tables
from lmcore.neural.queries import NextWords
from lmcore.sources.casing import usual_fit
from lmcore.text.buffer import Buffer
from lmcore.text.words import fold, is_word, spelling

PRIORS = GateWeights((0.0, 0.0, 0.0, 0.3, 0.8)), GateWeights((1.0,) * EVIDENCE_LEVELS)
"""For the n-grams, and for the transformer."""
_LEAST_CONTEXT, _CONTEXT_STEP = 2500, 2000
"""In characters. The context's start moves seldom, because all of it must then be read again."""
WORDS_RERANKED = 25
"""So many of the n-grams' words are mixed with the transformer's."""


@dataclass(frozen=True)
class NeuralReranker:
    ask: Callable[[str, str], NextWords | None]
    """From the text before a word and the word's first letters."""
    gates: Sequence[GateWeights] = PRIORS

    def mixture(self, ranker: Ranker, buffer: Buffer, start: int, typed: str) -> "NeuralMixture | None":
        first = max(start - _LEAST_CONTEXT, 0) // _CONTEXT_STEP * _CONTEXT_STEP
        before = buffer[first:start].replace("\r", "")
        next_words = self.ask(before.partition(" ")[2] if first else before, typed)
        typed = spelling(typed)
        if not next_words or not next_words.mass:
            return None
        evidence = np.array([[min(ranker.prediction.evidence, EVIDENCE_LEVELS - 1)], [0]])
        situation = np.array([Situation.after(ranker.history[-1])])
        ours, theirs = (
            SourceScores(np.ones((2, 1)), evidence, situation).weights(*tables(self.gates))[:, 0].tolist()
        )
        ours *= ranker.prediction.mass(typed.lower()) * usual_fit(typed, ranker.place)
        return NeuralMixture(
            ranker, typed, next_words, theirs * next_words.mass / (ours + theirs * next_words.mass)
        )


@dataclass(frozen=True)
class NeuralMixture:
    ranker: Ranker
    typed: str
    next_words: NextWords
    share: float
    """The transformer's weight, now that the letters typed have spoken for or against it."""

    def options(self, ours: list[Option], ending: str) -> list[Option]:
        forms: dict[str, dict[str, float]] = {}
        for _, form, chance, _ in ours:
            forms[fold(form)] = {form: (1 - self.share) * chance}
        for form, chance in self.next_words.words.items():
            word = fold(form)
            if (
                form != self.typed
                and word[len(self.typed) :].endswith(ending)
                and (weight := self._offer_weight(word))
            ):
                chances = forms.setdefault(word, {})
                chances[form] = chances.get(form, 0) + self.share * chance * weight
        best = (max(chances.items(), key=lambda pair: pair[1]) for chances in forms.values())
        return sorted(
            Option(-worth(chance, len(form) - len(self.typed)), form, chance) for form, chance in best
        )

    def continuations(self, word: Option) -> list[Continuation]:
        """Each source has a say in what follows a word, by its part in that word's probability."""
        theirs = min(self.share * self.next_words.words.get(word.form, 0) / word.probability, 1)
        found = {
            text: ((1 - theirs) * chance, keys) for text, chance, keys in self.ranker.continuations(word)
        }
        for text, chance in self.next_words.phrases.get(word.form, {}).items():
            if all(self._offer_weight(fold(following)) == 1 for following in text.split()):
                ours, keys = found.get(text, (0, Continuation.keys_of(text.split())))
                found[text] = ours + theirs * chance, keys
        return [Continuation(text, *rest) for text, rest in found.items()]

    def _offer_weight(self, word: str) -> float:
        """A transformer makes words up, and knows nothing of what the writer has banned."""
        lexicon = self.ranker.lexicon
        is_listed = lexicon.is_known(word) or lexicon.usage.in_general([word])[0] > 0
        return lexicon.offer_weight(word) if is_word(word) and is_listed else 0
