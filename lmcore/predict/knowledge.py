"""All that is known apart from the open buffers: the sources, their fitted weights, and the words."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from string import ascii_lowercase

import numpy as np

from lmcore.arrays import take
from lmcore.counts.store import Snapshot
from lmcore.estimators.cache import RecentWords, RepeatedPhrases
from lmcore.estimators.kneser_ney import LiveKneserNey
from lmcore.model import LanguageModel, Tokens
from lmcore.predict.base import Base
from lmcore.predict.casing import Forms, form_weights
from lmcore.predict.dictionary import Dictionary
from lmcore.predict.fitting import fit_trust, pooled
from lmcore.predict.general import GeneralModel
from lmcore.predict.mixture import GatedMixture, Trust, Votes, tables
from lmcore.text.prose import Place
from lmcore.text.words import is_word

PRIORS = {
    "base": Trust((-1.0, -0.3, 0.2, 0.2, 0.2), (0.0, -0.8, -0.3, -1.1)),
    "workspace": Trust((-1.2, -0.3, 0.4, 1.0, 1.0), (0.0, 0.3, -0.2, 0.5)),
    "recent words": Trust((-3.2, -2.1, -1.6, -1.5, -1.5), (0.0, 0.2, -0.3, -0.6)),
    "repeated phrases": Trust((0.0, -1.7, -0.5, 0.2, 0.7), (0.0, -0.1, 0.8, 0.4)),
}
"""Rounded from `benchmarks/fit_priors.py`."""
_FITTED_TOKENS = 1000
"""So much of each passage in the sample is scored."""
_FEWEST_TO_FIT = 300
_MOST_REMEMBERED = 20_000
_FAR_LIKELIER = 20
"""A word is a slip for another only if that is this many times as probable."""


@dataclass(frozen=True)
class Knowledge:
    """Never changed, but for memos, so that a background thread can build the next while this one answers."""

    written: Snapshot | None = None
    base: Base | None = None
    dictionary: Dictionary = field(default_factory=Dictionary)
    base_is_english: bool = False
    trust: dict[str, Trust] = field(default_factory=PRIORS.copy)
    shares: dict[str, float] = field(default_factory=dict)
    """Each source's mean weight on the text that it was fitted on; empty while the priors hold."""
    _forms: dict[tuple[str, Place], dict[str, float]] = field(default_factory=dict, init=False, repr=False)
    _slips: dict[str, bool] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def model(self) -> GatedMixture:
        sources: dict[str, LanguageModel] = {}
        if self.base:
            sources["base"] = GeneralModel(self.base, self.written)
        if self.written:
            sources["workspace"] = LiveKneserNey(self.written.vocabulary, self.written.counts)
        sources |= {"recent words": RecentWords(), "repeated phrases": RepeatedPhrases()}
        return GatedMixture(sources, self.trust)

    def held_out_votes(self) -> Votes | None:
        """What each source makes of the words of the sample, once that is taken out of the counts."""
        if not self.written or not self.written.sample:
            return None
        vocabulary, sample = self.written.vocabulary, self.written.sample
        remaining = LiveKneserNey(vocabulary, self.written.counts.changed(removed=sample))
        only_in_sample = (
            np.bincount(np.concatenate(sample), minlength=len(vocabulary.words)) == self.written.frequencies
        )
        sources = {**self.model.sources, "workspace": remaining}
        batches = []
        for passage in sample:
            words = vocabulary.decode(ids := passage[:_FITTED_TOKENS])
            votes = Votes.of(sources, Tokens.of(words))
            votes.probabilities[list(sources).index("workspace"), only_in_sample[ids]] = 0
            batches.append((votes, np.array([is_word(word) for word in words], bool)))
        return pooled(batches)

    def fitted(self) -> "Knowledge":
        """The same with weights that suit this writer. They depend only on the texts learnt."""
        votes = self.held_out_votes()
        if votes is None or len(votes.situations) < _FEWEST_TO_FIT:
            return replace(self, trust=PRIORS, shares={})
        names = list(self.model.sources)
        trust = fit_trust(votes, [PRIORS[name] for name in names])
        shares = votes.weights(*tables(trust)).mean(axis=1).tolist()
        return replace(
            self,
            trust=PRIORS | dict(zip(names, trust, strict=True)),
            shares=dict(zip(names, shares, strict=True)),
        )

    def frequency(self, word: str) -> int:
        return self.written.frequency(word) if self.written else 0

    def forms(self, word: str, place: Place, drafted: tuple[int, Forms] | None = None) -> dict[str, float]:
        """How likely each way of casing a word is, given also a draft's count of it and of its forms."""
        if not drafted and (known := self._forms.get((word, place))):
            return known
        uses = [drafted] if drafted else []
        if self.written:
            uses.append((self.frequency(word), self.written.spellings.forms.get(word, {})))
        weights = form_weights(word, uses, self.dictionary.forms(word), place)
        if not drafted and len(self._forms) < _MOST_REMEMBERED:
            self._forms[word, place] = weights
        return weights

    def looks_like_slip(self, word: str) -> bool:
        """Whether a word is in no dictionary, and one slip of the fingers from a far likelier one."""
        if word in self.dictionary or len(word) < 2:
            return False
        if (known := self._slips.get(word)) is None:
            known = self._has_likelier_neighbour(word)
            if len(self._slips) < _MOST_REMEMBERED:
                self._slips[word] = known
        return known

    def _has_likelier_neighbour(self, word: str) -> bool:
        near = [word, *one_edit_from(word)]
        if self.written:
            counts = take(self.written.frequencies, self.written.vocabulary.encode(near))
            if counts.max() >= _FAR_LIKELIER * max(counts[0], 1):
                return True
        if not self.base:
            return False
        probabilities = take(self.base.unigrams.probabilities, self.base.vocabulary.encode(near))
        likelier = (probabilities > _FAR_LIKELIER * probabilities[0]).nonzero()[0]
        return any(near[index] in self.dictionary for index in likelier)


def one_edit_from(word: str) -> set[str]:
    """A letter dropped, added, changed, or swapped with the next."""
    letters = {*ascii_lowercase, "'", *word}
    halves = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    near = {head + tail[1:] for head, tail in halves} | {
        head + tail[1::-1] + tail[2:] for head, tail in halves
    }
    near.update(
        head + letter + rest for head, tail in halves for rest in (tail, tail[1:]) for letter in letters
    )
    return near - {word, ""}
