"""Hints in languages other than English: only the slips of the fingers that need no grammar to see."""

from collections.abc import Iterator

from lmcore.arrays import Flags
from lmcore.hints.hint import Found, Kind
from lmcore.hints.passage import Passage
from lmcore.hints.relatives import OWN_WORD_USES
from lmcore.hints.wording import mending_hint
from lmcore.predict.dictionary import Dictionary
from lmcore.predict.usage import Usage

_SHORTEST = 5
_COMMON = 1e-5


def find_transpositions(
    passage: Passage, here: Flags, usage: Usage, english: Dictionary, taken: Flags
) -> Iterator[Found]:
    """A word known nowhere, in which changing two inner letters about gives one that the writer uses."""
    for at in (here & passage.is_word & ~taken).nonzero()[0].tolist():
        word = passage.words[at]
        if len(word) < _SHORTEST or usage.frequency(word) or word in english or usage.in_general([word])[0]:
            continue
        near = [word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(1, len(word) - 3)]
        is_likely = (usage.frequencies(near) >= OWN_WORD_USES) | (usage.in_general(near) >= _COMMON)
        choices = [[near[index]] for index in is_likely.nonzero()[0]]
        is_cased_alike = choices and (
            passage.is_lower[at] or passage.is_opening[at] or usage.frequency(choices[0][0])
        )
        if is_cased_alike and (hint := mending_hint(passage, usage, Kind.SPELLING, at, 1, choices, 0)):
            taken[at] = True
            yield at, hint
