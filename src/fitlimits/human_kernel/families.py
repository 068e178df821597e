"""The families that people's curves are fitted with, as correlations at a distance d.

A family is a formula with free parameters, and a kernel is that formula at some values of them.
Every entry of `gp.kernels.KERNELS` is a family here, with its lengthscale free.

Distances are in units of the whole span of x, and `spacing` is the typical gap between points.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fitlimits.gp.kernels import KERNELS, Kernel

COMPONENTS = 3  # of the spectral mixture


@dataclass(frozen=True)
class Family:
    """A correlation and what is needed to search over its parameters.

    `correlation(parameters, d)` also returns the derivative in each parameter. `ranges(spacing)`
    has a row for each: its lower bound, the range that starts are drawn from, and its upper bound.
    `describe(parameters, span)` names the parameters, in the units of x.
    `like_rbf(log lengthscale)` gives parameters near that RBF kernel, as one more start.
    `runs_away(lowest, highest)` is told which parameters ended at each bound, and says whether
    that leaves the fit unidentified.
    """

    correlation: Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]
    ranges: Callable[[float], np.ndarray]
    describe: Callable[[np.ndarray, float], dict[str, Any]]
    like_rbf: Callable[[float], list[float]]
    runs_away: Callable[[np.ndarray, np.ndarray], bool]


def _lengthscale_range(spacing: float) -> np.ndarray:
    return np.log([[spacing / 10, spacing / 2, 2, 100]])


def _with_one_lengthscale(kernel: Kernel) -> Family:
    """Return the family of one entry of the kernel table, in log ℓ."""

    def correlation(parameters: np.ndarray, d: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        r2 = d**2 * np.exp(-2 * parameters[0])
        return kernel.correlation(r2), (kernel.slope(r2) * r2)[None]

    return Family(
        correlation,
        _lengthscale_range,
        lambda p, span: {"lengthscale": span * np.exp(p[0])},
        lambda scale: [scale],
        lambda lowest, highest: lowest[0] or highest[0],
    )


def _rational_quadratic(parameters: np.ndarray, d: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(1 + d² / 2αℓ²)^−α, in log ℓ and log α."""
    lengthscale, alpha = np.exp(parameters)
    u = d**2 / (2 * alpha * lengthscale**2)
    share, logarithm = u / (1 + u), np.log1p(u)
    value = np.exp(-np.minimum(alpha * logarithm, 100))
    return value, alpha * value * np.array([2 * share, share - logarithm])


def _spectral_mixture(parameters: np.ndarray, d: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Σ w·exp(−d² / 2ℓ²)·cos(2πfd), in each log ℓ, log f and the log of w before it is scaled."""
    lengthscales, frequencies, weights = np.exp(parameters).reshape(3, COMPONENTS, 1)
    weights = weights / weights.sum()
    r2, phase = (d / lengthscales) ** 2, 2 * np.pi * frequencies * d
    envelope = weights * KERNELS["rbf"].correlation(r2)
    parts = envelope * np.cos(phase)
    value = parts.sum(0)
    return value, np.vstack(
        [parts * r2, -envelope * np.sin(phase) * phase, parts - weights * value]
    )


def _mixture_ranges(spacing: float) -> np.ndarray:
    nyquist = 0.5 / spacing
    rows = [
        _lengthscale_range(spacing)[0],
        np.log([1e-3, 0.1, nyquist, nyquist]),
        np.array([-12, -4, 0, 4]),
    ]
    return np.repeat(np.vstack(rows), COMPONENTS, axis=0)


def _describe_mixture(parameters: np.ndarray, span: float) -> dict[str, Any]:
    values = np.exp(parameters).reshape(3, COMPONENTS)
    lengthscales, frequencies, weights = values[:, np.argsort(-values[2])]
    return {
        "weight": weights / weights.sum(),
        "lengthscale": lengthscales * span,
        "frequency": frequencies / span,
    }


FAMILIES = {
    **{name: _with_one_lengthscale(kernel) for name, kernel in KERNELS.items()},
    "rational_quadratic": Family(
        _rational_quadratic,
        lambda spacing: np.vstack([_lengthscale_range(spacing), np.log([1e-2, 0.2, 10, 1e3])]),
        lambda p, span: {"lengthscale": span * np.exp(p[0]), "alpha": np.exp(p[1])},
        lambda scale: [scale, 3],
        lambda lowest, highest: any(lowest) or highest[0],  # a large α is just the RBF
    ),
    "spectral_mixture": Family(
        _spectral_mixture,
        _mixture_ranges,
        _describe_mixture,
        lambda scale: [scale, scale - 1, scale - 2, -3, 0, 1, 0, -5, -6],
        lambda lowest, highest: False,  # a wave may never fade, or have no weight
    ),
}
DEFAULT_FAMILIES = ("rbf", "rational_quadratic", "spectral_mixture")
