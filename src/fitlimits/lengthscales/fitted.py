"""A process as fitted to one series at one position: its residuals, draws and kriging."""

from dataclasses import dataclass

import numpy as np

from fitlimits.gp.process import GaussianProcess
from fitlimits.gp.solvers.interface import SeriesSolver


@dataclass(frozen=True)
class FittedProcess:
    """The model y ~ N(Bβ, σ²C), with every parameter given.

    Attributes:
        process: The lengthscales, σ and noise_sd. Its `mean` is β's first entry, the constant.
        solver: Holds the inputs x and the basis B.
        coefficients: β, (terms,).
        information: BᵀC⁻¹B, (terms, terms). The covariance of β is σ² times its inverse.
        errors: The points' known standard deviations, (points,), if there are any.
    """

    process: GaussianProcess
    solver: SeriesSolver
    coefficients: np.ndarray
    information: np.ndarray
    errors: np.ndarray | None

    @property
    def mean(self) -> np.ndarray:
        """Return Bβ, (points,)."""
        return self.solver.basis @ self.coefficients

    def whiten(self, columns: np.ndarray) -> np.ndarray:
        """Return the standardised one-step prediction errors of `columns` (points, columns)."""
        return self.solver.whiten(*self._setting(), columns) / self.process.signal_sd

    def sample(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """Draw new y at the same x, as (count, points)."""
        normals = rng.standard_normal((count, len(self.solver.x)))
        return (
            self.mean + self.process.signal_sd * self.solver.colour(*self._setting(), normals.T).T
        )

    def predict(
        self, y: np.ndarray, x_new: np.ndarray, basis_new: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the mean and variance of the noise-free function, each as (new points,).

        This is universal kriging, whose variance includes that of β (Rasmussen and Williams 2006,
        section 2.7). `x_new` is (new points, columns), and `basis_new` is B there.
        """
        columns = np.column_stack([y - self.mean, self.solver.basis])
        smoothed, variance = self.solver.smooth(*self._setting(), columns, x_new)
        unexplained = (basis_new - smoothed[:, 1:]).T
        variance += (unexplained * np.linalg.solve(self.information, unexplained)).sum(0)
        return basis_new @ self.coefficients + smoothed[:, 0], self.process.signal_sd**2 * variance

    def _setting(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the lengthscales, and each point's noise variance over the signal variance."""
        known = np.zeros(len(self.solver.x)) if self.errors is None else self.errors
        noise = (self.process.noise_sd**2 + known**2) / self.process.signal_sd**2
        return np.atleast_1d(self.process.lengthscale), noise
