"""Any word model, made usable as the editor's base: it is asked in lower case, and has unigrams."""

from collections.abc import Sequence

import numpy as np

from lmcore.arrays import Floats, sums
from lmcore.errors import InputError
from lmcore.estimators.backoff import BackoffModel
from lmcore.estimators.sparse import Unigrams
from lmcore.mixture.ensemble import without_caches
from lmcore.model import LanguageModel, Prediction, Scores, Tokens
from lmcore.vocabulary import Vocabulary


class Base(LanguageModel):
    def __init__(self, model: LanguageModel) -> None:
        if model.scheme.unit != "word":
            raise InputError("A character model cannot be the base. Train one with words as its unit.")
        # The editor has caches of its own, and in a check a cache would let a slip vouch for itself.
        model = without_caches(model)
        self._model, self.vocabulary = model, model.vocabulary
        words = model.vocabulary.words
        chances = (
            model.unigrams.probabilities if isinstance(model, BackoffModel) else model.after([]).of(words)
        )
        self._forms: dict[str, list[str]] = {}
        """Each word's forms in a model that has capitals, the commonest first."""
        if (joined := "".join(words)) != joined.lower():
            for index in (-chances).argsort(kind="stable").tolist():
                self._forms.setdefault(words[index].lower(), []).append(words[index])
            self.vocabulary = Vocabulary(self._forms)
            chances = sums(self.vocabulary.encode([word.lower() for word in words]), chances)
        self.unigrams = Unigrams(self.vocabulary, chances)

    def after(self, history: Sequence[str]) -> Prediction:
        if not self._forms:
            return self._model.after(history)
        return _Folded(self._model.after(self._usual(history)), self._forms)

    def score(self, tokens: Tokens) -> Scores:
        """Of a word with several forms, only the commonest is counted."""
        if self._forms:
            tokens = Tokens(Vocabulary(self._usual(tokens.vocabulary.words)), tokens.ids, tokens.links)
        return self._model.score(tokens)

    def _usual(self, words: Sequence[str]) -> list[str]:
        return [self._forms.get(word, (word,))[0] for word in words]


class _Folded(Prediction):
    def __init__(self, cased: Prediction, forms: dict[str, list[str]]) -> None:
        self._cased, self._forms, self.evidence = cased, forms, cased.evidence

    def of(self, words: Sequence[str]) -> Floats:
        forms = [self._forms.get(word, [word]) for word in words]
        owners = np.repeat(np.arange(len(words)), np.array(list(map(len, forms)), np.int64))
        return sums(owners, self._cased.of([form for group in forms for form in group]), len(words))

    def candidates(self, prefix: str, count: int) -> list[str]:
        return [word.lower() for cased in _casings(prefix) for word in self._cased.candidates(cased, count)]

    def mass(self, prefix: str) -> float:
        return sum(map(self._cased.mass, _casings(prefix)))


def _casings(prefix: str) -> list[str]:
    return list(dict.fromkeys([prefix, prefix.capitalize(), prefix.upper()]))
