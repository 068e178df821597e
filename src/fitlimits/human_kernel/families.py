"""The families that people's curves are fitted with.

A family is a formula with free parameters, and a kernel is that formula at some values of them.
Every entry of `gp.kernels.KERNELS` gives two families here: itself, and itself plus a line.

x is in units of its whole span, and `spacing` is the typical gap between points. The formulas are
compiled, so they keep to the arithmetic that `gp.kernels.Kernel` allows.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from fitlimits.gp.kernels import KERNELS, Kernel

COMPONENTS = 3  # of the spectral mixture
# The Taylor series of cos t and of (sin t) / t, in powers of −t² from the highest down.
_TAYLOR = [[1 / math.factorial(order + odd) for order in range(18, -1, -2)] for odd in (0, 1)]

Terms = tuple[Any, list[Any]]  # a value, and its derivative in the log of each parameter


@dataclass(frozen=True)
class Family:
    """A parametric correlation function, and what the search needs to know about it.

    Attributes:
        correlation: Takes the parameters' values and a distance d. Returns k(d), and a list of its
            derivatives in the log of each parameter.
        ranges: Takes the spacing. Returns logs, parameters × 4: the lower bound, the two ends of
            the range that starts are drawn from, and the upper bound.
        describe: Takes the values and the span of x. Returns the values by name, in the units of x.
        like_rbf: Takes a log lengthscale. Returns log parameters that come close to that RBF
            kernel, as one more start.
        runs_away: Takes booleans that mark the parameters at their lower bounds, and at their
            upper bounds. Returns whether that leaves the fit unidentified.
        linear: Whether a line with a random height and slope is added to each curve. The last two
            parameters are then the sds of the height at x = 0 and of the slope, over the signal sd.
        mixture: Whether it is a sum of components, whose order is arbitrary.
        bare: Whether it has no correlation at all. Its signal sd is then only the unit of its
            other sds.
    """

    correlation: Callable[[Sequence[Any], Any], Terms]
    ranges: Callable[[float], np.ndarray]
    describe: Callable[[np.ndarray, float], dict[str, Any]]
    like_rbf: Callable[[float], list[float]]
    runs_away: Callable[[np.ndarray, np.ndarray], bool]
    linear: bool = False
    mixture: bool = False
    bare: bool = False

    @cached_property
    def size(self) -> int:
        """The number of its parameters."""
        return len(self.ranges(1.0))

    def covariance(self, values: Sequence[Any], a: Any, b: Any) -> Terms:
        """Return cov(f(a), f(b)) / σ², line included, and its derivatives in the log parameters."""
        value, derivatives = self.correlation(values, a - b)
        if not self.linear:
            return value, derivatives
        height, slope = values[-2] ** 2, values[-1] ** 2 * a * b
        return value + height + slope, [*derivatives, 2 * height, 2 * slope]


def _lengthscale_range(spacing: float) -> np.ndarray:
    return np.log([[spacing / 10, spacing / 2, 2, 100]])


def _with_one_lengthscale(kernel: Kernel) -> Family:
    """Return the family of one entry of the kernel table."""

    def correlation(values: Sequence[Any], d: Any) -> Terms:
        r2 = d**2 * (1 / values[0] ** 2)
        return kernel.correlation(r2), [kernel.slope(r2) * r2]

    return Family(
        correlation,
        _lengthscale_range,
        lambda values, span: {"lengthscale": span * values[0]},
        lambda scale: [scale],
        lambda lowest, highest: lowest[0] or highest[0],
    )


def _with_a_line(family: Family) -> Family:
    """Return the family with a line added."""
    line = np.log([[1e-3, 0.3, 10, 1e3]] * 2)
    return replace(
        family,
        ranges=lambda spacing: np.vstack([family.ranges(spacing), line]),
        like_rbf=lambda scale: [*family.like_rbf(scale), 0, 0],
        linear=True,
    )


def _rational_quadratic(values: Sequence[Any], d: Any) -> Terms:
    """Return (1 + d² / 2αℓ²)^−α, for the values ℓ and α."""
    lengthscale, alpha = values
    u = d**2 * (0.5 / (alpha * lengthscale**2))
    share, logarithm = u / (1 + u), np.log1p(u)
    value = np.exp(-np.minimum(alpha * logarithm, 100.0))
    return value, [2 * alpha * value * share, alpha * value * (share - logarithm)]


def _spectral_mixture(values: Sequence[Any], d: Any) -> Terms:
    """Return Σ w·exp(−d² / 2ℓ²)·cos(2πfd), the spectral mixture kernel.

    `values` has every ℓ, then every f, then every weight. The weights are scaled to sum to 1.
    """
    lengthscales, frequencies, sizes = (values[k * COMPONENTS :][:COMPONENTS] for k in range(3))
    weights = [size / sum(sizes) for size in sizes]
    parts, by_lengthscale, by_frequency = [], [], []
    for lengthscale, frequency, weight in zip(lengthscales, frequencies, weights, strict=True):
        r2, turns = d**2 * (1 / lengthscale**2), frequency * d
        envelope, (cosine, sine) = weight * KERNELS["rbf"].correlation(r2), _cos_and_sin(turns)
        parts.append(envelope * cosine)
        by_lengthscale.append(parts[-1] * r2)
        by_frequency.append(-2 * np.pi * turns * envelope * sine)
    value = sum(parts)
    by_weight = [part - weight * value for part, weight in zip(parts, weights, strict=True)]
    return value, [*by_lengthscale, *by_frequency, *by_weight]


def _cos_and_sin(turns: Any) -> tuple[Any, Any]:
    """Return the cosine and sine of 2π·turns, by arithmetic alone, which compiles to fast code."""
    rounder = 1.5 * 2.0**52  # adding and subtracting it rounds to a whole number
    half = np.pi * (turns - ((turns + rounder) - rounder))  # of the angle, within ±π/2
    cosine, sine = (np.polyval(series, -(half**2)) for series in _TAYLOR)
    return 1 - 2 * (half * sine) ** 2, 2 * half * sine * cosine


def _mixture_ranges(spacing: float) -> np.ndarray:
    nyquist = 0.5 / spacing
    rows = [
        _lengthscale_range(spacing)[0],
        np.log([1e-3, 0.1, nyquist, nyquist]),
        np.array([-12, -4, 0, 4]),
    ]
    return np.repeat(np.vstack(rows), COMPONENTS, axis=0)


def redraw_components(
    logs: np.ndarray, chosen: np.ndarray, spacing: float, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Return `count` copies of a mixture's log parameters, with the `chosen` components redrawn.

    `chosen` has a boolean for each component, and the result is parameters × count. Half of the new
    components are waves that hardly fade. Their peaks in the likelihood are narrow in frequency,
    so their frequencies are uniform, where those of the others favour the low end.
    """
    shape, (_, shortest, longest, _) = (COMPONENTS, count), _lengthscale_range(spacing)[0]
    lasting, fraction = rng.random(shape) < 0.5, rng.uniform(0.01, 1, shape)
    new = [
        np.where(lasting, longest + 1, rng.uniform(shortest, longest, shape)),
        np.log(np.where(lasting, fraction, fraction**2) * 0.5 / spacing),
        rng.uniform(-9, 0, shape),
    ]
    old = logs.reshape(3, COMPONENTS, 1).copy()
    old[2] -= old[2].max()  # only the weights' ratios matter
    return np.where(chosen[:, None], new, old).reshape(-1, count)


