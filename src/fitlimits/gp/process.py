"""The textbook Gaussian process, by dense Cholesky. Every faster path is tested against it."""

from dataclasses import dataclass
from decimal import Decimal
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cholesky, solve_triangular

from fitlimits.errors import InputError
from fitlimits.gp.kernels import Kernel, as_kernel, squared_distances


@dataclass(frozen=True)
class GaussianProcess:
    """y(x) = mean + f(x) + noise, where cov(f(x), f(x′)) = signal_sd² · k(x, x′).

    The default kernel is k = exp(−½‖(x − x′) / lengthscale‖²). Inputs are flat arrays or
    points × dimensions, and `lengthscale` is one number or one for each dimension.
    """

    lengthscale: float | np.ndarray
    signal_sd: float
    noise_sd: float
    mean: float = 0.0
    kernel: str | Kernel = "rbf"

    def covariance(self, x1: ArrayLike, x2: ArrayLike) -> np.ndarray:
        """Return K, the covariance of f between two sets of inputs, without noise."""
        r2 = squared_distances(_numbers(x1, "x"), _numbers(x2, "x"), self.lengthscale)
        return self.signal_sd**2 * as_kernel(self.kernel).correlation(r2)

    def factor(self, x: ArrayLike) -> np.ndarray:
        """Return the lower-triangular L with LLᵀ = K + noise_sd²·I."""
        covariance = self.covariance(x, x)
        covariance[np.diag_indices_from(covariance)] += self.noise_sd**2
        return cholesky(covariance, lower=True)

    def sample(self, x: ArrayLike, rng: np.random.Generator, size: int | None = None) -> np.ndarray:
        """Draw y at x, noise included: one dataset, or `size` datasets × points."""
        factor = self.factor(x)
        shape = (len(factor),) if size is None else (size, len(factor))
        return self.mean + rng.standard_normal(shape) @ factor.T

    def log_likelihood(self, x: ArrayLike, y: ArrayLike) -> float:
        """Return log p(y) = −½‖L⁻¹(y − mean)‖² − Σ log diag L − (n/2)·log 2π."""
        factor = self.factor(x)
        z = solve_triangular(factor, _numbers(y, "y") - self.mean, lower=True)
        return float(-z @ z / 2 - np.log(np.diag(factor)).sum() - len(z) / 2 * np.log(2 * np.pi))

    def predict(
        self, x: ArrayLike, y: ArrayLike, x_new: ArrayLike
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the mean and covariance of the noise-free function at `x_new`, given y at x."""
        residuals, prior = _numbers(y, "y") - self.mean, self.covariance(x_new, x_new)
        shift, covariance = conditional(self.factor(x), residuals, self.covariance(x, x_new), prior)
        return self.mean + shift, covariance


def _numbers(values: ArrayLike, name: str) -> np.ndarray:
    """Refuse all but finite numbers. NumPy would turn a date into nanoseconds without a word."""
    array = np.asarray(values)
    real = array.dtype.kind == "O" and all(
        isinstance(value, Real | Decimal) and not isinstance(value, np.timedelta64)
        for value in array.flat
    )
    if not real and array.dtype.kind not in "biuf":
        raise InputError(
            f"{name} must be numbers, not dates, times or text. Convert it to the fit's own "
            "units, or use Results.predict, which takes x as the table had it."
        )
    if not np.isfinite(array := array.astype(float, copy=False)).all():
        raise InputError(f"{name} must be finite numbers, with none missing.")
    return array


def whiten(factor: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Return L⁻¹·columns, for one lower-triangular L or a stack of them."""
    if factor.ndim == 2:
        return solve_triangular(factor, columns, lower=True)
    if 4 * len(factor) < factor.shape[1]:  # a few large ones
        return np.array([whiten(*pair) for pair in zip(factor, columns, strict=True)])
    z = columns.copy()
    for i in range(z.shape[1]):
        z[:, i] = (z[:, i] - (factor[:, i, None, :i] @ z[:, :i])[:, 0]) / factor[:, i, i, None]
    return z


def conditional(
    factor: np.ndarray, residuals: np.ndarray, cross: np.ndarray, prior: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Condition a Gaussian on some seen points. A first axis may stack several problems.

    Args:
        factor: The Cholesky factor of the seen points' covariance C, seen × seen.
        residuals: Their values less their mean, r, of shape (seen,).
        cross: Their covariance with the new points, K₊, seen × new.
        prior: The new points' covariance, new × new.

    Returns:
        The change in the new points' mean, K₊ᵀC⁻¹r, and their covariance, prior − K₊ᵀC⁻¹K₊.
    """
    z = whiten(factor, np.concatenate([residuals[..., None], cross], axis=-1))
    products = z.swapaxes(-1, -2) @ z
    return products[..., 1:, 0], prior - products[..., 1:, 1:]


def profiled_log_likelihood(
    n: np.ndarray | int, signal_variance: np.ndarray, log_determinant: np.ndarray | float
) -> np.ndarray:
    """Return log p(y) at its best signal variance, which is yᵀC⁻¹y / n.

    C = k + (noise_sd / signal_sd)²·I, and `log_determinant` is log det C.
    """
    return -(n * (np.log(2 * np.pi * signal_variance) + 1) + log_determinant) / 2
