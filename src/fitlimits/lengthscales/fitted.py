"""A process as fitted to one series, with its trend and known errors: residuals and forecasts."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky

from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.process import GaussianProcess, conditional, whiten

BLOCK = 500  # points whose covariances are worked out at once


@dataclass(frozen=True)
class FittedProcess:
    """`process` plus a plane with these `slopes`, which is zero at the mean of `x`.

    `x` is points × columns, and sorted. `errors` are the known standard deviations there, if any.
    """

    process: GaussianProcess
    x: np.ndarray
    slopes: np.ndarray
    errors: np.ndarray | None = None

    def mean(self, x: np.ndarray) -> np.ndarray:
        """Return the mean before any y is seen."""
        return self.process.mean + (x - self.x.mean(0)) @ self.slopes

    def whiten(self, columns: np.ndarray) -> np.ndarray:
        """Return each point's error of prediction from those before it, in standard deviations."""
        if not self._filtered:
            return whiten(self._factor(), columns)
        from fitlimits.gp.solvers import series

        return series.whiten(*self._unit_model(), columns)[0] / self.process.signal_sd

    def sample(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """Draw new y at the same x, as series × points."""
        normals = rng.standard_normal((count, len(self.x)))
        if not self._filtered:
            return self.mean(self.x) + normals @ self._factor().T
        from fitlimits.gp.solvers import series

        draws = series.colour(*self._unit_model(), normals.T).T
        return self.mean(self.x) + self.process.signal_sd * draws

    def predict(self, y: np.ndarray, x_new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the mean and standard deviation of the noise-free function at `x_new`."""
        residuals, process = y - self.mean(self.x), self.process
        if self._filtered:
            from fitlimits.gp.solvers import series

            shift, variance = series.smooth(*self._unit_model(), residuals[:, None], x_new[:, 0])
            return self.mean(x_new) + shift[:, 0], process.signal_sd * np.sqrt(variance)
        factor, shifts, variances = self._factor(), [], []
        for new in _blocks(x_new):
            cross, prior = process.covariance(self.x, new), process.covariance(new, new)
            shift, covariance = conditional(factor, residuals, cross, prior)
            shifts.append(shift)
            variances.append(covariance.diagonal().clip(0))
        return self.mean(x_new) + np.concatenate(shifts), np.sqrt(np.concatenate(variances))

    @property
    def _filtered(self) -> bool:
        has_filter = self.x.shape[1] == 1 and KERNELS[self.process.kernel].states is not None
        return has_filter and len(self.x) > BLOCK

    @property
    def _noise(self) -> np.ndarray:
        known = np.zeros(len(self.x)) if self.errors is None else self.errors
        return self.process.noise_sd**2 + known**2

    def _unit_model(self) -> tuple[str, np.ndarray, float, np.ndarray]:
        lengthscale = np.asarray(self.process.lengthscale).item()
        noise = self._noise / self.process.signal_sd**2
        return self.process.kernel, self.x[:, 0], lengthscale, noise

    def _factor(self) -> np.ndarray:
        matrix = np.vstack([self.process.covariance(rows, self.x) for rows in _blocks(self.x)])
        matrix[np.diag_indices_from(matrix)] += self._noise
        return cholesky(matrix.T, lower=True, overwrite_a=True)


def _blocks(x: np.ndarray) -> list[np.ndarray]:
    return np.split(x, range(BLOCK, len(x), BLOCK))
