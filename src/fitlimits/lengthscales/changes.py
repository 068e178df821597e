"""Test whether the lengthscale differs between the earlier and the later part of a series."""

from itertools import product
from typing import NamedTuple

import numpy as np

from fitlimits.gp.solvers.choice import series_solver_for
from fitlimits.lengthscales.fitted import FittedProcess

SPLITS = (1 / 3, 1 / 2, 2 / 3)  # the shares of the points that the earlier part may have
SCALE_FACTORS, NOISE_FACTORS = (0.7, 1, 1.4, 2, 3), (0.3, 1, 3)  # by which a part may differ
LEAST_IN_PART = 7  # points, which is over two for each of a part's parameters


class Change(NamedTuple):
    """The first index of the later part, and twice the gain in log likelihood from the change."""

    place: int
    statistic: float


def likeliest_change(y: np.ndarray, fit: FittedProcess) -> Change:
    """Apply a likelihood-ratio test to `y` and its `fit` on one x column, at each of the `SPLITS`.

    The earlier points, and the later ones given those, each get their own signal and noise. The
    test is of a lengthscale for each, against one for both, and so has one degree of freedom.
    """
    n, process, x, rest = len(y), fit.process, fit.solver.x, y - fit.mean
    places = [k for share in SPLITS if LEAST_IN_PART <= (k := int(n * share)) <= n - LEAST_IN_PART]
    if not places:
        return Change(0, 0.0)
    scales, noises = np.array(list(product(SCALE_FACTORS, NOISE_FACTORS))).T
    lengthscales = scales[:, None] * process.lengthscale
    floor, weight = (noises * process.noise_sd / process.signal_sd) ** 2, noises**2
    known = np.zeros(n) if fit.errors is None else (fit.errors / process.signal_sd) ** 2

    def sums(count: int) -> np.ndarray:
        """Return log det C and restᵀC⁻¹rest for the first `count` points, as (2, grid)."""
        solver = series_solver_for(process.kernel, x[:count], known[:count], np.ones((count, 1)))
        products = solver.products(lengthscales, floor, weight, rest[:count, None])
        return np.array([products.log_determinant, products.squares[:, 0]])

    def deviances(count: int, sums: np.ndarray) -> np.ndarray:
        """Return −2 × the log likelihood at each lengthscale, with the best signal and noise."""
        values = sums[0] + count * np.log(sums[1].clip(1e-300) / count)
        return values.reshape(len(SCALE_FACTORS), -1).min(1)

    whole, changes = sums(n), []
    for k in places:
        first = sums(k)
        parts = np.array([deviances(k, first), deviances(n - k, whole - first)])
        changes.append(Change(k, float(parts.sum(0).min() - parts.min(1).sum())))
    return max(changes, key=lambda change: change.statistic)
