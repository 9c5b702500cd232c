"""A model of a language in general, made fit to sit beside the writer's own.

It looks through punctuation that it never saw, and stands aside while the writer uses another language.
"""

from collections.abc import Sequence

import numpy as np

from lmcore.arrays import MISSING, Flags, Floats, take
from lmcore.counts.store import Snapshot
from lmcore.model import ABSENT, LanguageModel, Prediction, Scores, Tokens
from lmcore.predict.base import Base
from lmcore.text.words import is_word

_COMMON, _RARE = 1e-4, 3e-6
"""Seven words in ten of a language's own text are common in it; of another's, about one in ten."""
_SIGN_OF_COMMON, _SIGN_OF_RARE, _SIGN_OF_UNKNOWN = 1.5, -0.75, -1.5
"""What a word adds to the log odds that a passage is in the model's language, rounded from those shares."""
_RECENT_TOKENS = 24
_STRONGEST_HABIT = 6.0
"""The most that the workspace as a whole adds to, or takes from, those odds."""


class GeneralModel(LanguageModel):
    def __init__(self, model: Base, written: Snapshot | None = None) -> None:
        self.model = model
        self._habit = _STRONGEST_HABIT
        if written and written.frequencies.any():
            commonest = written.frequencies >= np.sort(written.frequencies)[-300:][0].clip(min=1)
            words = written.vocabulary.decode(commonest.nonzero()[0])
            counts = written.frequencies[commonest] * [is_word(word) for word in words]
            odds = float(self._signs(words) @ counts) / max(int(counts.sum()), 1) ** 0.5
            self._habit = float(np.clip(_STRONGEST_HABIT / 2 + 2 * odds, -_STRONGEST_HABIT, _STRONGEST_HABIT))

    def after(self, history: Sequence[str]) -> Prediction:
        recent = history[-_RECENT_TOKENS:]
        prediction = self.model.after([word for word in recent[-8:] if not self._looks_through(word)])
        if self._habit + self._signs(recent).sum() < 0:
            prediction.evidence = ABSENT
        return prediction

    def score(self, tokens: Tokens) -> Scores:
        words, parents = tokens.vocabulary.words, tokens.parents
        skipped = np.array([self._looks_through(word) for word in words], bool)[tokens.ids]
        links = parents.copy()
        while len(stuck := take(skipped, links).nonzero()[0]):
            links[stuck] = links[links[stuck]]
        scores = self.model.score(Tokens(tokens.vocabulary, tokens.ids, links))
        scores.evidence[self.is_foreign(tokens)] = ABSENT
        return scores

    def is_foreign(self, tokens: Tokens) -> Flags:
        """For each token, whether the text before it seems to be in another language."""
        signs, parents = self._signs(tokens.vocabulary.words)[tokens.ids], tokens.parents
        odds, at = np.full(len(tokens), self._habit), parents
        for _ in range(_RECENT_TOKENS):
            odds += take(signs, at)
            at = take(parents, at, MISSING)
        return odds < 0

    def _looks_through(self, token: str) -> bool:
        return len(token) == 1 and not is_word(token) and token not in self.model.vocabulary

    def _signs(self, words: Sequence[str]) -> Floats:
        probabilities = take(self.model.unigrams.probabilities, self.model.vocabulary.encode(words))
        signs: Floats = np.array([_SIGN_OF_UNKNOWN, _SIGN_OF_RARE, 0, _SIGN_OF_COMMON])
        return np.where(
            [is_word(word) for word in words], signs[np.searchsorted([0, _RARE, _COMMON], probabilities)], 0
        )
