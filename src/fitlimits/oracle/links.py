"""Links, or psychometric functions: from an internal variable v to a probability of answering 1."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import scipy  # which loads `special` when it is first used, and so not to check a config

from fitlimits.errors import InputError

MIN_SCALE, MAX_SCALE = 1e-3, 1e3  # half the range of v in which a link goes from 0.27 to 0.73
_FAR = 1e15  # a user's link must be within 1e-9 of 0 and 1 by here
_PROBES = np.outer([-1, 1], np.geomspace(1e-9, _FAR, 2401))


@dataclass(frozen=True, eq=False)
class Link:
    """A function that rises from 0 to 1.

    Attributes:
        function: Maps an array of v to probabilities, elementwise.
        knots: Values of v between which the function is smooth enough for Gauss-Legendre rules.
        reach: A size of v beyond which the function is as good as 0 or 1.
        symmetric: Whether function(−v) = 1 − function(v).
    """

    function: Callable[[np.ndarray], np.ndarray]
    knots: np.ndarray = field(default_factory=lambda: np.sinh(np.linspace(-4.4, 4.4, 23)))
    reach: float = 40
    symmetric: bool = True


LINKS = {
    "logistic": Link(lambda v: scipy.special.expit(v)),
    "cubic": Link(lambda v: scipy.special.expit(v**3)),
    "probit": Link(lambda v: scipy.special.ndtr(v)),
    "gumbel": Link(lambda v: np.exp(-np.exp(-np.maximum(v, -40))), symmetric=False),
    "cloglog": Link(lambda v: -np.expm1(-np.exp(np.minimum(v, 40))), symmetric=False),
}


def as_link(link: str | Link) -> Link:
    """Return the link itself, or the built-in one of that name."""
    return link if isinstance(link, Link) else LINKS[link]


def link_from(function: Callable[[np.ndarray], np.ndarray], name: str) -> Link:
    """Return a user's function as a link, or raise InputError that says why `name` is none.

    The knots are the function's own quantiles, so they suit any centre, scale and weight of tails.
    """

    def quiet(v: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):  # 1 / (1 + exp(−v)) overflows, and is right
            return function(np.array(v))

    if fault := _fault(quiet):
        raise InputError(f"The link {name} {fault}")
    upper = np.concatenate([np.arange(0.25, 4, 0.25), np.arange(4, 21)])
    log_odds = np.concatenate([-upper[::-1], [0], upper])
    knots = _quantiles(quiet, scipy.special.expit(log_odds))
    low, high = knots[np.abs(log_odds) == 1]
    if not MIN_SCALE <= (high - low) / 2 <= MAX_SCALE:
        raise InputError(
            f"The link {name} goes from 0.27 to 0.73 as v grows by {high - low:.2g}. That must be "
            f"between {2 * MIN_SCALE:g} and {2 * MAX_SCALE:g}: rescale v."
        )
    symmetric = np.allclose(quiet(_PROBES).sum(axis=0), 1, rtol=0, atol=1e-12)
    return Link(quiet, knots, np.abs(knots).max(), symmetric)


def _fault(function: Callable[[np.ndarray], np.ndarray]) -> str | None:
    """Return why a function is no link, as the rest of a sentence that starts with its name."""
    v = _PROBES
    advice = "It must take a NumPy array of v and return an array of probabilities of that shape."
    try:
        p, some = function(v), function(v[1, 1000:800:-1])
    except Exception as error:
        return (
            f"failed with {type(error).__name__}: {error}. {advice} "
            "Use np.exp for math.exp, and np.where for `if`."
        )
    if not isinstance(p, np.ndarray) or p.shape != v.shape or p.dtype != float:
        return f"did not return one float64 for each v. {advice}"
    if (outside := ~((p >= 0) & (p <= 1))).any():
        return f"is {p[outside][0]:.13g} at v = {v[outside][0]:.3g}. It must lie from 0 to 1."
    if not np.allclose(some, p[1, 1000:800:-1], rtol=0, atol=1e-13):
        return "must be elementwise: each probability may depend on its own v alone."
    v, p = np.sort(v, axis=None), p.ravel()[v.argsort(axis=None)]
    if (fall := -np.diff(p)).max() > 1e-12:
        return f"falls near v = {v[fall.argmax()]:.3g}. It must rise from 0 to 1."
    if p[-1] < 1 - 1e-9:
        return f"only rises to {p[-1]:.9g}. It must reach 1; the key `lapse` adds lapses."
    if p[0] > 1e-9:
        return f"starts from {p[0]:.9g}. It must start from 0; the key `lapse` adds lapses."
    return None


def _quantiles(function: Callable[[np.ndarray], np.ndarray], levels: np.ndarray) -> np.ndarray:
    """Return the least v at which a rising function reaches each level, by bisection in asinh v."""
    high = np.full_like(levels, np.arcsinh(_FAR))
    for step in np.arcsinh(_FAR) / 2.0 ** np.arange(64):
        high -= step * (function(np.sinh(high - step)) >= levels)
    return np.sinh(high)
