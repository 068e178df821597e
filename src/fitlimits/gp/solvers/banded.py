"""The series solver for a long series in one dimension, under a kernel with no Kalman filter.

K is a narrow band at short lengthscales and, if the kernel is smooth, of low rank at long ones.
Both forms are exact to rounding.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.linalg import cholesky, cholesky_banded, solve_triangular
from scipy.linalg.lapack import dtbtrs

from fitlimits.gp.solvers.dense import Dense
from fitlimits.gp.solvers.interface import Products

ROUNDING = 1e-14  # the most that is left out of any correlation

Solve = Callable[[float, float, np.ndarray], Products]  # of the floor, the weight and the series


class Banded(Dense):
    """Computes `products` from a banded or a low-rank K. The other methods use the whole matrix."""

    long = True
    _prepared: tuple[float, Solve] | None = None  # the latest lengthscale, and K's form there

    def products(
        self, lengthscales: np.ndarray, floor: np.ndarray, weight: np.ndarray, y: np.ndarray
    ) -> Products:
        parts = []
        for (lengthscale,), *noise in zip(lengthscales, floor, weight, strict=True):
            if self._prepared is None or self._prepared[0] != lengthscale:
                self._prepared = lengthscale, self._prepare(self.x[:, 0] / lengthscale)
            parts.append(self._prepared[1](*noise, y))  # type: ignore[call-arg]
        return Products(*map(np.array, zip(*parts, strict=True)))

    def _prepare(self, x: np.ndarray) -> Solve:
        """Return the cheaper of the two solvers, for sorted inputs in units of the lengthscale.

        A banded Cholesky factorisation costs n·bandwidth², and the low-rank form n·rank².
        """
        distances = np.geomspace(1, 1e6, 1000)
        far = distances[self.kernel.correlation(distances**2) > ROUNDING].max(initial=1) * 1.02
        width = (np.searchsorted(x, x + far) - np.arange(len(x))).max()
        rank = 12 + np.minimum(np.diff(x) / 0.35, 1).sum()  # as found for RBF
        if width > rank:
            return _LowRank(self._low_rank(x), self.errors, self.basis)
        ahead = np.lib.stride_tricks.sliding_window_view(np.pad(x, (0, width - 1), "edge"), width)
        return partial(self._banded, self.kernel.correlation((ahead - x[:, None]) ** 2))

    def _banded(self, band: np.ndarray, floor: float, weight: float, y: np.ndarray) -> Products:
        band = band.copy().T
        band[0] += floor + weight * self.errors
        factor = cholesky_banded(band, overwrite_ab=True, lower=True, check_finite=False)
        white = dtbtrs(factor, np.hstack([self.basis, y]), uplo="L")[0]
        return Products.of(2 * np.log(factor[0]).sum(), white, self.basis.shape[1])

    def _low_rank(self, x: np.ndarray) -> np.ndarray:
        """Return F, rank × points, with FᵀF = K to rounding, by pivoted Cholesky factorisation."""
        rows, left, rank = np.empty((len(x), len(x))), np.ones(len(x)), 0
        while left[pivot := left.argmax()] > ROUNDING:
            row = self.kernel.correlation((x - x[pivot]) ** 2) - rows[:rank, pivot] @ rows[:rank]
            rows[rank] = row / np.sqrt(left[pivot])
            left -= rows[rank] ** 2
            left[pivot], rank = 0, rank + 1
        return rows[:rank].copy()


class _LowRank:
    """Solves with C = FᵀF + size·N by Woodbury's identity, where N is the diagonal of the noise.

    size is floor + weight. The products with N⁻¹ are kept, and serve every size at that N.
    """

    def __init__(self, rows: np.ndarray, errors: np.ndarray, basis: np.ndarray) -> None:
        self._rows, self._errors, self._basis = rows, errors, basis
        self._share, self._y = -1.0, np.empty(0)

    def __call__(self, floor: float, weight: float, y: np.ndarray) -> Products:
        size, terms = floor + weight, self._basis.shape[1]
        share = weight / size
        if abs(share - self._share) > 1e-14 * share or y is not self._y:
            noise = floor / size + share * self._errors
            rows = self._rows / np.sqrt(noise)
            columns = np.hstack([self._basis, y]) / np.sqrt(noise)[:, None]
            self._share, self._y, self._inner, self._outer = share, y, rows @ rows.T, rows @ columns
            self._plain = Products.of(np.log(noise).sum(), columns, terms)
        rank, n = self._rows.shape
        factor = cholesky(self._inner + size * np.eye(rank), lower=True, check_finite=False)
        white = solve_triangular(factor, self._outer, lower=True, check_finite=False)
        plain, explained = (
            self._plain,
            Products.of(2 * np.log(factor.diagonal()).sum(), white, terms),
        )
        return Products(
            plain.log_determinant + explained.log_determinant + (n - rank) * np.log(size),
            (plain.basis - explained.basis) / size,
            (plain.squares - explained.squares) / size,
        )
