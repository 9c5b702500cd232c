"""A model in back-off form, as an ARPA file holds it.

P(w | h) = p(h w)                      if the n-gram h w is listed
         = weight(h) * P(w | h[1:])    otherwise; an unlisted history has weight 1
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lmcore.arrays import MISSING, Floats, Ints
from lmcore.counts.trie import Trie
from lmcore.estimators.sparse import SparsePrediction, Unigrams
from lmcore.model import LanguageModel, Scores, Tokens
from lmcore.vocabulary import Vocabulary


class BackoffModel(LanguageModel):
    """`probabilities` run beside the trie's tables, and `weights` beside all but the last.

    The table of unigrams lists every word, so a unigram's index is its id.
    """

    def __init__(
        self, vocabulary: Vocabulary, trie: Trie, probabilities: list[Floats], weights: list[Floats]
    ) -> None:
        self.vocabulary, self.trie = vocabulary, trie
        self.probabilities, self.weights = probabilities, weights
        self.fitted: dict[str, tuple[float, ...]] = {}
        """The discounts or weights that training worked out. They are not saved."""

    def __repr__(self) -> str:
        return (
            f"<BackoffModel of order {self.order}: {sum(map(self.trie.size, range(self.order))):,} n-grams>"
        )

    @property
    def order(self) -> int:
        return self.trie.order

    @cached_property
    def unigrams(self) -> Unigrams:
        return Unigrams(self.vocabulary, self.probabilities[0].astype(np.float64))

    def after(self, history: Sequence[str]) -> SparsePrediction:
        ids = [self.vocabulary.ids.get(word, MISSING) for word in history[-self.order :]]
        prediction = self.unigrams.prediction()
        for depth in range(1, min(self.order, len(ids) + 1)):
            if (index := self.trie.index(ids[-depth:])) != MISSING:
                rows, weight = self.trie.followers(depth, index), float(self.weights[depth - 1][index])
                values = self.probabilities[depth][rows].astype(np.float64)
                evidence = depth if weight != 1 else prediction.evidence
                prediction = prediction.backed_off(weight, self.trie.words(depth, rows), values, evidence)
        return prediction

    def score(self, tokens: Tokens) -> Scores:
        found, evidence = np.zeros(len(tokens)), np.zeros(len(tokens), np.int64)
        for depth, match in enumerate(self.trie.matches(tokens.ids_in(self.vocabulary), tokens.parents)):
            if depth:
                weights = self.weights[depth - 1][match.histories]
                found[match.following] *= weights
                evidence[match.following[weights != 1]] = depth
            found[match.ending] = self.probabilities[depth][match.ngrams]
        return Scores(found, evidence)

    def matched_orders(self, tokens: Tokens) -> Ints:
        """For each token, the length of the longest listed n-gram that it ends."""
        orders = np.zeros(len(tokens), np.int64)
        for order, match in enumerate(self.trie.matches(tokens.ids_in(self.vocabulary), tokens.parents), 1):
            orders[match.ending] = order
        return orders
