"""Simulates a typist on texts that the models have not counted, to measure the keys saved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lmcore.complete.suggest import Suggester
from lmcore.mixture.fitting import pooled
from lmcore.mixture.gated import SourceScores, tables
from lmcore.model import Tokens
from lmcore.sources.model_set import ModelSet
from lmcore.text.buffer import Buffer
from lmcore.text.sentences import Token, sentences
from lmcore.text.syntax import Syntax
from lmcore.text.words import is_word
from lmcore.vocabulary import END, START


@dataclass(frozen=True)
class Evaluation:
    words: int
    keys: int
    saved_at_5: float
    """The percentage of keys saved by taking any of the first five suggestions, at one key each."""
    saved_at_1: float
    perplexity: float
    """Of the words that some source knows."""
    oov: int
    shares: dict[str, float]
    """How much of the probability of the right words came from each source."""


def evaluate(
    models: ModelSet, texts: Sequence[tuple[str, Syntax]], progress: Callable[[int, int], None]
) -> Evaluation:
    """Only the prose counts as keys: markup, code and mathematics are typed for free."""
    saved, keys, batches = {5: 0, 1: 0}, 0, []
    for done, (text, syntax) in enumerate(texts):
        progress(done, len(texts))
        read = list(sentences(syntax.mask(text)))
        tokens = [token for sentence in read for token in sentence if not token.word.startswith("<")]
        keys += sum(token.end - token.start + text[token.end : token.end + 1].isspace() for token in tokens)
        for size in saved:
            saved[size] += _keys_saved(models, text, syntax, [t for t in tokens if is_word(t.word)], size)
        running = [word for sentence in read for word in (START, *(token.word for token in sentence), END)]
        batches.append(
            (SourceScores.of(models.model.sources, Tokens.of(running)), np.array(list(map(is_word, running))))
        )
    scores, words = pooled(batches), sum(int(chosen.sum()) for _, chosen in batches)
    credit = scores.probabilities * scores.weights(
        *tables([models.gates[name] for name in models.model.sources])
    )
    known = max(len(scores.situations), 1)
    shares = (credit / credit.sum(axis=0)).sum(axis=1) / known
    return Evaluation(
        words=words,
        keys=keys,
        saved_at_5=round(100 * saved[5] / keys, 1),
        saved_at_1=round(100 * saved[1] / keys, 1),
        perplexity=round(float(np.exp(-np.log(credit.sum(axis=0)).sum() / known)), 1),
        oov=words - len(scores.situations),
        shares=dict(zip(models.model.sources, shares.round(3).tolist(), strict=True)),
    )


def _keys_saved(models: ModelSet, text: str, syntax: Syntax, words: list[Token], size: int) -> int:
    suggester, buffer, saved = Suggester(), Buffer("", syntax), 0
    suggester.draft.open(buffer)
    ends = {word.end for word in words}
    for word in words:
        for cursor in range(word.start, word.end - 1) if word.start >= len(buffer) else ():
            suggester.draft.edit(buffer, len(buffer), len(buffer), text[len(buffer) : cursor])
            offered = suggester.suggest(models, buffer, cursor)[:size]
            reached = [s.start + len(s.text) for s in offered if text.startswith(s.text, s.start)]
            if end := max(
                (at for at in reached if at >= word.end and (at in ends or not text[at - 1].isalpha())),
                default=0,
            ):
                suggester.draft.edit(buffer, cursor, cursor, text[cursor:end])
                saved += end - cursor - 1
                break
    return saved