def _describe_mixture(values: np.ndarray, span: float) -> dict[str, Any]:
    rows = values.reshape(3, COMPONENTS)
    lengthscales, frequencies, weights = rows[:, np.argsort(-rows[2])]
    return {
        "weight": weights / weights.sum(),
        "lengthscale": lengthscales * span,
        "frequency": frequencies / span,
    }


_PLAIN = {name: _with_one_lengthscale(kernel) for name, kernel in KERNELS.items()}
_NOTHING = Family(
    lambda values, d: (0.0, []),
    lambda spacing: np.empty((0, 4)),
    lambda values, span: {},
    lambda scale: [],
    lambda lowest, highest: False,
    bare=True,
)
FAMILIES = {
    **_PLAIN,
    "rational_quadratic": Family(
        _rational_quadratic,
        lambda spacing: np.vstack([_lengthscale_range(spacing), np.log([1e-2, 0.2, 10, 1e3])]),
        lambda values, span: {"lengthscale": span * values[0], "alpha": values[1]},
        lambda scale: [scale, 3],
        lambda lowest, highest: any(lowest) or highest[0],  # a large α is just the RBF
    ),
    "spectral_mixture": Family(
        _spectral_mixture,
        _mixture_ranges,
        _describe_mixture,
        lambda scale: [scale, scale - 1, scale - 2, -3, 0, 1, 0, -5, -6],
        lambda lowest, highest: False,  # a component may be undamped, or have no weight
        mixture=True,
    ),
    "linear": _with_a_line(_NOTHING),
    **{f"linear_{name}": _with_a_line(family) for name, family in _PLAIN.items()},
}
