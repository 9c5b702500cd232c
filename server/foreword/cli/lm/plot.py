"""Draws perplexities by order."""

import math
from collections.abc import Mapping
from itertools import cycle
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter, MaxNLocator


def draw(perplexities: Mapping[str, float], recipes: Mapping[str, tuple[str, int]], path: Path) -> None:
    """A line for each smoothing in `recipes`, and a level for each other model."""
    figure = Figure(figsize=(8, 4.8), layout="constrained")
    axes = figure.subplots()
    lines: dict[str, list[tuple[int, float]]] = {}
    styles = cycle(["--", ":", "-."])
    for label, value in perplexities.items():
        if label in recipes:
            lines.setdefault(recipes[label][0], []).append((recipes[label][1], value))
        elif value < math.inf:
            axes.axhline(value, color="0.3", linestyle=next(styles), label=label.replace("$", r"\$"))
    for (name, points), marker in zip(lines.items(), cycle("osD^vPX*")):
        note = " (infinite where missing)" if any(value == math.inf for _, value in points) else ""
        axes.plot(*zip(*sorted(points), strict=True), marker=marker, label=name + note)
    if finite := [value for value in perplexities.values() if value < math.inf]:
        axes.set_title(
            f"Best: {min(perplexities, key=perplexities.__getitem__)}, {min(finite):.1f}", parse_math=False
        )
    axes.set(xlabel="order", ylabel="perplexity (lower is better)", yscale="log")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(LogFormatter())
    axes.yaxis.set_minor_formatter(LogFormatter(minor_thresholds=(2, 0.8)))
    axes.grid(which="both", alpha=0.25)
    figure.legend(loc="outside right upper")
    figure.savefig(path, dpi=150)
