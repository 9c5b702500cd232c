"""A passage in; for each plausible mending, and each run of four words, a row of evidence out.

The rows are what `verdict.py` weighs. Changing their columns means fitting its weights again.
"""

from dataclasses import dataclass

import numpy as np

from lmcore.arrays import MISSING, Flags, Floats, Ints
from lmcore.counts.vocabulary import Vocabulary
from lmcore.hints import english
from lmcore.hints.hint import Kind
from lmcore.hints.mendings import KINDS, Mendings, propose
from lmcore.hints.odds import Scorer
from lmcore.hints.passage import Passage
from lmcore.hints.relatives import Relatives
from lmcore.hints.roles import roles_of
from lmcore.model import Tokens
from lmcore.precedence import give_way, giving_way
from lmcore.predict.usage import Usage
from lmcore.text.words import CODE

RUN = 4
_IS_DERIVED = 3
"""A column of the word traits."""
_WELL_PLACED = 2.2
"""A word is above suspicion when it and the next have at least this lift."""
_LEAST_GAIN, _LEAST_LIFT_GAIN = -3.0, 0.7
"""A first, quick look with the base alone drops mendings that gain less than these."""


@dataclass(frozen=True)
class Case:
    mendings: Mendings
    rows: Floats
    gains: Floats
    """The log of how many times likelier each mending makes its window."""
    is_misspelt: Flags
    """It replaces a word that is known nowhere, is no name, and does not look coined."""
    is_certain: Flags
    """It mends "a" before a vowel, or "an" before a consonant."""
    is_doubtful: Flags
    """It stands beside code, which could be any word, or makes a plural singular for no clear reason."""


