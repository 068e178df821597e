"""Maximum likelihood as it is usually written: Cholesky, the gradient, and SciPy's L-BFGS-B.

It stops wherever SciPy's tolerances say, and so shows what our own conventions change.
"""

from collections.abc import Collection

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize

from fitlimits.gp.kernels import as_kernel
from fitlimits.gp.process import GaussianProcess

SD_FACTOR = 1e5  # how far from its start each sd may move


def plain_fit(
    x: np.ndarray,
    y: np.ndarray,
    start: GaussianProcess,
    lengthscale_bounds: tuple[float, float],
    known: Collection[str] = (),
) -> np.ndarray:
    """Return the lengthscales at which the log marginal likelihood stops rising.

    Args:
        x: The inputs, points × dimensions.
        y: The values, of mean zero.
        start: The kernel and the first guess, with one lengthscale or one for each dimension.
        lengthscale_bounds: The range of each lengthscale.
        known: Which of "signal_sd" and "noise_sd" stay at their start.
    """
    kernel, identity = as_kernel(start.kernel), np.eye(len(y))
    squares = (x.T[:, :, None] - x.T[:, None]) ** 2
    squares = squares if np.ndim(start.lengthscale) else squares.sum(0, keepdims=True)

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        terms, (signal, noise) = squares * np.exp(-2 * logs[:-2, None, None]), np.exp(2 * logs[-2:])
        covariance = signal * kernel.correlation(r2 := terms.sum(0))
        factor, failed = lapack.dpotrf(covariance + noise * identity, lower=True)
        if failed:
            return 1e10, np.zeros_like(logs)
        inverse = lapack.dpotrs(factor, identity, lower=True)[0]
        alpha = inverse @ y
        residual = inverse - np.outer(alpha, alpha)
        by_scale = signal / 2 * (terms * (residual * kernel.slope(r2))).sum((1, 2))
        gradient = [*by_scale, np.vdot(residual, covariance), noise * residual.trace()]
        return y @ alpha / 2 + np.log(factor.diagonal()).sum(), np.array(gradient)

    bounds, sds = [lengthscale_bounds] * len(squares), [start.signal_sd, start.noise_sd]
    for name, sd in zip(("signal_sd", "noise_sd"), sds, strict=True):
        bounds.append((sd, sd) if name in known else (sd / SD_FACTOR, sd * SD_FACTOR))
    logs = np.log([*np.ravel(start.lengthscale), *sds])
    return np.exp(minimize(loss, logs, jac=True, method="L-BFGS-B", bounds=np.log(bounds)).x[:-2])
