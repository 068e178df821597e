"""Whole likelihood surfaces. One eigendecomposition a lengthscale serves every noise and series.

With k = QΛQᵀ, the matrix C = k + ratio²·I has the same vectors and the eigenvalues Λ + ratio².
"""

from typing import NamedTuple

import numpy as np

from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.priors import RATIO_PRIOR, RATIO_SEARCH, Ranges
from fitlimits.gp.process import profiled_log_likelihood
from fitlimits.gp.refinement import peak
from fitlimits.gp.solvers.lapack import squared_differences

CELLS_IN_CACHE = 100_000


class Slices(NamedTuple):
    """The surface with the ratio removed, as nodes × series. Ratios are logs.

    `profile` is the log likelihood at the `best_ratio`, with signal variance and mean at their
    best. `marginal` integrates over all three, up to a constant; the priors are flat in the mean
    and in the logs of the others.
    """

    profile: np.ndarray
    best_ratio: np.ndarray
    marginal: np.ndarray
    mean_ratio: np.ndarray


class Surface:
    """The likelihood of each row of `y` at `x` (points × columns). The mean is free, or zero."""

    def __init__(self, x: np.ndarray, y: np.ndarray, kernel: str = "rbf", free_mean: bool = True):
        self.x, self.y, self.kernel, self.free_mean = x, y, kernel, free_mean
        self.ranges, self.squares = Ranges.of(x), squared_differences(x)
        # The likelihood narrows as 1/√n, and the grid with it.
        low, high = RATIO_SEARCH
        self._ratios = np.linspace(low, high, 6 * max(6, int(1.2 * np.sqrt(len(x)))) + 1)

    def slices(self, nodes: np.ndarray) -> Slices:
        """Return the slice at each row of log lengthscales."""
        step = max(1, CELLS_IN_CACHE // max(self.squares[0].size, len(self.y) * len(self._ratios)))
        blocks = [self._slices(nodes[i : i + step]) for i in range(0, len(nodes), step)]
        return Slices(*np.concatenate(blocks, axis=1))

    def _slices(self, nodes: np.ndarray) -> Slices:
        n, ratios = len(self.x), self._ratios
        r2 = np.tensordot(np.exp(-2 * nodes), self.squares, 1)
        values, vectors = np.linalg.eigh(KERNELS[self.kernel].correlation(r2))
        inverse = 1 / (values.clip(0)[:, None] + np.exp(2 * ratios)[:, None])
        y, ones = vectors.swapaxes(1, 2) @ self.y.T, vectors.sum(1)[..., None]
        quadratic, mean_precision = inverse @ y**2, inverse @ ones**2
        if self.free_mean:
            quadratic -= (inverse / np.sqrt(mean_precision) @ (y * ones)) ** 2
        surface = profiled_log_likelihood(n, quadratic / n, -np.log(inverse).sum(2, keepdims=True))
        best_ratio, profile = peak(ratios, surface.swapaxes(0, 1))

        held = slice(*np.searchsorted(ratios, np.add(RATIO_PRIOR, [-1e-9, 1e-9])))
        density = surface[:, held]
        if self.free_mean:
            density += np.log(quadratic[:, held] / mean_precision[:, held]) / 2
        top = density.max(1)
        weights = np.exp(density - top[:, None])
        weights[:, [0, -1]] /= 2
        total = weights.sum(1)
        return Slices(profile, best_ratio, top + np.log(total), ratios[held] @ weights / total)
