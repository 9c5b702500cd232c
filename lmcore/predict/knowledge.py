"""All that is known apart from the open buffers: the sources, their fitted weights, and the words."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from lmcore.counts.snapshot import Snapshot
from lmcore.estimators.cache import RecentWords, RepeatedPhrases
from lmcore.estimators.kneser_ney import LiveKneserNey
from lmcore.model import LanguageModel, Tokens
from lmcore.predict.fitting import fit_trust, pooled
from lmcore.predict.general import GeneralModel
from lmcore.predict.identify import Identifier
from lmcore.predict.languages import BASE, Language, WordLists
from lmcore.predict.mixture import GatedMixture, Trust, Votes, tables
from lmcore.predict.usage import Usage
from lmcore.text.words import is_word

PRIORS = {
    "base": Trust((-1.0, -0.3, 0.2, -0.8, 0.0), (0.0, -0.8, -0.3, -1.1)),
    "workspace": Trust((-1.2, -0.3, 0.4, 1.0, 1.0), (0.0, 0.3, -0.2, 0.5)),
    "recent words": Trust((-3.2, -2.1, -1.6, -1.5, -1.5), (0.0, 0.2, -0.3, -0.6)),
    "repeated phrases": Trust((0.0, -1.7, -0.5, 0.2, 0.7), (0.0, -0.1, 0.8, 0.4)),
}
"""Rounded from `benchmarks/fit_priors.py`."""
_FITTED_TOKENS = 1000
"""So much of each passage in the sample is scored."""
_FEWEST_TO_FIT = 300


@dataclass(frozen=True)
class Knowledge:
    """Never changed, but for memos, so that a background thread can build the next while this one answers."""

    written: Snapshot | None = None
    base: Language = field(default_factory=Language)
    lists: WordLists = field(default_factory=WordLists)
    trust: dict[str, Trust] = field(default_factory=PRIORS.copy)
    shares: dict[str, float] = field(default_factory=dict)
    """Each source's mean weight on the text that it was fitted on; empty while the priors hold."""
    _usages: dict[str, Usage] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def identifier(self) -> Identifier:
        return Identifier(self.base.model, self.lists, self.written)

    def usage(self, code: str) -> Usage:
        if code not in self._usages:
            language = self.base if code == BASE else self.lists.language(code)
            self._usages[code] = Usage(self.written, language, code, self.identifier)
        return self._usages[code]

    @cached_property
    def model(self) -> GatedMixture:
        sources: dict[str, LanguageModel] = {"base": GeneralModel(self.base, self.lists, self.identifier)}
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
