"""Masked text in, sentences of tokens out."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from lmcore.text.masks import BREAK
from lmcore.text.words import Run, analyse

_BLOCK = regex.compile(f"[^{BREAK}]+")


class Token(NamedTuple):
    word: str
    """As models count it: in lower case, or a placeholder."""
    form: str
    """In the writer's letter case."""
    start: int
    end: int


def sentence_runs(masked: str) -> Iterator[list[Run]]:
    """Each sentence as its runs. This is the quick way, for when offsets are not needed."""
    for block in _BLOCK.findall(masked):
        sentence: list[Run] = []
        may_close = False
        for run in map(analyse, block.split()):
            if run.words:
                if may_close and run.may_open:
                    yield sentence
                    sentence = []
                sentence.append(run)
                may_close = run.may_close
        if sentence:
            yield sentence


def sentences(masked: str, offset: int = 0) -> Iterator[list[Token]]:
    """Each sentence as its tokens, for a mask that begins at `offset` in its source."""
    at = 0
    for runs in sentence_runs(masked):
        tokens = []
        for run in runs:
            at = masked.index(run.source, at)
            for word, form, (start, end) in zip(run.words, run.forms, run.spans, strict=True):
                tokens.append(Token(word, form, offset + at + start, offset + at + end))
            at += len(run.source)
        yield tokens
