"""Stationary kernels, as correlations at a squared distance r² = Σ ((x − x′) / lengthscale)².

An entry in KERNELS is all that a built-in kernel needs, for the sweep, the stimuli and every
command. `custom.kernel_from` makes one from a user's function.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from operator import iadd
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fitlimits.errors import InputError

FAR = 1e24  # a larger r² counts as this one, so that no product with it overflows
# The values of r² at which a user's function is checked.
PROBES = np.unique([*np.geomspace(1e-30, FAR, 217), *np.linspace(0, 6, 241) ** 2])


@dataclass(frozen=True)
class Kernel:
    """A stationary correlation function.

    The solvers compile both functions, so write them with arithmetic and the NumPy functions that
    jit/lanes.py lists.

    Attributes:
        correlation: k(r²), elementwise.
        slope: The scaled derivative −2·dk/d(r²). The derivative of k in the log of one lengthscale
            is this times that input's term of r².
        states: ν + ½ for a Matérn kernel, the dimension of its state-space form. That gives it the
            O(n) Kalman filter. It is 2 for a damped cycle, and None for any other kernel.
        damping: The damping ratio ζ of a damped cycle, between 0 and 1. None for any other kernel.
    """

    correlation: Callable[[Any], Any]
    slope: Callable[[Any], Any]
    states: int | None = None
    damping: float | None = None


def _decay(exponent: np.ndarray) -> np.ndarray:
    # Correlations stop at e⁻¹⁰⁰, as good as zero, because subnormal numbers slow LAPACK down.
    return np.exp(-np.minimum(exponent, 100.0))


def _rbf(r2: np.ndarray) -> np.ndarray:
    return _decay(0.5 * r2)


def _matern12(r2: np.ndarray) -> np.ndarray:
    return _decay(np.sqrt(r2))


def _matern12_slope(r2: np.ndarray) -> np.ndarray:
    # It is e⁻ʳ / r, and 0 stands in at r = 0, where the share of r² that it multiplies is 0.
    r = np.sqrt(r2)
    return _decay(r) * (r / np.maximum(r2, 1e-300))


def _matern32(r2: np.ndarray) -> np.ndarray:
    s = np.sqrt(3 * r2)
    return (1 + s) * _decay(s)


def _matern32_slope(r2: np.ndarray) -> np.ndarray:
    return 3 * _decay(np.sqrt(3 * r2))


def _matern52(r2: np.ndarray) -> np.ndarray:
    s = np.sqrt(5 * r2)
    return (1 + s + s**2 / 3) * _decay(s)


def _matern52_slope(r2: np.ndarray) -> np.ndarray:
    s = np.sqrt(5 * r2)
    return 5 / 3 * (1 + s) * _decay(s)


def _damped(damping: float, r2: np.ndarray) -> np.ndarray:
    r, frequency = np.sqrt(r2), (1 - damping**2) ** 0.5
    angle = frequency * r
    return _decay(damping * r) * (np.cos(angle) + damping / frequency * np.sin(angle))


def _damped_slope(damping: float, r2: np.ndarray) -> np.ndarray:
    r = np.sqrt(r2)
    angle = np.maximum((1 - damping**2) ** 0.5 * r, 1e-100)
    return _decay(damping * r) * (np.sin(angle) / angle)


KERNELS = {
    "rbf": Kernel(_rbf, _rbf),
    "matern12": Kernel(_matern12, _matern12_slope, states=1),
    "matern32": Kernel(_matern32, _matern32_slope, states=2),
    "matern52": Kernel(_matern52, _matern52_slope, states=3),
}
# A damped oscillator driven by white noise, from the most damped. Its period is 2π / √(1 − ζ²)
# lengthscales. These are valid in one dimension only, and so are not among the KERNELS.
DAMPED = {
    f"damped {ratio}": Kernel(partial(_damped, ratio), partial(_damped_slope, ratio), 2, ratio)
    for ratio in (0.5, 0.2, 0.08, 0.03)
}


def as_kernel(kernel: str | Kernel) -> Kernel:
    """Return the kernel itself, or the built-in one of that name."""
    if isinstance(kernel, Kernel):
        return kernel
    if not isinstance(kernel, str) or kernel not in KERNELS | DAMPED:
        raise InputError(f"kernel is {kernel!r}. It must be one of {', '.join(KERNELS)}")
    return (KERNELS | DAMPED)[kernel]


def as_points(x: ArrayLike) -> np.ndarray:
    """Shape inputs as points × dimensions; a flat array is one dimension."""
    points = np.asarray(x, dtype=float)
    return points[:, None] if points.ndim == 1 else points


def squared_distances(x1: ArrayLike, x2: ArrayLike, lengthscale: ArrayLike) -> np.ndarray:
    """Return r² = Σ ((x1 − x2) / lengthscale)² for every pair of points, as n1 × n2.

    x1 and x2 are flat, or points × dimensions. Any axes before those are datasets, and are kept.
    `lengthscale` is one number, or one for each dimension.
    """
    scale = np.asarray(lengthscale, dtype=float)
    first, second = (np.moveaxis(as_points(x) / scale, -1, 0) for x in (x1, x2))
    squares = ((a[..., None] - b[..., None, :]) ** 2 for a, b in zip(first, second, strict=True))
    return reduce(iadd, squares)
