"""What a likelihood needs of C = k + diag(floor + weight·errors), from the whole matrix.

`errors` holds each point's known variance, relative to the typical one.
"""

from typing import NamedTuple

import numpy as np

from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.process import whiten
from fitlimits.gp.solvers.lapack import squared_differences

CELLS_IN_CACHE = 100_000


class Products(NamedTuple):
    """log det C, and products under C⁻¹ of the mean's basis B and the series Y.

    `basis` is BᵀC⁻¹[B, Y] and `squares` the diagonal of YᵀC⁻¹Y. Leading axes are settings.
    """

    log_determinant: np.ndarray
    basis: np.ndarray
    squares: np.ndarray

    @classmethod
    def of(cls, log_determinant: np.ndarray, white: np.ndarray, terms: int) -> "Products":
        """Take them from L⁻¹[B, Y], where LLᵀ = C and B has `terms` columns."""
        basis = white[..., :terms].swapaxes(-1, -2) @ white
        return cls(log_determinant, basis, (white[..., terms:] ** 2).sum(-2))

    def without_mean(self) -> tuple[np.ndarray, np.ndarray]:
        """Return each series' quadratic form about its best mean, and log det BᵀC⁻¹B."""
        rows, quadratic = list(np.moveaxis(self.basis, -2, 0)), self.squares
        log_determinant = np.zeros((*quadratic.shape[:-1], 1))
        for j in range(len(rows)):  # Gaussian elimination, in all settings at once
            pivot = rows[j][..., j, None]
            quadratic = quadratic - rows[j][..., len(rows) :] ** 2 * (1 / pivot)
            rows[j + 1 :] = [row - row[..., j, None] / pivot * rows[j] for row in rows[j + 1 :]]
            log_determinant += np.log(pivot)
        return quadratic, log_determinant


class ShortSeries:
    """Inputs `x` (points × columns) that are few enough for dense linear algebra."""

    def __init__(self, kernel: str, x: np.ndarray, errors: np.ndarray, basis: np.ndarray) -> None:
        self.squares, self._errors, self._basis = squared_differences(x), errors, basis
        self._correlation = KERNELS[kernel].correlation

    def products(
        self, lengthscales: np.ndarray, floor: np.ndarray, weight: np.ndarray, y: np.ndarray
    ) -> Products:
        """Factorise C at each setting. `y` is points × series, or has a matrix for each setting."""
        (n, terms), count, parts = self._basis.shape, len(floor), []
        y = np.broadcast_to(y, (count, *y.shape[-2:]))
        columns = np.concatenate([np.broadcast_to(self._basis, (count, n, terms)), y], axis=2)
        step = max(1, CELLS_IN_CACHE // n**2)
        for block in (slice(first, first + step) for first in range(0, count, step)):
            matrices = self._matrices(lengthscales[block])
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

        With N the noise and N^(−½)·k·N^(−½) = QΛQᵀ, a multiple m only turns Λ into Λ + m.
        """
        noise, terms = self._noise(floor, weight), self._basis.shape[1]
        scale = noise[..., None] ** -0.5
        values, vectors = np.linalg.eigh(scale * self._matrices(lengthscales) * scale.mT)
        turned = (scale * vectors).mT @ np.hstack([self._basis, y])
        inverse = 1 / (values.clip(0)[:, None] + multiples[:, None])
        log_determinant = np.log(noise).sum(1, keepdims=True) - np.log(inverse).sum(2)
        pairs = turned[..., :terms, None] * turned[:, :, None]
        basis = (inverse @ pairs.reshape(*noise.shape, -1)).reshape(
            *log_determinant.shape, *pairs.shape[2:]
        )
        return Products(log_determinant, basis, inverse @ turned[..., terms:] ** 2)

    def _matrices(self, lengthscales: np.ndarray) -> np.ndarray:
        return self._correlation(np.tensordot(lengthscales**-2, self.squares, 1))

    def _noise(self, floor: np.ndarray, weight: np.ndarray) -> np.ndarray:
        return floor[:, None] + weight[:, None] * self._errors
