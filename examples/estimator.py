"""Estimators of one's own, for `gp.estimator`. docs/config.md shows how to name them."""

import numpy as np
from scipy.optimize import minimize


def lbfgs(x, y, truth):
    """Maximise the RBF kernel's marginal likelihood with SciPy's L-BFGS-B, from the true values.

    x is points × dimensions and y has a value for each point. Returns the length-scale, or
    NaN if white noise fits as well, since the length-scale is then wherever the search stopped.
    """
    squares, identity = ((x[:, None] - x) ** 2).sum(axis=2), np.eye(len(y))

    def loss(logs):
        """Return −2 × log likelihood, less a constant, and its gradient."""
        scale, signal, noise = np.exp(2 * logs)
        kernel = signal * np.exp(-squares / scale / 2)
        values, vectors = np.linalg.eigh(kernel)
        values = values.clip(0) + noise
        inverse = vectors / values @ vectors.T
        alpha = inverse @ y
        residual = inverse - np.outer(alpha, alpha)
        derivatives = kernel * squares / scale, 2 * kernel, 2 * noise * identity
        return y @ alpha + np.log(values).sum(), [np.vdot(residual, d) for d in derivatives]

    start = np.log([truth["lengthscale"], truth["signal_sd"], truth["noise_sd"]])
    bounds = [np.log([1e-5, 1e5])] * 3
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds)
    white_noise = len(y) * (1 + np.log(np.mean(y**2)))
    return np.exp(best.x[0]) if best.fun < white_noise - 1e-4 else np.nan
