"""Local fits at any inputs by LAPACK's Cholesky, which suits few or large datasets and a free mean.

The stored stimuli are rounded from where these fits stop, so their arithmetic must not change.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dpotrf, dpotri, dpotrs

from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.local_fit import LocalFits, fit_locally
from fitlimits.gp.process import profiled_log_likelihood

CELLS_IN_CACHE = 100_000


@dataclass(frozen=True)
class Datasets:
    """`y` (datasets × points) and its inputs' squared differences, for fitting.

    `squares` is datasets × lengthscales × points × points, with one entry on the first axis if all
    datasets share their inputs. The signal variance is profiled out, and so is a `free_mean`.
    """

    squares: np.ndarray
    y: np.ndarray
    kernel: str = "rbf"
    free_mean: bool = False

    def fit(self, start: np.ndarray, lengthscale_bounds: ArrayLike) -> LocalFits:
        """Ascend from each dataset's column of `start`: log lengthscales, then the log ratio."""
        inverse = np.eye(len(start))[:, :, None] * np.ones(len(self.y)) / np.sqrt(self.y.shape[1])
        return fit_locally(self.objective, start, inverse, self.white_noise(), lengthscale_bounds)

    def white_noise(self) -> np.ndarray:
        """Return each dataset's log likelihood with no signal at all."""
        variance = self.y.var(1) if self.free_mean else (self.y**2).mean(1)
        return profiled_log_likelihood(self.y.shape[1], variance, 0.0)

    def objective(
        self, datasets: np.ndarray, position: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the log likelihood and its gradient, for the numbered datasets."""
        value, gradient = np.empty(len(datasets)), np.empty(position.shape)
        step = max(1, CELLS_IN_CACHE // self.y.shape[1] ** 2)
        for first in range(0, len(datasets), step):
            block = slice(first, first + step)
            value[block], gradient[:, block] = self._evaluate(datasets[block], position[:, block])
        return value, gradient

    def _evaluate(self, datasets: np.ndarray, position: np.ndarray) -> tuple[np.ndarray, ...]:
        y, kernel = self.y[datasets], KERNELS[self.kernel]
        count, n = y.shape
        squares = self.squares[datasets] if len(self.squares) > 1 else self.squares
        squares = squares.reshape(*squares.shape[:2], n * n)
        precision, noise = np.exp(-2 * position[:-1].T), np.exp(2 * position[-1])
        r2 = (precision[:, None] @ squares).reshape(count, n, n)
        matrices = kernel.correlation(r2)
        slope = matrices.copy() if kernel.slope is kernel.correlation else kernel.slope(r2)
        matrices[:, range(n), range(n)] += noise[:, None]

        sides = np.stack([y, np.ones_like(y)], axis=-1)
        solved, diagonal = np.empty_like(sides), np.empty_like(y)
        for i, matrix in enumerate(matrices):  # each becomes one triangle of its inverse
            factor = dpotrf(matrix.T, overwrite_a=True)[0]
            diagonal[i], solved[i] = factor.diagonal(), dpotrs(factor, sides[i])[0]
            matrix[:] = dpotri(factor, overwrite_c=True)[0].T

        mean = solved[..., 0].sum(1) / solved[..., 1].sum(1) if self.free_mean else np.zeros(count)
        alpha = solved[..., 0] - mean[:, None] * solved[..., 1]
        variance = ((y - mean[:, None]) * alpha).mean(1)
        value = profiled_log_likelihood(n, variance, 2 * np.log(diagonal).sum(1))
        # The derivative is ½·Σ (ααᵀ / variance − C⁻¹) ∘ dC, and `squares` has a zero diagonal.
        alpha /= np.sqrt(variance)[:, None]
        by_ratio = noise * ((alpha**2).sum(1) - np.trace(matrices, axis1=1, axis2=2))
        slope *= alpha[:, :, None] * alpha[:, None] / 2 - matrices
        by_scale = precision * (squares @ slope.reshape(count, -1, 1))[..., 0]
        return value, np.vstack([by_scale.T, by_ratio])


def squared_differences(x: np.ndarray) -> np.ndarray:
    """Turn inputs (… × points × dimensions) into … × dimensions × points × points."""
    columns = np.ascontiguousarray(x.swapaxes(-1, -2))
    return (columns[..., :, None] - columns[..., None, :]) ** 2
