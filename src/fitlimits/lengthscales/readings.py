"""A series to be fitted, and the means that it can bear."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitlimits.lengthscales.means import Mean, residuals
from fitlimits.lengthscales.priors import Ranges

# Of a basis with columns of unit length. Below it, the coefficients would lie far outside their
# prior, and BᵀC⁻¹B may lose all its digits.
LEAST_SINGULAR_VALUE = 0.01
# In a short series almost any draw of a process follows some curve or step. So a further term's log
# prior is lowered by the square of this over the number of points.
FEW_FOR_TERM = 30


@dataclass(frozen=True)
class Readings:
    """Sorted inputs `x` (points, columns), values `y` (points,), and any known `errors` (points,).

    For a likelihood alone, `y` may be (series, points). `held` is an excess noise at which a grid
    holds the points' relative weights. Each excess then only scales the covariance, and needs no
    factorisation of its own. With equal errors that is exact.
    """

    x: np.ndarray
    y: np.ndarray
    errors: np.ndarray | None = None
    held: float | None = None

    @cached_property
    def ranges(self) -> Ranges:
        return Ranges.of(self.x)

    def basis(self, mean: Mean, x: np.ndarray | None = None) -> np.ndarray:
        """Return the mean's basis at the series' own inputs, or at other `x`."""
        return mean.basis(self.x if x is None else x, self.x.mean(0))

    def can_fit(self, mean: Mean, tolerance: float = LEAST_SINGULAR_VALUE) -> bool:
        """Return whether the inputs tell the mean's terms apart, and they leave some of y."""
        basis = self.basis(mean)
        unit = basis / np.linalg.norm(basis, axis=0).clip(1e-300)
        distinct = np.linalg.matrix_rank(unit, tol=tolerance) == basis.shape[1]
        spare = len(basis) - basis.shape[1]
        return bool(distinct and spare > 1 and residuals(basis, self.y).std() > 1e-7)

    def has_room(self, terms: int) -> bool:
        """Return whether a mean of so many terms may be searched for. More fit anything.

        Two points must be left over for each term that an x column has.
        """
        return terms + 2 * terms / self.x.shape[1] < len(self.y)

    def log_prior(self, mean: Mean) -> float:
        """Return the log prior density of the mean's parameters, less the constant that all share.

        The likelihood is integrated over β under a flat prior. Its height, which decides between
        means, is that of a unit-information prior at its centre: each term may be about as large
        as the variation in y that the terms before it leave.
        """
        squares = np.square(np.linalg.qr(np.column_stack([self.basis(mean), self.y]), "r"))[1:, 1:]
        left = squares[::-1, -1].cumsum()[::-1]
        total = np.log(squares.diagonal() / (2 * np.pi * left))[:-1].sum() / 2
        total += mean.cycle.log_prior if mean.cycle else 0
        return total + (mean.term.log_prior - (FEW_FOR_TERM / len(self.y)) ** 2 if mean.term else 0)
