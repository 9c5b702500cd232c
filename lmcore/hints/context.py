"""What detectors are given: what is known of one language, and one passage's sentences in that language."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lmcore.arrays import Flags, Ints
from lmcore.hints.log_probabilities import LogProbabilities, Scorer
from lmcore.hints.passage import Passage
from lmcore.language.dictionary import Dictionary
from lmcore.language.word_lists import BASE
from lmcore.memo import remembered
from lmcore.sources.model_set import ModelSet
from lmcore.sources.usage import Usage

OWN_WORD_USES = 3
"""A word that other files use this often is the writer's own, whatever the dictionary says."""


class Context:
    """A language's word list is not read until its `usage` is asked for."""

    def __init__(self, models: ModelSet, code: str, sensitivity: int) -> None:
        self.models, self.code, self.sensitivity, self.rules = models, code, sensitivity, models.rules(code)
        commonest = self.rules.commonest_words
        self.has_grammar = code == BASE and bool(commonest and self.usage.in_general(commonest).all())
        """The classifier's weights are fitted for the base's language alone."""
        self.is_known = remembered(self._is_known, 20_000)

    @cached_property
    def usage(self) -> Usage:
        return self.models.usage(self.code)

    @cached_property
    def dictionary(self) -> Dictionary:
        return self.usage.language.dictionary

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self.usage)

    def likeliest(self, words: Sequence[str], count: int, costs: Sequence[float] = ()) -> list[str]:
        """Of some candidate fixes, less those that must never be offered."""
        usage = self.usage
        chances = usage.in_general(words) + usage.frequencies(words) / (usage.size + 50_000) + 1e-9
        ranked = sorted(zip((3 * np.array(costs or 0) - np.log(chances)).tolist(), words, strict=True))
        return [w for _, w in ranked if not self.dictionary.is_offensive(w) and not usage.is_vetoed(w)][
            :count
        ]

    def _is_known(self, word: str) -> bool:
        uses = self.usage.frequency(self.rules.without_possessive(word))
        return uses >= OWN_WORD_USES or self.rules.is_correct(word, self.dictionary)


@dataclass
class Scan:
    """Each array has an entry for every token of the passage."""

    context: Context
    passage: Passage
    here: Flags
    """The tokens in this language."""
    taken: Flags
    """Those that have a hint already. A detector marks its own."""

    @cached_property
    def log_probabilities(self) -> LogProbabilities:
        return self.context.scorer.score(self.passage.tokens)

    @cached_property
    def is_known(self) -> Flags:
        tokens, is_known = self.passage.tokens, self.context.is_known
        return np.array([not w[0].isalpha() or is_known(w) for w in tokens.vocabulary.words], bool)[
            tokens.ids
        ]

    @cached_property
    def is_checked(self) -> Flags:
        """The words that are neither names nor dialect."""
        passage = self.passage
        checked: Flags = self.here & passage.is_word & (passage.is_lower | passage.is_opening)
        for at, before, after in passage.beside_apostrophes():
            checked[at] &= not self.context.rules.is_clipped(passage.words[at], before, after)
        return checked

    @cached_property
    def last(self) -> Ints:
        """The last token that counts in each sentence. With no full stop, it may be a heading or unfinished."""
        return self.passage.ends - self.passage.is_word[self.passage.ends - 1]
