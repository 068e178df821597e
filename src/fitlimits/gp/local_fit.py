"""The paper's estimator: a local ascent of the marginal likelihood, with a definite end.

Parameters are the log lengthscales and, last, the log of the ratio noise_sd / signal_sd. The
likelihood often levels off instead of peaking. Where an optimiser stops on such a plateau is an
accident, so those fits are moved to the bound that they were heading for.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from fitlimits.gp.ascent import Objective, ascend

LENGTHSCALE_BOUNDS = (1e-5, 1e5)
# Below this ratio, Levinson's recursion loses too many digits at long lengthscales.
RATIO_BOUNDS = (1e-4, 1e4)

STATUSES = ("ok", "runaway", "no_signal", "no_noise", "unidentified", "not_converged")

LEVEL = 1e-4  # log likelihoods this close count as one plateau
ROUNDING = 1e-7  # the most that moving to a bound may cost


@dataclass(frozen=True)
class LocalFits:
    """Where each ascent ended (parameters × problems), its value, and its index into STATUSES."""

    position: np.ndarray
    value: np.ndarray
    status: np.ndarray


def fit_locally(
    objective: Objective,
    start: np.ndarray,
    inverse_curvature: np.ndarray,
    white_noise: np.ndarray,
    lengthscale_bounds: ArrayLike,
) -> LocalFits:
    """Ascend from `start`. `white_noise` is each problem's log likelihood with no signal at all.

    `lengthscale_bounds` is one pair, or a pair for each lengthscale.
    """
    scales = len(start) - 1
    lower, upper = np.log([*np.broadcast_to(lengthscale_bounds, (scales, 2)), RATIO_BOUNDS]).T
    position, value, converged = ascend(objective, start, lower, upper, inverse_curvature)

    no_signal = np.abs(value - white_noise) < ROUNDING
    position[:-1, no_signal] = lower[:-1, None]

    def settle(parameter: int, bound: float, candidates: np.ndarray) -> None:
        problems = np.flatnonzero(candidates & ~no_signal)
        trial = position[:, problems]
        trial[parameter] = bound
        gain = objective(problems, trial)[0] - value[problems]
        level = (gain > -ROUNDING) & (gain < LEVEL)
        position[parameter, problems[level]] = bound
        value[problems[level]] += gain[level]

    # A fit that stayed near its start has found a peak, and needs no further evaluation.
    for parameter in range(scales):
        settle(parameter, upper[parameter], position[parameter] > start[parameter] + 1)
    settle(-1, lower[-1], position[-1] < start[-1] - 1)

    at_bound = (position[:-1] <= lower[:-1, None]) | (position[:-1] >= upper[:-1, None])
    conditions = {
        "not_converged": ~converged,
        "no_signal": no_signal,
        "runaway": at_bound.any(0),
        "no_noise": position[-1] <= lower[-1],
    }
    codes = [STATUSES.index(name) for name in conditions]
    return LocalFits(
        position, value, np.select(list(conditions.values()), codes, STATUSES.index("ok"))
    )
