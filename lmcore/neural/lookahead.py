"""Searches for the whole words that a transformer expects after a text and a word's first letters.

A word's probability is that of its tokens, times the chance that the token after them does not go on with it.
So each candidate must be read. The likeliest few are, in rounds of one step each, for as long as time allows.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import regex

from lmcore.arrays import Floats, Ints, largest
from lmcore.neural.queries import NextWords
from lmcore.neural.runtime import CLITIC, Runtime
from lmcore.neural.tree import Node, Tree
from lmcore.vocabulary import Vocabulary

_PART_OF_WORD = regex.compile(rf" ?\p{{L}}+|'|{CLITIC}")
_MOST_ROUNDS, _READ_IN_ROUND, _BRANCHES = 4, 8, 24
_NEGLIGIBLE, _WORTH_READING, _WORTH_A_PHRASE = 3e-4, 4e-3, 0.12
"""As shares of all that fits the letters typed."""
_USUALLY_WHOLE = 0.8
"""The chance, taken for a token that there was no time to read, that it ends its word."""
_QUICK_TO_READ = 12
_ROOM_FOR_GUESSES, _CUT = 64, 256


class _Guess(NamedTuple):
    chance: float
    text: str
    node: Node


class Lookahead:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._tree = runtime, Tree(runtime)
        parts = [piece if _PART_OF_WORD.fullmatch(piece) else "" for piece in runtime.pieces]
        self._parts = Vocabulary(parts)
        self._going_on: Ints = np.array(
            [part[:1] not in ("", " ") and part != "'" for part in parts]
        ).nonzero()[0]
        self._opening = self._starting(" ")
        self._before, self._end = "", self._tree.root

    def move_to(self, before: str) -> bool:
        """Make a text the one to go on from. Returns whether little enough of it is new to answer at once."""
        if before != self._before:
            tokens = self._runtime.encode(before.removesuffix(" "))
            excess = len(tokens) + _ROOM_FOR_GUESSES - self._runtime.facts["longest"]
            self._before, self._end = (
                before,
                self._tree.root.follow(tokens[max(excess + -excess % _CUT, 0) :]),
            )
            self._tree.prune(self._end)
        return len(self._unread()) <= _QUICK_TO_READ

    def catch_up(self) -> bool:
        """Read a little more of the text. Returns whether there was any left."""
        if unread := self._unread():
            self._tree.expand([unread[-Tree.BATCH // 2 :][0]])
        return bool(unread)

    def next_words(self, typed: str, deadline: float) -> NextWords:
        """`deadline` is on the clock of `time.monotonic`."""
        lead, last_step = " " * self._before.endswith(" "), 0.0
        self._tree.expand([self._end])
        for rounds_left in reversed(range(_MOST_ROUNDS + 1)):
            guesses, mass = self._guesses(lead + typed)
            unread = sorted((g for g in guesses if g.node.chances is None), key=lambda guess: -guess.chance)
            unread = [guess for guess in unread[:_READ_IN_ROUND] if guess.chance > _WORTH_READING * mass]
            if not (rounds_left and unread) or (started := time.monotonic()) + last_step > deadline:
                break
            self._tree.expand(guess.node for guess in unread)
            last_step = time.monotonic() - started
        whole: defaultdict[str, float] = defaultdict(float)
        for chance, text, node in guesses:
            if len(text) >= len(lead + typed) and text[-1:].isalpha():
                ends = (
                    _USUALLY_WHOLE if node.chances is None else 1 - float(node.chances[self._going_on].sum())
                )
                whole[text.removeprefix(lead).replace("’", "'")] += chance * max(ends, 0) / mass
        phrases: dict[str, dict[str, float]] = {}
        for text, chance in whole.items():
            if " " in text and whole.get(word := text.partition(" ")[0]):
                phrases.setdefault(word, {})[text[len(word) :]] = min(chance / whole[word], 1)
        words = {text: chance for text, chance in whole.items() if " " not in text}
        return NextWords(
            words, phrases, mass / float(_chances(self._end)[self._tokens_after(lead)].sum() or 1)
        )

    def _unread(self) -> list[Node]:
        return [node for node in self._end.lineage() if node.slot is None]

    def _guesses(self, wanted: str) -> tuple[list[_Guess], float]:
        """The paths that fit the letters, as far as what has been read can tell, and the chance of all such."""
        short, entries, mass = [_Guess(1.0, "", self._end)], list[_Guess](), 0.0
        for guess in short:  # These have yet to spell all the letters. The list grows as it is walked.
            if guess.node.chances is not None:
                rest = wanted[len(guess.text) :]
                mass += guess.chance * float(guess.node.chances[tokens := self._tokens_after(rest)].sum())
                entries += self._branches(guess, tokens, 0)
                heads = self._parts.encode([rest[:size] for size in range(1, len(rest))])
                short += self._branches(guess, heads[heads >= 0], 0)
        guesses = [guess for guess in entries if guess.chance > _NEGLIGIBLE * mass]
        for guess in guesses:
            if guess.node.chances is not None:
                is_phrase = " " in guess.text[1:]
                guesses += self._branches(
                    guess, self._going_on, mass * (_WORTH_A_PHRASE if is_phrase else _NEGLIGIBLE)
                )
                if guess.chance > _WORTH_A_PHRASE * mass:
                    guesses += self._branches(guess, self._opening, _WORTH_A_PHRASE * mass)
        return guesses + [guess for guess in short if guess.node.chances is None], mass

    def _branches(self, guess: _Guess, tokens: Ints, least: float) -> Iterator[_Guess]:
        chances = guess.chance * _chances(guess.node)[tokens].astype(float)
        likely = (chances > least).nonzero()[0]
        for at in likely[largest(chances[likely], _BRANCHES)].tolist():
            token = int(tokens[at])
            yield _Guess(
                float(chances[at]), guess.text + self._parts.words[token], guess.node.follow([token])
            )

    def _tokens_after(self, letters: str) -> Ints:
        return self._starting(letters) if letters else self._going_on

    def _starting(self, letters: str) -> Ints:
        return self._parts.alphabetical[slice(*self._parts.span(letters))]


def _chances(node: Node) -> Floats:
    assert node.chances is not None
    return node.chances
