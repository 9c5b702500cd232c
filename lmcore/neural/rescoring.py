"""Measures how much likelier a transformer finds the second text of each pair."""

import math
from collections.abc import Generator, Sequence

from lmcore.neural.queries import TextPair
from lmcore.neural.runtime import Runtime
from lmcore.neural.tree import Node, Tree

_TINY = 1e-30


def gains(runtime: Runtime, pairs: Sequence[TextPair]) -> Generator[None, None, list[float]]:
    """As natural logarithms; NaN for a text too long to read. It yields after each step, to let others in."""
    tree, forks = Tree(runtime), list[tuple[set[Node], set[Node]] | None]()
    for context, old, new in pairs:
        texts = runtime.encode(context + old), runtime.encode(context + new)
        if max(map(len, texts)) < runtime.facts["longest"]:
            first, second = (set(tree.root.follow(tokens).lineage()) for tokens in texts)
            forks.append((first - second, second - first))
        else:
            forks.append(None)
    parents = {node.parent for fork in forks if fork for side in fork for node in side if node.parent}
    logs: dict[Node, float] = {}
    for step in tree.read([node for node in tree.root.descendants() if node in parents]):
        for node, chances in step:
            logs |= {child: math.log(chances[token] + _TINY) for token, child in node.children.items()}
        yield
    tree.root.cut()
    return [
        math.fsum(map(logs.__getitem__, fork[1])) - math.fsum(map(logs.__getitem__, fork[0]))
        if fork
        else math.nan
        for fork in forks
    ]
