"""The paper's recipe for the posterior of (a, b): a grid around its mode, in a and b themselves.

`beta.posterior` integrates the same posterior accurately, further into the tail of large a + b.
"""

import numpy as np
from scipy.special import softmax

from fitlimits.oracle.beta import BetaPosterior, beta_deviance
from fitlimits.oracle.counts import Counts

RADIUS = np.sqrt(-2 * np.log(1e-4))  # in standard deviations, where the paper's grid ends
GRID_POINTS = 15  # along each principal axis; the paper gives no number
# With fewer stimuli that got both answers, the posterior density rises all the way to a + b = 0.
MIN_MIXED = 3
BLOCK = 250  # experiments whose grids stay in cache together

_PARTS = np.array([[1, 0], [0, 1], [1, 1]])  # takes (a, b) to a, b and a + b


def recipe_posterior(counts: Counts) -> BetaPosterior | None:
    """Return the posterior of (a, b) on the paper's grid, or None if it has no mode."""
    has_mode, *grid = _grids(counts.passes, counts.positives, counts.stimuli[None])
    if not has_mode[0]:
        return None
    a, b, weights = (part[0] for part in grid)
    return BetaPosterior(counts, a, b, weights)


def recipe_estimates(passes: np.ndarray, positives: np.ndarray, stimuli: np.ndarray) -> np.ndarray:
    """Return the estimate of one trial's deviance in many experiments, with NaN for no mode.

    The arguments are as in `Counts`, but `stimuli` is experiments × outcomes.
    """
    estimates = np.full(len(stimuli), np.nan)
    for block in (slice(first, first + BLOCK) for first in range(0, len(stimuli), BLOCK)):
        has_mode, a, b, weights = _grids(passes, positives, stimuli[block])
        estimates[block][has_mode] = (weights * beta_deviance(a, b)).sum(axis=1)
    return estimates


def _grids(
    passes: np.ndarray, positives: np.ndarray, stimuli: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return which experiments have a mode, and for those a, b and the weight of each grid point.

    The Hessian of −log p(a, b | counts) at the mode, with the prior 1/(ab), defines a Gaussian. The
    grid lies on its principal axes, and ends where its density is 10⁻⁴ of that at the mode. Points
    with a or b at or below 0 get no weight. The last three results are experiments × points.
    """
    has_mode = stimuli @ ((positives > 0) & (positives < passes)) >= MIN_MIXED
    # The density is a product of powers of a + j, b + j and a + b + j, for j = 0, 1, …
    answers = np.array([positives, passes - positives, passes]).T
    powers = np.tensordot(stimuli[has_mode], answers[..., None] > np.arange(passes.max()), 1)
    powers[:, 2] *= -1
    powers[:, :2, 0] -= 1  # the prior
    totals = stimuli[has_mode] @ answers
    modes, hessians = _modes(powers, start=totals[:, :2] / totals[:, 2:])
    precisions, axes = np.linalg.eigh(hessians)
    square = RADIUS * (2 * np.indices((GRID_POINTS,) * 2).reshape(2, -1) / (GRID_POINTS - 1) - 1)
    grids = modes[..., None] + (axes / np.sqrt(precisions)[:, None]) @ square
    inside = (grids > 0).all(axis=1)
    parts = _PARTS @ np.where(inside[:, None], grids, 1.0)
    log_density = sum(powers[:, None, :, j] @ np.log(parts + j) for j in range(passes.max()))
    weights = softmax(np.where(inside, np.squeeze(log_density, 1), -np.inf), axis=1)
    return has_mode, parts[:, 0], parts[:, 1], weights


def _modes(powers: np.ndarray, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each experiment's (a, b) that minimises −log p(a, b | counts), and the Hessian there.

    `powers` is experiments × 3 × passes, and `start` experiments × 2. Newton's method steps in
    log a and log b, which keeps both positive and does not move the minimum.
    """
    modes, hessians, going = start.copy(), np.empty((len(start), 2, 2)), np.arange(len(start))
    for _ in range(200):
        mode = modes[going]
        inverse = 1 / ((mode @ _PARTS.T)[..., None] + np.arange(powers.shape[2]))
        slope = mode * (-(powers[going] * inverse).sum(axis=2) @ _PARTS)
        hessians[going] = _PARTS.T * (powers[going] * inverse**2).sum(axis=2)[:, None] @ _PARTS
        in_logs = mode[:, None] * mode[..., None] * hessians[going] + slope[:, None] * np.eye(2)
        curvatures, axes = np.linalg.eigh(in_logs)
        step = np.matvec(axes, np.vecmat(slope, axes) / np.abs(curvatures))  # always downhill
        far = np.vecdot(slope, step) >= 1e-14  # the squared distance from the mode, in sds
        going, step = going[far], step[far]
        if not len(going):
            return modes, hessians
        modes[going] *= np.exp(-step / np.maximum(1, np.abs(step).max(axis=1, keepdims=True)))
    raise ArithmeticError("the search for the mode of a and b did not converge")
