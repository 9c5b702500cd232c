"""A word that is in no dictionary: "recieve"."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from lmcore.hints.context import OWN_WORD_USES, Context, Scan
from lmcore.hints.detector import EditDetector, Strength
from lmcore.hints.edits.candidates import Edit
from lmcore.hints.hint import Found
from lmcore.hints.kinds import Kind
from lmcore.hints.passage import Passage
from lmcore.hints.wording import edit_hint
from lmcore.language.edit_distance import one_edit_from, transpositions
from lmcore.language.language import Language

_MOST_CANDIDATES = 12
_LONG = 9
"""A word this long is still recognised three edits away."""
_SHORTEST_TRANSPOSED, _COMMON = 5, 1e-5


class Spelling(EditDetector):
    is_for_unknown_words = is_fallback = True
    reach = 0

    def __init__(self, kind: Kind, context: Context) -> None:
        super().__init__(kind, context)
        self._irregular_forms = lru_cache(1)(self.rules.irregular_forms)  # Each of a word's candidates asks.

    def replacements(self, word: str) -> Iterable[Sequence[str]]:
        context, letters = self.context, {*self.rules.letters, *word}
        near = one_edit_from(word, lambda _: letters)
        near = {w for w in near if w in context.dictionary or context.usage.frequency(w) >= OWN_WORD_USES}
        if len(word) > 3:
            rivals, most = _by_initial(context.usage.language).get(word[0], []), 2 + (len(word) >= _LONG)
            near.update(
                w for w, *_ in process.extract(word, rivals, scorer=OSA.distance, score_cutoff=most, limit=40)
            )
        # A plural that the dictionary lacks is seldom meant as a possessive.
        words = [
            *{w for w in near if len(w) > 1 and not self.rules.is_possessive(w)}.union(
                self._irregular_forms(word)
            )
        ]
        return zip(context.likeliest(words, _MOST_CANDIDATES, [self.cost(word, [other]) for other in words]))

    def cost(self, word: str, replacement: Sequence[str]) -> float:
        return 0.5 if replacement[0] in self._irregular_forms(word) else super().cost(word, replacement)

    def strength(self, passage: Passage, edit: Edit) -> Strength:
        is_coined = self.rules.is_derived(passage.words[edit.at], self.context.dictionary)
        return Strength.LIKELY if passage.is_plain[edit.at] and not is_coined else Strength.USUAL

    def hints(self, scan: Scan) -> Iterator[Found]:
        """Where there is no grammar to go by: two inner letters swapped, in a language of the workspace."""
        context, passage = self.context, scan.passage
        if context.has_grammar or context.code not in context.models.identifier.used:
            return
        usage, base = context.usage, context.models.base.dictionary
        for at in (scan.here & passage.is_word & ~scan.taken).nonzero()[0].tolist():
            word = passage.words[at]
            if (
                len(word) < _SHORTEST_TRANSPOSED
                or usage.frequency(word)
                or word in base
                or usage.in_general([word])[0]
            ):
                continue
            near = transpositions(word)[1:-2]
            is_likely = (usage.frequencies(near) >= OWN_WORD_USES) | (usage.in_general(near) >= _COMMON)
            best, *others = [[near[index]] for index in is_likely.nonzero()[0]] or [[]]
            is_cased_alike = best and (
                passage.is_lower[at] or passage.is_opening[at] or usage.frequency(best[0])
            )
            if is_cased_alike and (hint := edit_hint(passage, self, Edit(self.kind, at, 1, best), others, 0)):
                scan.taken[at] = True
                yield at, hint


@lru_cache(maxsize=2)
def _by_initial(language: Language) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for word in filter(
        language.dictionary.__contains__, language.model.vocabulary.words if language.model else ()
    ):
        groups[word[0]].append(word)
    return groups
