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
    known_ratio: bool = False,
    doubtful: np.ndarray | None = None,
) -> LocalFits:
    """Ascend from `start`. `white_noise` is each problem's log likelihood with no signal at all.

    `lengthscale_bounds` is one pair, or a pair for each lengthscale. With `known_ratio`, the ratio
    stays at its start, which must be the same for all problems. `doubtful` marks problems to try at
    each bound, wherever their ascent ends.
    """
    scales = len(start) - 1
    lower, upper = np.log([*np.broadcast_to(lengthscale_bounds, (scales, 2)), RATIO_BOUNDS]).T
    if known_ratio:
        lower[-1] = upper[-1] = start[-1, 0]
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

    # Unless it is doubtful, a fit that stayed near its start has found a peak.
    always = np.zeros(len(value), dtype=bool) if doubtful is None else doubtful
    for parameter in range(scales):
        settle(parameter, upper[parameter], always | (position[parameter] > start[parameter] + 1))
    if not known_ratio:
        settle(-1, lower[-1], always | (position[-1] < start[-1] - 1))
    if always.any():
        for parameter in range(scales):
            settle(parameter, lower[parameter], always)
        shortest = (position[:-1] <= lower[:-1, None]).any(0)
        no_signal |= always & shortest & (np.abs(value - white_noise) < LEVEL)
        no_signal |= always & (position[-1] >= np.log(RATIO_BOUNDS[1]))
        position[:-1, no_signal] = lower[:-1, None]

    at_bound = (position[:-1] <= lower[:-1, None]) | (position[:-1] >= upper[:-1, None])
    conditions = {
        "not_converged": ~converged,
        "no_signal": no_signal,
        "runaway": at_bound.any(0),
        "no_noise": position[-1] <= np.log(RATIO_BOUNDS[0]),
    }
    codes = [STATUSES.index(name) for name in conditions]
    return LocalFits(
        position, value, np.select(list(conditions.values()), codes, STATUSES.index("ok"))
    )
