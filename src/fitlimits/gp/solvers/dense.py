"""The series solver that holds the whole matrix C, for short series."""

from functools import cached_property

import numpy as np
from scipy.linalg import cholesky

from fitlimits.gp.kernels import squared_distances
from fitlimits.gp.process import whiten
from fitlimits.gp.solvers.interface import Products, SeriesSolver

ENTRIES_IN_CACHE = 100_000  # matrix entries that are worked on together
BLOCK = 500  # points whose correlations with all others are in memory at once


class Dense(SeriesSolver):
    """Cholesky and eigendecompositions by LAPACK, each in O(n³)."""

    def products(
        self, lengthscales: np.ndarray, floor: np.ndarray, weight: np.ndarray, y: np.ndarray
    ) -> Products:
        """Factorise C at each setting. Here `y` may also be settings × points × series."""
        (n, terms), count, parts = self.basis.shape, len(floor), []
        y = np.broadcast_to(y, (count, *y.shape[-2:]))
        columns = np.concatenate([np.broadcast_to(self.basis, (count, n, terms)), y], axis=2)
        step = max(1, ENTRIES_IN_CACHE // n**2)
        for block in (slice(first, first + step) for first in range(0, count, step)):
            matrices = self._correlations(lengthscales[block])
            matrices[:, range(n), range(n)] += self._noise(floor[block], weight[block])
            factors = np.linalg.cholesky(matrices)
            log_determinant = 2 * np.log(factors.diagonal(axis1=1, axis2=2)).sum(1)
            parts.append(Products.of(log_determinant, whiten(factors, columns[block]), terms))
        return Products(*map(np.concatenate, zip(*parts, strict=True)))

    def sweep(
        self,
        lengthscales: np.ndarray,
        floor: np.ndarray,
        weight: np.ndarray,
        y: np.ndarray,
        multiples: np.ndarray,
    ) -> Products:
        """Return settings × `multiples` of the noise, from one eigendecomposition a setting.

        With N the noise and N^(−½)·K·N^(−½) = QΛQᵀ, a multiple m only turns Λ into Λ + m.
        """
        noise, terms = self._noise(floor, weight), self.basis.shape[1]
        scale = noise[..., None] ** -0.5
        values, vectors = np.linalg.eigh(scale * self._correlations(lengthscales) * scale.mT)
        rotated = (scale * vectors).mT @ np.hstack([self.basis, y])
        inverse = 1 / (values.clip(0)[:, None] + multiples[:, None])
        log_determinant = np.log(noise).sum(1, keepdims=True) - np.log(inverse).sum(2)
        pairs = rotated[..., :terms, None] * rotated[:, :, None]
        basis = (inverse @ pairs.reshape(*noise.shape, -1)).reshape(
            *log_determinant.shape, *pairs.shape[2:]
        )
        return Products(log_determinant, basis, inverse @ rotated[..., terms:] ** 2)

    def whiten(self, lengthscale: np.ndarray, noise: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return whiten(self._factor(lengthscale, noise), columns)

    def colour(self, lengthscale: np.ndarray, noise: np.ndarray, normals: np.ndarray) -> np.ndarray:
        return self._factor(lengthscale, noise) @ normals

    def smooth(
        self, lengthscale: np.ndarray, noise: np.ndarray, columns: np.ndarray, x_new: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        factor = self._factor(lengthscale, noise)
        white, means, variances = whiten(factor, columns), [], []
        for new in _blocks(x_new):
            cross = whiten(factor, self._correlations_with(new, lengthscale).T)
            means.append(cross.T @ white)
            variances.append(1 - (cross**2).sum(0))
        return np.concatenate(means), np.concatenate(variances).clip(0)

    @cached_property
    def _squared_differences(self) -> np.ndarray:
        """Return (xᵢ − xⱼ)², as dimensions × points × points."""
        return (self.x.T[:, :, None] - self.x.T[:, None]) ** 2

    def _correlations(self, lengthscales: np.ndarray) -> np.ndarray:
        return self.kernel.correlation(np.tensordot(lengthscales**-2, self._squared_differences, 1))

    def _correlations_with(self, points: np.ndarray, lengthscale: np.ndarray) -> np.ndarray:
        return self.kernel.correlation(squared_distances(points, self.x, lengthscale))

    def _noise(self, floor: np.ndarray, weight: np.ndarray) -> np.ndarray:
        return floor[:, None] + weight[:, None] * self.errors

    def _factor(self, lengthscale: np.ndarray, noise: np.ndarray) -> np.ndarray:
        matrix = np.vstack([self._correlations_with(rows, lengthscale) for rows in _blocks(self.x)])
        matrix[np.diag_indices_from(matrix)] += noise
        return cholesky(matrix.T, lower=True, overwrite_a=True)


def _blocks(x: np.ndarray) -> list[np.ndarray]:
    return np.split(x, range(BLOCK, len(x), BLOCK))
