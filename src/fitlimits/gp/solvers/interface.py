"""What the solvers compute: the parts of a Gaussian log likelihood that need linear algebra.

With y ~ N(Bβ, σ²C), where C is the kernel's correlation matrix K plus a diagonal of noise,

    −2·log p(y) = n·log(2πσ²) + log det C + (y − Bβ)ᵀC⁻¹(y − Bβ) / σ².

A `Solver` returns the last two terms and their gradient for many datasets, each at its own
parameters: it serves an optimiser. A `SeriesSolver` holds one set of inputs and shares each
factorisation of C among many series: it serves a grid, a bootstrap or a forecast.
`choice.py` picks the implementation of either.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from fitlimits.gp.kernels import Kernel

FEW_TERMS = 4  # of a mean, up to which elimination in NumPy is quicker than a call of LAPACK


class Terms(NamedTuple):
    """yᵀC⁻¹y and log det C for each problem, where C = K + ratio²·I.

    The gradients are parameters × problems: a row for each log lengthscale, and a last one for the
    log of the ratio, which is noise_sd / signal_sd.
    """

    quadratic: np.ndarray
    log_determinant: np.ndarray
    quadratic_gradient: np.ndarray
    log_determinant_gradient: np.ndarray


@dataclass
class Solver(ABC):
    """A way to compute `Terms` for the first points of the datasets in `y` (datasets × points)."""

    kernel: Kernel
    y: np.ndarray

    def terms(
        self, dataset: np.ndarray, n: np.ndarray, lengthscales: np.ndarray, ratio: np.ndarray
    ) -> Terms:
        """Solve problem i: ``y[dataset[i], :n[i]]`` at ``lengthscales[:, i]`` and ``ratio[i]``.

        Any order gives the same numbers, and sorted by n is fastest.
        """
        datasets, points = self.y.shape
        if ((dataset < 0) | (dataset >= datasets) | (n < 1) | (n > points)).any():
            raise IndexError("a problem lies outside the datasets")
        rows = self._rows(dataset, n, lengthscales, ratio)
        return Terms(rows[0], rows[1], rows[2::2], rows[3::2])

    @abstractmethod
    def _rows(
        self, dataset: np.ndarray, n: np.ndarray, lengthscales: np.ndarray, ratio: np.ndarray
    ) -> np.ndarray:
        """Return the terms as rows × problems, for the arguments of `terms`.

        Rows 0 and 1 are yᵀC⁻¹y and log det C. Then come their derivatives, a pair a parameter.
        """


class Products(NamedTuple):
    """log det C, and inner products under C⁻¹ of the mean's basis B and the series Y.

    `basis` is BᵀC⁻¹[B, Y], as … × terms × (terms + series). `squares` is the diagonal of YᵀC⁻¹Y,
    as … × series. The leading axes are settings of the parameters.
    """

    log_determinant: np.ndarray
    basis: np.ndarray
    squares: np.ndarray

    @classmethod
    def of(cls, log_determinant: np.ndarray, white: np.ndarray, terms: int) -> "Products":
        """Take them from `white` = L⁻¹[B, Y], where LLᵀ = C and B has `terms` columns."""
        basis = white[..., :terms].swapaxes(-1, -2) @ white
        return cls(log_determinant, basis, (white[..., terms:] ** 2).sum(-2))

    def without_mean(self) -> tuple[np.ndarray, np.ndarray]:
        """Return each series' generalised residual sum of squares, and log det BᵀC⁻¹B."""
        rows, quadratic, terms = self.basis, self.squares, self.basis.shape[-2]
        if terms > FEW_TERMS:
            information, scores = rows[..., :terms], rows[..., terms:]
            explained = (scores * np.linalg.solve(information, scores)).sum(-2)
            return quadratic - explained, np.linalg.slogdet(information)[1][..., None]
        log_determinant = np.zeros((*quadratic.shape[:-1], 1))
        for j in range(terms):  # Gaussian elimination, in all settings at once
            pivot, row, rows = rows[..., 0, :1], rows[..., 0, 1:], rows[..., 1:, :]
            quadratic = quadratic - row[..., terms - 1 - j :] ** 2 * (1 / pivot)
            rows = rows[..., 1:] - rows[..., :1] / pivot[..., None] * row[..., None, :]
            log_determinant += np.log(pivot)
        return quadratic, log_determinant


@dataclass
class SeriesSolver(ABC):
    """Linear algebra with C = K + diag(floor + weight·errors) at fixed inputs.

    Attributes:
        kernel: Gives K, which has a unit diagonal.
        x: The inputs, points × dimensions. One dimension must be in rising order.
        errors: Each point's known noise variance, in any unit, or zeros.
        basis: B, points × terms, whose columns span the unknown mean.

    `whiten`, `colour` and `smooth` take one setting: a `lengthscale` for each dimension, and
    `noise`, the whole of what is added to each entry of K's diagonal. L is C's Cholesky factor.
    """

    kernel: Kernel
    x: np.ndarray
    errors: np.ndarray
    basis: np.ndarray

    # Whether it avoids the whole matrix in `products`, and whether it is the O(n) Kalman filter.
    long: ClassVar[bool] = False
    filtered: ClassVar[bool] = False

    @abstractmethod
    def products(
        self, lengthscales: np.ndarray, floor: np.ndarray, weight: np.ndarray, y: np.ndarray
    ) -> Products:
        """Return the products for `y` (points × series) at each setting.

        `lengthscales` is settings × dimensions; `floor` and `weight` have an entry a setting.
        """

    @abstractmethod
    def whiten(self, lengthscale: np.ndarray, noise: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Return L⁻¹·columns (points × columns): the standardised one-step prediction errors."""

    @abstractmethod
    def colour(self, lengthscale: np.ndarray, noise: np.ndarray, normals: np.ndarray) -> np.ndarray:
        """Return L·normals (points × draws), which turns standard normals into draws of y."""

    @abstractmethod
    def smooth(
        self, lengthscale: np.ndarray, noise: np.ndarray, columns: np.ndarray, x_new: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the noise-free function's posterior at `x_new` (new points × dimensions).

        The results are its mean given each of the `columns`, K₊ᵀC⁻¹·columns (new points × columns),
        and its variance at each new point, 1 − diag K₊ᵀC⁻¹K₊. K₊ is seen × new correlations.
        """
