"""Test whether the process differs between the earlier and the later part of a series."""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from fitlimits.gp.solvers.choice import series_solver_for
from fitlimits.lengthscales.fitted import FittedProcess

SPLITS = (1 / 3, 1 / 2, 2 / 3)  # the shares of the points that the earlier part may have
SCALE_FACTORS, NOISE_FACTORS = (0.7, 1, 1.4, 2, 3), (0.3, 1, 3)  # by which a part may differ


class Change(NamedTuple):
    """The first index of the later part, the test's p-value, and both parts' lengthscales."""

    place: int
    p_value: float
    lengthscales: np.ndarray


def likeliest_change(y: np.ndarray, fit: FittedProcess) -> Change:
    """Apply a likelihood-ratio test to `y` and its `fit` on one x column, at each of the `SPLITS`.

    The earlier points, and the later ones given those, each get their own signal, and their own
    lengthscale and noise from a grid. The p-value is not corrected for the number of splits.
    """
    n, process, x, rest = len(y), fit.process, fit.solver.x, y - fit.mean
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
        return sums[0] + count * np.log(sums[1].clip(1e-300) / count)

    whole, firsts = sums(n), {int(n * share): sums(int(n * share)) for share in SPLITS}
    parts = {k: np.array([deviances(k, s), deviances(n - k, whole - s)]) for k, s in firsts.items()}
    place = min(parts, key=lambda k: parts[k].min(1).sum())
    gain = deviances(n, whole).min() - parts[place].min(1).sum()
    return Change(place, float(chdtrc(3, max(gain, 0))), lengthscales[parts[place].argmin(1), 0])
