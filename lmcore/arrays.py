"""Names for the numpy arrays that pass between modules."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

MISSING = -1
"""Stands for a word, an n-gram or a position that is not there."""


def take(values: NDArray[Any], at: Ints, default: float = 0) -> NDArray[Any]:
    """`values[at]`, with `default` where `at` is MISSING."""
    if not len(values):
        return np.full(at.shape + values.shape[1:], default, values.dtype)
    taken = values.take(at, axis=0)
    taken[at < 0] = default
    return taken


def locate(haystack: Ints, needles: Ints) -> Ints:
    """The index of each needle in a sorted array, or MISSING."""
    if not len(haystack):
        return np.full(len(needles), MISSING)
    at = haystack.searchsorted(needles)
    at[haystack.take(at, mode="clip") != needles] = MISSING
    return at


def least_of_largest(values: Floats, count: int) -> float:
    """The value that comes at place `count` from the top. There must be so many."""
    if count == 1:
        return float(values[values.argmax()])
    values = values.copy()
    values.partition(-count)
    return float(values[-count])


def largest(values: Floats, count: int) -> Ints:
    """The indices of the `count` largest values, in no order. Of equal values, the earlier win."""
    if len(values) <= count:
        return np.arange(len(values))
    least = least_of_largest(values, count)
    above = (values > least).nonzero()[0]
    return np.concatenate([above, (values == least).nonzero()[0][: count - len(above)]])


def sums(groups: Ints, values: NDArray[Any], size: int = 0) -> Floats:
    """The sum of the values in each group, for at least `size` groups."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)
