"""The paper's recipe for the posterior of (a, b): a grid around its mode, in a and b themselves.

`beta.posterior` integrates the same posterior accurately, further into the tail of large a + b.
"""

import numpy as np
from scipy.special import softmax

from fitlimits.oracle.beta import RADIUS, BetaPosterior, log_likelihood
from fitlimits.oracle.counts import Counts

GRID_POINTS = 41  # along each principal axis; the paper gives no number
# With fewer stimuli that got both answers, the posterior density rises all the way to a + b = 0.
MIN_MIXED = 3

_PARTS = np.array([[1, 0], [0, 1], [1, 1]])  # takes (a, b) to a, b and a + b


def recipe_posterior(counts: Counts) -> BetaPosterior | None:
    """Return the posterior of (a, b) given the `counts`, on the paper's grid.

    The Hessian of −log p(a, b | counts) at the mode, with the prior 1/(ab), defines a Gaussian. The
    grid lies on its principal axes, and ends where its density is 10⁻⁴ of that at the mode. Points
    with a or b at or below 0 are dropped. The result is None if there is no mode.
    """
    mixed = (counts.positives > 0) & (counts.positives < counts.passes)
    if counts.stimuli[mixed].sum() < MIN_MIXED:
        return None
    mode, hessian = _mode(counts)
    precisions, axes = np.linalg.eigh(hessian)
    square = RADIUS * (2 * np.indices((GRID_POINTS,) * 2).reshape(2, -1) / (GRID_POINTS - 1) - 1)
    grid = mode[:, None] + (axes / np.sqrt(precisions)) @ square
    a, b = grid[:, (grid > 0).all(axis=0)]
    weights = softmax(log_likelihood(counts, a, b) - np.log(a * b))
    return BetaPosterior(counts, a, b, weights, gaussian_grid=True)


def _mode(counts: Counts) -> tuple[np.ndarray, np.ndarray]:
    """Return the (a, b) that minimises −log p(a, b | counts), and the 2 × 2 Hessian there.

    The density is a product of powers of a + j, b + j and a + b + j, for j = 0, 1, … Newton's
    method steps in log a and log b, which keeps both positive and does not move the minimum.
    """
    j = np.arange(counts.passes.max())
    answers = np.array([counts.positives, counts.passes - counts.positives, counts.passes])
    powers = np.array([[1], [1], [-1]]) * (counts.stimuli @ (answers[..., None] > j))
    powers[:2, 0] -= 1  # the prior
    mode = np.array([counts.positive_rate, 1 - counts.positive_rate])
    for _ in range(200):
        inverse = 1 / ((_PARTS @ mode)[:, None] + j)
        gradient = -(powers * inverse).sum(axis=1) @ _PARTS
        hessian = _PARTS.T * (powers * inverse**2).sum(axis=1) @ _PARTS
        slope = mode * gradient
        curvatures, axes = np.linalg.eigh(np.outer(mode, mode) * hessian + np.diag(slope))
        step = axes @ (slope @ axes / np.abs(curvatures))  # downhill even where it is not convex
        if slope @ step < 1e-14:  # the squared distance from the mode, in posterior sds
            return mode, hessian
        mode = mode * np.exp(-step / max(1, np.abs(step).max()))
    raise ArithmeticError("the search for the mode of a and b did not converge")
