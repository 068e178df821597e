"""A process as fitted to one series, with its trend and known errors: residuals and forecasts."""

from dataclasses import dataclass

import numpy as np

from fitlimits.gp.process import GaussianProcess
from fitlimits.gp.solvers.interface import SeriesSolver


@dataclass(frozen=True)
class FittedProcess:
    """`process` plus a plane with these `slopes`, which is zero at the mean of `x`.

    `solver` holds the inputs x. `errors` are the known standard deviations there, if any.
    """

    process: GaussianProcess
    solver: SeriesSolver
    slopes: np.ndarray
    errors: np.ndarray | None = None

    @property
    def x(self) -> np.ndarray:
        """Return the inputs: points × columns, and sorted."""
        return self.solver.x

    def mean(self, x: np.ndarray) -> np.ndarray:
        """Return the mean before any y is seen."""
        return self.process.mean + (x - self.x.mean(0)) @ self.slopes

    def whiten(self, columns: np.ndarray) -> np.ndarray:
        """Return each point's error of prediction from those before it, in standard deviations."""
        return self.solver.whiten(*self._setting(), columns) / self.process.signal_sd

    def sample(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """Draw new y at the same x, as series × points."""
        draws = self.solver.colour(*self._setting(), rng.standard_normal((count, len(self.x))).T)
        return self.mean(self.x) + self.process.signal_sd * draws.T

    def predict(self, y: np.ndarray, x_new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the mean and standard deviation of the noise-free function at `x_new`."""
        residuals = (y - self.mean(self.x))[:, None]
        shift, variance = self.solver.smooth(*self._setting(), residuals, x_new)
        return self.mean(x_new) + shift[:, 0], self.process.signal_sd * np.sqrt(variance)

    def _setting(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the lengthscales, and each point's noise variance over the signal variance."""
        known = np.zeros(len(self.x)) if self.errors is None else self.errors
        noise = (self.process.noise_sd**2 + known**2) / self.process.signal_sd**2
        return np.atleast_1d(self.process.lengthscale), noise