class Evidence:
    def __init__(
        self, passage: Passage, in_english: Flags, usage: Usage, scorer: Scorer, relatives: Relatives
    ) -> None:
        self._passage, self._usage, self._scorer, self._relatives = passage, usage, scorer, relatives
        tokens = passage.tokens
        self._odds = scorer.odds(tokens)
        self._is_checked = (
            in_english & passage.is_word & (passage.is_lower | passage.is_opening) & ~passage.is_clipped
        )
        is_known = [
            not word[0].isalpha() or relatives.is_known(word) for word in giving_way(tokens.vocabulary.words)
        ]
        self._is_known: Flags = np.array(is_known, bool)[tokens.ids]
        self._in_english = in_english
        # A sentence with no full stop may be a heading, or still being typed: its end says nothing.
        self._last: Ints = passage.ends - passage.is_word[passage.ends - 1]

    def for_slips(self) -> Case:
        passage = self._passage
        lifts = self._odds.mixed[0] - self._odds.mixed[1]
        is_ill_placed = (np.minimum(lifts, np.roll(lifts, -1)) < _WELL_PLACED) | ~self._is_known
        suspects = self._is_checked & is_ill_placed
        mendings = propose(passage, suspects, self._relatives, self._usage.language.dictionary)
        mendings = mendings[self._in_english[mendings.at]]
        mendings = mendings[self._is_promising(mendings) | self._clashes(mendings)]
        tree, old, new = self._windows(mendings, following=3)
        odds = self._scorer.odds(tree)
        columns: list[Floats | Flags | Ints] = []
        for logs, alone in (odds.mixed, odds.general, odds.own):
            before, after = _at(logs - alone, old), _at(logs - alone, new)
            columns += [
                _at(logs, new).sum(axis=0) - _at(logs, old).sum(axis=0),
                after.sum(axis=0) - before.sum(axis=0),
            ]
            columns += [*before[:3], *after[:3]]
        alone, at = odds.mixed[1], mendings.at
        following = at + mendings.removed
        columns += [
            alone[at - 1],
            alone[at],
            alone[following],
            _at(alone, new[0]),
            odds.general[1][at],
            lifts[at - 1],
        ]
        for neighbour in at - 1, following:
            columns += [passage.is_word[neighbour], passage.is_lower[neighbour], self._is_known[neighbour]]
        columns += [
            passage.is_opening[at],
            passage.is_hyphenated[at],
            mendings.costs,
            np.full(len(at), self._scorer.share),
        ]
        traits = self._word_traits(mendings)
        columns += [*traits.T, *(mendings.are(kind) for kind in KINDS)]
        places = [np.maximum(at - 2, 0), at - 1, at, new[0], following]
        distinct = self._roles(tree.vocabulary)
        roles = [distinct[tree.ids[place]] for place in places]
        return Case(
            mendings,
            np.hstack([np.array(columns, np.float32).T, *roles]),
            np.array(columns[0], np.float64),
            self._misspellings(mendings, is_derived=traits[:, _IS_DERIVED] != 0),
            self._clashes(mendings),
            self._doubts(mendings),
        )

    def for_runs(self) -> tuple[Ints, Floats]:
        """Where each run of known, lower-case words begins, and its row."""
        passage = self._passage
        is_plain = self._is_checked & passage.is_lower & self._is_known & ~passage.is_hyphenated
        at = np.all([np.roll(is_plain, -step) for step in range(RUN)], axis=0).nonzero()[0]
        window = at + np.arange(-1, RUN + 2)[:, None]
        window[window > self._last[at]] = MISSING
        columns = [row for logs, alone in self._odds for row in _at(logs - alone, window)]
        columns += [*_at(self._odds.mixed[1], window[:-1]), np.full(len(at), self._scorer.share)]
        return at, np.array([*columns, passage.is_word[at - 1], passage.is_word[at + RUN]], np.float32).T

    def _misspellings(self, mendings: Mendings, is_derived: Flags) -> Flags:
        passage = self._passage
        is_plain = passage.is_lower[mendings.at] & ~passage.is_hyphenated[mendings.at] & ~is_derived
        # "alot" and "infact" are slips, where "stormwater" is a compound.
        opens_little = np.isin(mendings.first, passage.tokens.vocabulary.encode(english.LITTLE_WORDS))
        return (mendings.are(Kind.SPELLING) & is_plain) | (mendings.are(Kind.JOINED) & opens_little)

    def _clashes(self, mendings: Mendings) -> Flags:
        passage = self._passage
        clashes = mendings.are(Kind.ARTICLE)
        for row in clashes.nonzero()[0].tolist():
            at = int(mendings.at[row])
            is_plain = passage.is_lower[at + 1] and passage.words[at + 1] in self._usage.language.dictionary
            clashes[row] = is_plain and english.article_for(passage.words[at + 1]) not in (
                None,
                passage.words[at],
            )
        return clashes

    def _doubts(self, mendings: Mendings) -> Flags:
        passage, at = self._passage, mendings.at
        is_code = passage.tokens.ids == passage.tokens.vocabulary.ids.get(CODE)
        doubts: Flags = (is_code[at - 1] | is_code[at + mendings.removed]) & self._is_known[at]
        for row in mendings.are(Kind.INFLECTION).nonzero()[0].tolist():
            before, word = passage.words[at[row] - 1 : at[row] + 1]
            is_shortened = word.endswith("s") and len(
                mendings.words(row, passage.tokens.vocabulary)[0]
            ) < len(word)
            doubts[row] |= is_shortened and before not in english.WANT_THE_PLAIN_FORM
        return doubts

    def _roles(self, vocabulary: Vocabulary) -> Floats:
        assert self._usage.language.model
        return roles_of(self._usage.language.model, vocabulary)

    def _is_promising(self, mendings: Mendings) -> Flags:
        tree, old, new = self._windows(mendings, following=1)
        logs, alone = self._scorer.general(tree)
        gain, lift_gain = (_at(v, new).sum(axis=0) - _at(v, old).sum(axis=0) for v in (logs, logs - alone))
        is_certain = ~self._is_known[mendings.at] & (mendings.removed == 1) | mendings.are(Kind.DOUBLED)
        promising: Flags = is_certain | (gain > _LEAST_GAIN) & ((lift_gain > _LEAST_LIFT_GAIN) | (gain > 4))
        return promising

    def _windows(self, mendings: Mendings, following: int) -> tuple[Tokens, Ints, Ints]:
        """The passage with a branch for each mending, and the places in it of the old and the new windows."""
        give_way()
        tokens, at = self._passage.tokens, mendings.at
        steps = np.arange(following + 2)[:, None]
        last = np.minimum(at + mendings.removed + following - 1, self._last[at])
        old = np.where(at + steps <= last, at + steps, MISSING)
        added = (mendings.first != MISSING).astype(np.int64) + (mendings.second != MISSING)
        source = at + mendings.removed + steps - added
        ids = np.where(source <= last, tokens.ids.take(source, mode="clip"), MISSING)
        ids[0], ids[1] = (
            np.where(added > 0, mendings.first, ids[0]),
            np.where(added > 1, mendings.second, ids[1]),
        )
        is_there = ids != MISSING
        new = np.where(is_there, len(tokens) + is_there.cumsum().reshape(ids.shape) - 1, MISSING)
        links = np.vstack([at - 1, new[:-1]])[is_there]
        tree = Tokens(
            tokens.vocabulary, np.append(tokens.ids, ids[is_there]), np.append(tokens.parents, links)
        )
        return tree, old, new

    def _word_traits(self, mendings: Mendings) -> Floats:
        """Of the word as written: its length, its uses, and whether it looks coined. Then a or an's sound."""
        passage, dictionary = self._passage, self._usage.language.dictionary
        distinct, which = np.unique(passage.tokens.ids[mendings.at], return_inverse=True)
        traits = [
            (
                min(len(word), 12),
                np.log1p(self._usage.frequency(word)),
                word in dictionary,
                english.is_derived(word, dictionary),
            )
            for word in giving_way(passage.tokens.vocabulary.decode(distinct))
        ]
        is_article = mendings.are(Kind.ARTICLE).nonzero()[0]
        clashes = np.zeros(len(mendings))
        clashes[is_article] = [
            (passage.words[at] == "a") == (passage.words[at + 1][0] in "aeiou")
            for at in mendings.at[is_article].tolist()
        ]
        return np.column_stack([np.array(traits, np.float64).reshape(-1, 4)[which], clashes])


def _at(values: Floats, places: Ints) -> Floats:
    give_way()
    return np.where(places >= 0, values[places], 0)
