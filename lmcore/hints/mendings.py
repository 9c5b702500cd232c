"""A passage in, every small change that is worth weighing out, as arrays."""

from dataclasses import dataclass, fields

import numpy as np

from lmcore.arrays import MISSING, Flags, Floats, Ints
from lmcore.counts.vocabulary import Vocabulary
from lmcore.hints.english import CAN_BE_DOUBLED, LITTLE_WORDS
from lmcore.hints.hint import Kind
from lmcore.hints.passage import Passage
from lmcore.hints.relatives import Relatives
from lmcore.precedence import giving_way
from lmcore.predict.dictionary import Dictionary

KINDS: list[Kind] = [kind for kind in Kind if kind not in (Kind.USAGE, Kind.UNUSUAL)]


@dataclass(frozen=True)
class Mendings:
    """Mending i replaces `removed[i]` tokens from `at[i]` on by `first[i]` and `second[i]`, if not MISSING."""

    kinds: Ints
    at: Ints
    removed: Ints
    first: Ints
    second: Ints
    costs: Floats

    def __len__(self) -> int:
        return len(self.at)

    def __getitem__(self, rows: Ints | Flags) -> "Mendings":
        return Mendings(*(getattr(self, field.name)[rows] for field in fields(self)))

    def are(self, kind: Kind) -> Flags:
        flags: Flags = self.kinds == KINDS.index(kind)
        return flags

    def words(self, row: int, vocabulary: Vocabulary) -> list[str]:
        return [vocabulary.words[ids[row]] for ids in (self.first, self.second) if ids[row] != MISSING]


def propose(passage: Passage, suspects: Flags, relatives: Relatives, dictionary: Dictionary) -> Mendings:
    """Changes at the suspect words. Their words are added to the passage's vocabulary."""
    vocabulary, ids, words = passage.tokens.vocabulary, passage.tokens.ids, passage.words
    free = passage.is_word & passage.is_lower & ~passage.is_hyphenated
    parts = [_replacements(passage, suspects.nonzero()[0], relatives)]

    def add(
        kind: Kind, at: Ints, removed: int, first: Ints | int = MISSING, second: Ints | int = MISSING
    ) -> None:
        parts.append(Mendings(*np.broadcast_arrays(KINDS.index(kind), at, removed, first, second, 0.0)))

    little = vocabulary.add(LITTLE_WORDS)
    is_doubled = passage.is_word & (ids == np.roll(ids, -1)) & np.roll(free, -1) & ~passage.is_hyphenated
    at = (
        is_doubled & (free | passage.is_opening) & ~np.isin(ids, vocabulary.encode(CAN_BE_DOUBLED))
    ).nonzero()[0]
    add(Kind.DOUBLED, at, 2, ids[at])
    is_single = ~is_doubled & ~np.roll(is_doubled, 1)
    add(
        Kind.EXTRA,
        (suspects & free & np.roll(passage.is_word, -1) & is_single & np.isin(ids, little)).nonzero()[0],
        1,
    )
    at = (suspects & free & np.roll(passage.is_word, 1) & is_single).nonzero()[0]
    add(Kind.DROPPED, at.repeat(len(little)), 0, np.tile(little, len(at)))
    at = ((suspects | np.roll(suspects, -1)) & free & np.roll(free, -1) & is_single).nonzero()[0]
    add(Kind.SWAPPED, at, 2, ids[at + 1], ids[at])
    at = at[[words[index] + words[index + 1] in dictionary for index in at.tolist()]] if len(at) else at
    add(Kind.SPLIT, at, 2, vocabulary.add([words[index] + words[index + 1] for index in at.tolist()]))
    return Mendings(
        *(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Mendings))
    )


def _replacements(passage: Passage, at: Ints, relatives: Relatives) -> Mendings:
    vocabulary = passage.tokens.vocabulary
    distinct, which = np.unique(passage.tokens.ids[at], return_inverse=True)
    groups = [relatives.of(word) for word in giving_way(vocabulary.decode(distinct))]
    flat = [relative for group in groups for relative in group]
    sizes = np.array([len(group) for group in groups], np.int64)
    counts = sizes[which]
    rows = np.arange(counts.sum()) + ((sizes.cumsum() - sizes)[which] - (counts.cumsum() - counts)).repeat(
        counts
    )
    vocabulary.add([relative.second for relative in flat if relative.second])
    return Mendings(
        np.array([KINDS.index(relative.kind) for relative in flat], np.int64)[rows],
        at.repeat(counts),
        np.ones(len(rows), np.int64),
        vocabulary.add([relative.first for relative in flat])[rows],
        vocabulary.encode([relative.second for relative in flat])[rows],
        np.array([relative.cost for relative in flat])[rows],
    )
