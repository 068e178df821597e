"""Whole likelihood surfaces. One eigendecomposition a lengthscale serves every noise and dataset.

With k = QΛQᵀ, the matrix C = k + ratio²·I has the same vectors and the eigenvalues Λ + ratio².
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fitlimits.gp.process import profiled_log_likelihood

RATIO_DECADES = (-4, 2)  # searched for the maximum
PRIOR_DECADES = (-3, 1)  # the log-uniform prior on the ratio


@dataclass(frozen=True)
class Slices:
    """The surface with the ratio removed, as lengthscales × datasets.

    `profile` is the log likelihood at the `best_ratio`, with signal variance and mean at their
    best. `marginal` integrates over all three, up to a constant; the priors are flat in the mean
    and in the logs of the others. Ratios are logs.
    """

    profile: np.ndarray
    best_ratio: np.ndarray
    marginal: np.ndarray
    mean_ratio: np.ndarray


@dataclass(frozen=True)
class Spectra:
    """The eigenvalues and vectors of the correlation matrix, at each of several lengthscales."""

    values: np.ndarray
    vectors: np.ndarray

    @classmethod
    def of(cls, correlations: np.ndarray) -> Self:
        values, vectors = np.linalg.eigh(correlations)
        return cls(np.maximum(values, 0), vectors)

    def profile(self, y: np.ndarray, free_mean: bool) -> np.ndarray:
        """Return `Slices.profile` alone, which is quicker."""
        log_ratios, quadratic, log_determinant, _ = self._terms(y, free_mean)
        # The likelihood falls with this product, so only its lowest value needs a logarithm.
        quadratic *= -np.exp(log_determinant / y.shape[1])
        lowest = -peak(log_ratios, quadratic)[1]
        return profiled_log_likelihood(y.shape[1], lowest / y.shape[1], 0.0)

    def slices(self, y: np.ndarray, free_mean: bool) -> Slices:
        """Reduce the surface of each dataset, a row of `y`."""
        n = y.shape[1]
        log_ratios, quadratic, log_determinant, mean_precision = self._terms(y, free_mean)
        surface = profiled_log_likelihood(n, quadratic / n, log_determinant)
        best_ratio, profile = peak(log_ratios, surface)

        low, high = np.log(10) * np.array(PRIOR_DECADES)
        held = slice(*np.searchsorted(log_ratios, [low - 1e-9, high + 1e-9]))
        density = surface[..., held]
        if free_mean:
            density = density + np.log(quadratic[..., held] / mean_precision[..., held]) / 2
        top = density.max(-1)
        weights = np.exp(density - top[..., None])
        weights[..., [0, -1]] /= 2
        total = weights.sum(-1)
        return Slices(profile, best_ratio, top + np.log(total), weights @ log_ratios[held] / total)

    def _terms(self, y: np.ndarray, free_mean: bool) -> tuple[np.ndarray, ...]:
        """Return log ratios, then (y − mean)ᵀC⁻¹(y − mean), log det C and 1ᵀC⁻¹1 at each."""
        # The likelihood narrows as 1/√n, and the grid with it.
        steps = max(6, int(1.2 * np.sqrt(y.shape[1])))
        low, high = RATIO_DECADES
        log_ratios = np.log(10) * np.linspace(low, high, (high - low) * steps + 1)
        inverse = 1 / (self.values[..., None] + np.exp(2 * log_ratios))
        u, ones = y @ self.vectors, self.vectors.sum(-2, keepdims=True, dtype=float)
        quadratic, mean_precision = u**2 @ inverse, ones**2 @ inverse
        if free_mean:
            explained = (u * ones) @ (inverse / np.sqrt(mean_precision))
            quadratic -= np.square(explained, out=explained)
        return log_ratios, quadratic, -np.log(inverse).sum(-2, keepdims=True), mean_precision


def peak(grid: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return where the values peak along their last axis, and how high, by a local parabola."""
    best = values.argmax(-1)
    middle = best.clip(1, len(grid) - 2)
    around = np.take_along_axis(values, middle[..., None] + [-1, 0, 1], -1)
    left, centre, right = np.moveaxis(around, -1, 0)
    before, after = grid[middle] - grid[middle - 1], grid[middle + 1] - grid[middle]
    rise, fall = (centre - left) / before, (right - centre) / after
    bend = (fall - rise) / (before + after)
    slope = rise + bend * before
    offset = np.where(best == middle, slope / np.maximum(-2 * bend, 1e-300), 0)
    return grid[best] + offset, around.max(-1) + slope * offset / 2
