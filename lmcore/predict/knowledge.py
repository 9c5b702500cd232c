"""All that is known apart from the open buffers: the sources, their fitted weights, and the words."""

from collections.abc import Iterator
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
from lmcore.predict.vetoes import Vetoes
from lmcore.text.words import is_word

PRIORS = {
    "base": Trust((-1.0, -0.3, 0.2, -0.8, 0.0), (0.0, -0.8, -0.3, -1.1)),
    "workspace": Trust((-1.2, -0.3, 0.4, 1.0, 1.0), (0.0, 0.3, -0.2, 0.5)),
    "personal": Trust((-1.7, -0.8, -0.1, 0.5, 0.5), (0.0, 0.3, -0.2, 0.5)),
    "recent words": Trust((-3.2, -2.1, -1.6, -1.5, -1.5), (0.0, 0.2, -0.3, -0.6)),
    "repeated phrases": Trust((0.0, -1.7, -0.5, 0.2, 0.7), (0.0, -0.1, 0.8, 0.4)),
}
"""Rounded from `benchmarks/fit_priors.py`. The personal corpus is taken for a workspace, at 60%."""
_FITTED_TOKENS = 1000
"""So much of each passage in the sample is scored."""
_FEWEST_TO_FIT = 300
_SPEAKS_FOR_ITSELF = 5000
"""In tokens. A smaller workspace says less about its writer than their personal corpus does."""


@dataclass(frozen=True)
class Knowledge:
    """Never changed, but for memos, so that a background thread can build the next while this one answers."""

    written: Snapshot | None = None
    base: Language = field(default_factory=Language)
    lists: WordLists = field(default_factory=WordLists)
    personal: Snapshot | None = None
    vetoes: Vetoes = field(default_factory=Vetoes)
    trust: dict[str, Trust] = field(default_factory=PRIORS.copy)
    shares: dict[str, float] = field(default_factory=dict)
    """Each source's mean weight on the text that it was fitted on; empty while the priors hold."""
    _usages: dict[str, Usage] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def stores(self) -> dict[str, Snapshot]:
        """The one that speaks for the writer comes first: the workspace, unless it is small and the other is not."""
        named = {"workspace": self.written, "personal": self.personal}
        stores = {name: store for name, store in named.items() if store}
        return dict(sorted(stores.items(), key=lambda item: -min(item[1].size, _SPEAKS_FOR_ITSELF)))

    @cached_property
    def identifier(self) -> Identifier:
        return Identifier(
            self.base.model, self.lists, [store for store in (self.written, self.personal) if store]
        )

    def usage(self, code: str) -> Usage:
        if code not in self._usages:
            language = self.base if code == BASE else self.lists.language(code)
            self._usages[code] = Usage(
                list(self.stores.values()), language, code, self.identifier, self.vetoes
            )
        return self._usages[code]

    @cached_property
    def model(self) -> GatedMixture:
        return GatedMixture(self._sources, self.trust)

    @cached_property
    def _sources(self) -> dict[str, LanguageModel]:
        sources: dict[str, LanguageModel] = {"base": GeneralModel(self.base, self.lists, self.identifier)}
        sources |= {
            name: LiveKneserNey(store.vocabulary, store.counts) for name, store in self.stores.items()
        }
        return sources | {"recent words": RecentWords(), "repeated phrases": RepeatedPhrases()}

    def held_out(
        self, passages: int | None = None, tokens: int = _FITTED_TOKENS
    ) -> Iterator[tuple[list[str], Votes]]:
        """The sample's passages, and what each source makes of them once they are taken out of the counts."""
        name, store = next(iter(self.stores.items()), ("", None))
        if not store or not store.sample:
            return
        vocabulary, sample = store.vocabulary, store.sample
        only_in_sample = (
            np.bincount(np.concatenate(sample), minlength=len(vocabulary.words)) == store.frequencies
        )
        sources = {
            **self.model.sources,
            name: LiveKneserNey(vocabulary, store.counts.changed(removed=sample)),
        }
        for passage in sample[:passages]:
            words = vocabulary.decode(ids := passage[:tokens])
            votes = Votes.of(sources, Tokens.of(words))
            votes.probabilities[list(sources).index(name), only_in_sample[ids]] = 0
            yield words, votes

    def held_out_votes(self) -> Votes | None:
        """On the sample's words, without its marks."""
        batches = [
            (votes, np.array([is_word(word) for word in words], bool)) for words, votes in self.held_out()
        ]
        return pooled(batches) if batches else None

    def fitted(self) -> "Knowledge":
        """The same with weights that suit this writer. They depend only on the texts learnt."""
        votes = self.held_out_votes()
        if votes is None or len(votes.situations) < _FEWEST_TO_FIT:
            return self._weighted(PRIORS, {})
        names = list(self.model.sources)
        trust = fit_trust(votes, [PRIORS[name] for name in names])
        # Beside a personal corpus that speaks for the writer, it is too small to be judged on that.
        if "workspace" in names[2:3]:
            trust[2] = PRIORS["workspace"]
        shares = votes.weights(*tables(trust)).mean(axis=1).tolist()
        return self._weighted(
            PRIORS | dict(zip(names, trust, strict=True)), dict(zip(names, shares, strict=True))
        )

    def _weighted(self, trust: dict[str, Trust], shares: dict[str, float]) -> "Knowledge":
        """It keeps the memos, which do not depend on the weights."""
        weighted = replace(self, trust=trust, shares=shares)
        vars(weighted).update(identifier=self.identifier, _sources=self._sources, _usages=self._usages)
        return weighted
