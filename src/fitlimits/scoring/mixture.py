"""The nonparametric maximum likelihood estimate of a mixing distribution, on a grid of μ."""

import numpy as np
from scipy.optimize import nnls

# Even in arcsin √μ, where binomial noise is uniform. It holds 0, ½ and 1.
MU = (1 - np.cos(np.linspace(0, np.pi, 401))) / 2


def fit_mixture(likelihoods: np.ndarray, frequencies: np.ndarray, mixing: np.ndarray) -> np.ndarray:
    """Return the mixing weights w that maximise Σ frequencies·log(likelihoods @ w).

    This is a constrained Newton method: each step solves a non-negative least squares problem.

    Args:
        likelihoods: The probability of each outcome at each grid point: shape (outcomes, points).
        frequencies: How often each outcome occurred, with shape (outcomes,).
        mixing: The weights to start from, with shape (points,). They add up to 1.
    """
    share = frequencies / frequencies.sum()
    target = np.append(np.zeros(len(likelihoods)), 1.0)
    for _ in range(500):
        relative = likelihoods / (likelihoods @ mixing)[:, None]
        gradient = share @ relative
        if gradient.max() < 1 + 1e-14:  # no further support point would raise the likelihood
            return mixing
        # The step chooses among the present support and the local maxima of the gradient.
        padded = np.concatenate([[-np.inf], gradient, [-np.inf]])
        support = (mixing > 0) | ((gradient >= padded[:-2]) & (gradient >= padded[2:]))
        system = np.ones((len(likelihoods) + 1, support.sum()))
        system[:-1] = np.sqrt(share)[:, None] * (relative[:, support] - 2)
        proposal = nnls(system, target, maxiter=100 * len(mixing))[0]
        step = -mixing
        step[support] += proposal / proposal.sum()
        change = relative @ step
        # No outcome may lose nine tenths of its probability at once: the quadratic model underrates
        # that cost, and would need many steps to undo it.
        length = 0.9 / max(-change.min(), 0.9)
        while (rise := share @ np.log1p(length * change)) < 0.1 * length * (share @ change):
            length /= 2
            if length < 1e-6:
                return mixing
        mixing = mixing + length * step
        if rise < 1e-15:
            return mixing
    raise ArithmeticError("the nonparametric fit of p(μ) did not converge")
