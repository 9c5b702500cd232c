"""Plants mistakes in clean prose, to fit hints on. One sentence gets at most one."""

import random
from itertools import pairwise
from string import ascii_lowercase

from lmcore.hints.context import Context
from lmcore.hints.edits.proposer import Proposer
from lmcore.hints.kinds import Kind
from lmcore.text.sentences import Token, sentences

SHARES = {
    Kind.SPELLING: 20, Kind.SLIP: 13, Kind.CONFUSED: 10, Kind.INFLECTION: 12, Kind.PREPOSITION: 9,
    Kind.ARTICLE: 2, Kind.DOUBLED: 4, Kind.EXTRA: 4, Kind.DROPPED: 12, Kind.SWAPPED: 8, Kind.SPLIT: 2, Kind.JOINED: 2,
}  # fmt: skip
"""A judgement of how often writers make each kind."""


def with_slips(
    masked: str, context: Context, proposer: Proposer, rng: random.Random, share: float = 1
) -> str:
    for sentence in reversed(list(sentences(masked))):
        if share < 1 and rng.random() > share:
            continue
        kind = rng.choices(list(SHARES), list(SHARES.values()))[0]
        pairs = [(a, b) for a, b in pairwise(sentence) if a.word.isalpha() or "'" in a.word]
        for token, following in rng.sample(pairs, len(pairs)):
            is_ordinary = token.form == token.word or (token is sentence[0] and token.form.istitle())
            if (
                is_ordinary
                and context.is_known(token.word)
                and (fault := _fault(kind, token, following, context, proposer, rng))
            ):
                text, end = fault
                masked = (
                    masked[: token.start]
                    + (text.capitalize() if token.form.istitle() else text)
                    + masked[end:]
                )
                break
    return masked


def with_scrambles(masked: str, rng: random.Random) -> str:
    for sentence in sentences(masked):
        size = rng.choice([3, 4, 4, 5])
        runs = [sentence[at : at + size] for at in range(len(sentence) - size + 1)]
        if runs := [run for run in runs if all(t.form.isalpha() and t.form.islower() for t in run)]:
            run = rng.choice(runs)
            text = " ".join(token.form for token in rng.sample(run, size))
            if len(text) == run[-1].end - run[0].start:
                masked = masked[: run[0].start] + text + masked[run[-1].end :]
    return masked


def _fault(
    kind: Kind, token: Token, following: Token, context: Context, proposer: Proposer, rng: random.Random
) -> tuple[str, int] | None:
    """What to write from the token's start, and up to where it replaces the text."""
    word, is_pair = token.word, following.form.isalpha() and following.start == token.end + 1
    match kind:
        case Kind.SPELLING if len(word) > 2 and rng.random() < len(word) / 9:
            wrong = _mistyped(word, rng)
            wrong = _mistyped(wrong, rng) if len(word) > 5 and rng.random() < 0.25 else wrong
            return None if context.is_known(wrong) else (wrong, token.end)
        case Kind.DOUBLED if rng.random() < 3 / len(word):
            return f"{word} {word}", token.end
        case Kind.EXTRA if is_pair:
            return f"{word} {rng.choice(context.rules.function_words[:7])}", token.end
        case Kind.DROPPED if is_pair and word in context.rules.function_words and token.form == word:
            return following.form, following.end
        case Kind.SWAPPED if is_pair and following.form.islower() and token.form == word:
            return f"{following.form} {word}", following.end
        case Kind.JOINED if is_pair and not context.is_known(word + following.word):
            return word + following.word, following.end
        case Kind.SPLIT if len(word) > 4:
            at = rng.randrange(2, len(word) - 1)
            is_plausible = context.is_known(word[:at]) and context.is_known(word[at:])
            return (f"{word[:at]} {word[at:]}", token.end) if is_plausible else None
    others = [new[0] for named, new, _ in proposer.replacements(word) if named == kind]
    return (
        (
            rng.choices(others, [1 / n for n in range(1, len(others) + 1)] if kind == Kind.SLIP else None)[0],
            token.end,
        )
        if others
        else None
    )


def _mistyped(word: str, rng: random.Random) -> str:
    at = rng.randrange(rng.random() > 0.1, len(word))
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    by_ear = next((group for group in ("aeiouy", "csz", "mn", "dt") if letter in group), ascii_lowercase)
    middles = [
        "",
        "",
        letter * 2,
        rng.choice(by_ear),
        rng.choice(by_ear),
        letter + rng.choice("aeiou"),
        letter + rng.choice(ascii_lowercase),
    ]
    return head + tail[:1] + letter + tail[1:] if rng.random() < 0.2 else head + rng.choice(middles) + tail
