"""Each smoothing method's name, its estimator and its parameters."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from numbers import Integral, Real
from typing import Any, NamedTuple

from lmcore.errors import InputError
from lmcore.estimators.absolute import absolute_discounting
from lmcore.estimators.add_alpha import add_alpha
from lmcore.estimators.estimate import Estimate
from lmcore.estimators.interpolation import linear_interpolation
from lmcore.estimators.katz import katz
from lmcore.estimators.kneser_ney import modified_kneser_ney, original_kneser_ney
from lmcore.estimators.maximum_likelihood import maximum_likelihood, uniform
from lmcore.estimators.stupid import stupid_backoff
from lmcore.estimators.threshold import THRESHOLD, threshold_backoff
from lmcore.estimators.witten_bell import witten_bell

HIGHEST_ORDER = 32


class Method(NamedTuple):
    estimate: Callable[..., Estimate]
    parameters: tuple[str, ...] = ()
    unlisted: Callable[..., int] = lambda **parameters: 0
    """N-grams with at most this count are left to the order below, so the model need not list them."""


METHODS = {
    "kneser-ney": Method(modified_kneser_ney),
    "kneser-ney-original": Method(original_kneser_ney, ("discount",)),
    "absolute": Method(absolute_discounting, ("discount",)),
    "witten-bell": Method(witten_bell),
    "katz": Method(katz, ("cutoff", "discount_limit"), lambda cutoff=0, **_: cutoff),
    "threshold": Method(threshold_backoff, ("threshold",), lambda threshold=THRESHOLD: threshold - 1),
    "stupid": Method(stupid_backoff, ("factor",)),
    "interpolation": Method(linear_interpolation, ("weights", "held_out")),
    "add-alpha": Method(add_alpha, ("alpha",)),
    "laplace": Method(partial(add_alpha, alpha=1.0)),
    "jeffreys-perks": Method(partial(add_alpha, alpha=0.5)),
    "mle": Method(maximum_likelihood),
    "uniform": Method(uniform),
}


def _whole(least: int, most: float = math.inf) -> tuple[str, Callable[[Any], bool]]:
    allowed = f"a whole number from {least}" + (f" to {most}" if most < math.inf else " up")
    return allowed, lambda value: isinstance(value, Integral) and least <= int(value) <= most


_FRACTION = "a number above 0, and at most 1", lambda value: isinstance(value, Real) and 0 < float(value) <= 1
_RANGES = {
    "order": _whole(1, HIGHEST_ORDER),
    "alpha": (
        "a number from 1e-12 to 1e12",
        lambda value: isinstance(value, Real) and 1e-12 <= float(value) <= 1e12,
    ),
    "discount": _FRACTION,
    "factor": _FRACTION,
    "cutoff": _whole(0),
    "discount_limit": _whole(0, 1000),
    "threshold": _whole(1),
    "min_count": _whole(1),
    "max_size": _whole(1),
}


def check_ranges(**values: Any) -> None:
    for name, value in values.items():
        if value is not None and name in _RANGES and not _RANGES[name][1](value):
            raise InputError(f"{name} must be {_RANGES[name][0]}, not {value!r}.")


def choose_method(smoothing: str, parameters: Mapping[str, Any]) -> Method:
    if smoothing not in METHODS:
        raise InputError(f"There is no smoothing {smoothing!r}. Choose from {', '.join(METHODS)}.")
    for name in parameters.keys() - METHODS[smoothing].parameters:
        owners = " or ".join(other for other, method in METHODS.items() if name in method.parameters)
        if not owners:
            raise TypeError(f"No smoothing has a parameter {name!r}.")
        raise InputError(f"{name} does not apply to {smoothing} smoothing. Leave it out, or choose {owners}.")
    check_ranges(**parameters)
    return METHODS[smoothing]
