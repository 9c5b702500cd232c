"""The features by which the classifier judges an edit. Changing them means fitting its weights again."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lmcore.arrays import MISSING, Floats, Ints, take
from lmcore.hints.context import Scan
from lmcore.hints.edits.candidates import Edits
from lmcore.hints.edits.word_classes import word_classes
from lmcore.hints.kinds import Kind
from lmcore.model import Tokens
from lmcore.network import Features


def edit_features(scan: Scan, edits: Edits, kinds: Iterable[Kind]) -> Features:
    """ "old" is the text as written and "new" the text as edited; numbers count tokens from the edit."""
    passage, context, at, following = scan.passage, scan.context, edits.at, edits.at + edits.removed
    tree, old, new = windows(scan, edits, following=3)
    scored = context.scorer.score(tree)
    columns: dict[str, NDArray[Any]] = {}
    for source, (logs, alone) in {
        "mixed": scored.mixed,
        "general": scored.general,
        "own": scored.own,
    }.items():
        pmi = logs - alone
        columns |= {f"{source} gain": gain(logs, old, new), f"{source} pmi gain": gain(pmi, old, new)}
        for side, window in {"old": old, "new": new}.items():
            columns |= {f"{source} pmi {side} {n}": take(pmi, window[n]) for n in range(3)}
    logs, alone = scored.mixed
    columns |= {
        "unigram before": alone[at - 1], "unigram old": alone[at], "unigram after": alone[following],
        "unigram new": take(alone, new[0]), "general unigram old": scored.general[1][at],
        "pmi before": (logs - alone)[at - 1],
    }  # fmt: skip
    for side, neighbour in {"before": at - 1, "after": following}.items():
        traits = {"word": passage.is_word, "lower case": passage.is_lower, "known": scan.is_known}
        columns |= {f"{trait} {side}": flags[neighbour] for trait, flags in traits.items()}
    columns |= {
        "opens sentence": passage.is_opening[at], "hyphenated": passage.is_hyphenated[at], "edit cost": edits.costs,
        "workspace weight": np.full(len(at), context.scorer.share), **_word_features(scan, edits),
    }  # fmt: skip
    columns |= {f"kind {kind}": edits.are(kind) for kind in kinds}
    clues, classes = word_classes(context.usage.language, tree.vocabulary)
    places = {
        "two before": np.maximum(at - 2, 0),
        "before": at - 1,
        "old": at,
        "new": new[0],
        "after": following,
    }
    for name, place in places.items():
        columns |= zip(
            (f"class of {name}: {clue}" for clue in clues), classes[tree.ids[place]].T, strict=True
        )
    return Features.of(columns)


def gain(values: Floats, old: Ints, new: Ints) -> Floats:
    change: Floats = take(values, new).sum(axis=0) - take(values, old).sum(axis=0)
    return change


def windows(scan: Scan, edits: Edits, following: int) -> tuple[Tokens, Ints, Ints]:
    """The passage with a branch for each edit, and the places in it of the old and the new windows."""
    tokens, at = scan.passage.tokens, edits.at
    steps = np.arange(following + 2)[:, None]
    last = np.minimum(at + edits.removed + following - 1, scan.last[at])
    old = np.where(at + steps <= last, at + steps, MISSING)
    added = (edits.first != MISSING).astype(np.int64) + (edits.second != MISSING)
    source = at + edits.removed + steps - added
    ids = np.where(source <= last, tokens.ids.take(source, mode="clip"), MISSING)
    ids[0], ids[1] = np.where(added > 0, edits.first, ids[0]), np.where(added > 1, edits.second, ids[1])
    is_there = ids != MISSING
    new = np.where(is_there, len(tokens) + is_there.cumsum().reshape(ids.shape) - 1, MISSING)
    links = np.vstack([at - 1, new[:-1]])[is_there]
    tree = Tokens(tokens.vocabulary, np.append(tokens.ids, ids[is_there]), np.append(tokens.parents, links))
    return tree, old, new


def _word_features(scan: Scan, edits: Edits) -> dict[str, NDArray[Any]]:
    passage, context = scan.passage, scan.context
    distinct, which = np.unique(passage.tokens.ids[edits.at], return_inverse=True)
    words, clashes = passage.tokens.vocabulary.decode(distinct), edits.are(Kind.ARTICLE)
    articles = edits.at[clashes].tolist()
    clashes[clashes.nonzero()] = [
        context.rules.article_clashes(*passage.words[at : at + 2]) for at in articles
    ]
    traits = {
        "length": [min(len(word), 12) for word in words],
        "log uses": np.log1p(context.usage.frequencies(words)),
        "in dictionary": [word in context.dictionary for word in words],
        "derived": [context.rules.is_derived(word, context.dictionary) for word in words],
    }
    return {name: np.array(values)[which] for name, values in traits.items()} | {"article clashes": clashes}
