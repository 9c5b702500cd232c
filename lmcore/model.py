"""The one interface that every model meets, and that everything else is written against."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import Any, NamedTuple, Protocol, Self, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from lmcore.arrays import MISSING, Floats, Ints
from lmcore.errors import InputError
from lmcore.scheme import Scheme
from lmcore.vocabulary import Vocabulary

ABSENT = -1
"""The evidence of a model that has nothing to say. A mixture gives it no weight."""


def not_a_string(words: Sequence[str]) -> Sequence[str]:
    """A string is a sequence of strings too, and would pass for one letter after another."""
    if isinstance(words, str):
        raise InputError(f"Give a list of tokens, not the string {words!r:.40}. Split it, or use `tokenize`.")
    return words


@dataclass(frozen=True, eq=False)
class Tokens(Sequence[str]):
    """A batch of tokens, as ids into a vocabulary of their own.

    Without `links` it is running text. With them it is a tree, in which `links[i]` is the index of
    the token before token i, or MISSING: many endings can then share one beginning.
    """

    vocabulary: Vocabulary
    ids: Ints
    links: Ints | None = None

    @classmethod
    def of(cls, words: Sequence[str]) -> Self:
        if isinstance(words, cls):
            return words
        vocabulary = Vocabulary(dict.fromkeys(words))
        return cls(vocabulary, vocabulary.encode(words))

    @property
    def parents(self) -> Ints:
        return np.arange(-1, len(self.ids) - 1) if self.links is None else self.links

    def ids_in(self, other: Vocabulary) -> Ints:
        """The id that each token has in another vocabulary, or MISSING."""
        if other is self.vocabulary:
            return self.ids
        if len(self.ids) < len(self.vocabulary.words):
            return other.encode(self.vocabulary.decode(self.ids))
        return other.encode(self.vocabulary.words)[self.ids]

    def history(self, index: int) -> Sequence[str]:
        """The tokens that lead up to one."""
        if self.links is None:
            return Tokens(self.vocabulary, self.ids[:index])
        path = []
        while (index := int(self.links[index])) != MISSING:
            path.append(index)
        return Tokens(self.vocabulary, self.ids[path[::-1]])

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[str]:
        return iter(self.vocabulary.decode(self.ids))

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return self.vocabulary.decode(self.ids[index])
        return self.vocabulary.words[int(self.ids[index])]


def ids_of(words: Sequence[str], vocabulary: Vocabulary) -> Ints:
    """By the quickest way that the words allow."""
    ids_in: Callable[[Vocabulary], Ints] | None = getattr(words, "ids_in", None)
    return ids_in(vocabulary) if ids_in else vocabulary.encode(words)


class Scores(NamedTuple):
    """For each token of a batch: its probability, and the model's evidence before it saw the token."""

    probabilities: Floats
    evidence: Ints


class Prediction(ABC):
    """The distribution of the token that follows one history."""

    evidence: int = 0
    """How much of the history the model recognised, in tokens; or ABSENT."""

    @abstractmethod
    def of(self, words: Sequence[str]) -> Floats:
        """The probability of each word; 0 for one that the model does not know."""

    @abstractmethod
    def candidates(self, prefix: str, count: int) -> list[str]:
        """A short list, in no order, that holds the `count` likeliest words beginning with `prefix`."""

    @abstractmethod
    def mass(self, prefix: str) -> float:
        """The probability that the next token begins with `prefix`."""


class Distribution(Prediction):
    """A prediction made of a dictionary from words to their probabilities, for a model of one's own."""

    def __init__(self, probabilities: Mapping[str, float], evidence: int = 0) -> None:
        self.probabilities, self.evidence = probabilities, evidence

    def of(self, words: Sequence[str]) -> Floats:
        return np.array([self.probabilities.get(word, 0) for word in words], np.float64)

    def candidates(self, prefix: str, count: int) -> list[str]:
        fitting = (word for word in self.probabilities if word.startswith(prefix))
        return nlargest(count, fitting, key=self.probabilities.__getitem__)

    def mass(self, prefix: str) -> float:
        return sum(chance for word, chance in self.probabilities.items() if word.startswith(prefix))


class Origin(Protocol):
    """The file that a model came from."""

    def reduced(self, model: "LanguageModel") -> tuple[Any, ...] | None:
        """How to make the model again from the file; None if that has changed."""


class LanguageModel(ABC):
    """Probabilities of tokens after histories. Each sentence lies between `<s>` and `</s>`."""

    vocabulary: Vocabulary = Vocabulary()
    """The tokens that it knows. A cache has none of its own."""
    scheme: Scheme = Scheme()
    is_normalised: bool = True
    """False where the scores are not probabilities."""
    _origin: Origin | None = None
    """Set by `load`."""

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """A model that was loaded is pickled as its path, for as long as that file is unchanged."""
        return (self._origin and self._origin.reduced(self)) or super().__reduce_ex__(protocol)

    def __copy__(self) -> Self:
        vars(twin := object.__new__(type(self))).update(vars(self))
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        memo[id(self)] = twin = object.__new__(type(self))
        vars(twin).update(copy.deepcopy(vars(self) | {"_origin": None}, memo))
        return twin

    def probability(self, word: str, history: Sequence[str] = ()) -> float:
        """P(word | history). Words outside the vocabulary count as their class, or as `<unk>`."""
        words = [*not_a_string(history), word]
        if len(self.vocabulary):
            words = self.scheme.tokens(words, self.vocabulary)
        return float(self.after(words[:-1]).of(words[-1:])[0])

    @abstractmethod
    def after(self, history: Sequence[str]) -> Prediction:
        """What may come next."""

    def stored(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """The facts and arrays that `save` writes, for a kind of model that it must not import."""
        raise InputError(f"A {type(self).__name__} cannot be saved.")

    def score(self, tokens: Tokens) -> Scores:
        """Each token's probability after those before it. Models override this to be quick."""
        scores = Scores(np.zeros(len(tokens)), np.zeros(len(tokens), np.int64))
        for index, word in enumerate(tokens):
            prediction = self.after(tokens.history(index))
            scores.probabilities[index], scores.evidence[index] = (
                prediction.of([word])[0],
                prediction.evidence,
            )
        return scores
