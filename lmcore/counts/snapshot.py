"""What a count store holds, as it is handed to the threads that predict and check."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lmcore.arrays import Ints
from lmcore.counts.layers import AdjustedCounts
from lmcore.counts.spellings import Forms, parse_forms, respell
from lmcore.counts.sqlite.blobs import from_ids
from lmcore.text.words import is_word
from lmcore.vocabulary import Vocabulary


@dataclass(frozen=True)
class Snapshot:
    """Everything learnt, at one moment. It never changes, so any thread may read it."""

    revision: str
    vocabulary: Vocabulary
    frequencies: Ints
    spellings: list[str]
    """Each word's line of forms. Like `frequencies`, it is indexed by id."""
    counts: AdjustedCounts
    sample: list[Ints]
    """Passages to leave out when fitting weights. They depend on the texts alone, not on their history."""
    excerpts: list[Ints]
    """Short passages from all over, to tell the languages by."""

    @cached_property
    def size(self) -> int:
        """The number of tokens learnt."""
        return int(self.frequencies.sum())

    @cached_property
    def words(self) -> int:
        """The number of those that are words. Tokens that begin alike are all words, or none is."""
        vocabulary, frequencies = self.vocabulary, self.frequencies[self.vocabulary.alphabetical]
        initials = filter(is_word, vocabulary.next_letters(""))
        return sum(int(frequencies[slice(*vocabulary.span(initial))].sum()) for initial in initials)

    def frequency(self, word: str) -> int:
        index = self.vocabulary.ids.get(word)
        return 0 if index is None else int(self.frequencies[index])

    def uses_as_written(self, form: str) -> int:
        """With just these capitals, or none."""
        forms = self.forms(word := form.lower())
        if form != word:
            return sum(forms.get(form, ()))
        return self.frequency(word) - sum(sum(places) for other, places in forms.items() if other != word)

    def forms(self, word: str) -> Forms:
        index = self.vocabulary.ids.get(word)
        return {} if index is None else parse_forms(self.spellings[index])

    def without(self, ids: Ints, spellings: Mapping[tuple[str, int], int]) -> "Snapshot":
        """With some texts taken out. Their words keep their ids, at a frequency of 0."""
        frequencies = np.maximum(self.frequencies - np.bincount(ids, minlength=len(self.frequencies)), 0)
        gone = from_ids(ids)
        respell(spelt := list(self.spellings), {key: -n for key, n in spellings.items()}, self.vocabulary.ids)
        return replace(
            self,
            frequencies=frequencies,
            spellings=spelt,
            counts=self.counts.changed(removed=[ids]),
            sample=[passage for passage in self.sample if from_ids(passage) not in gone],
        )
