"""The paper's estimator: a local maximum of the marginal likelihood, and its status.

Parameters are the log lengthscales and, last, the log of the ratio noise_sd / signal_sd. The
likelihood often levels off instead of peaking, and where an optimiser stops on such a plateau is an
accident. So a fit whose log likelihood equals that at a bound is moved to the bound, and one that
nearly equals it is restarted from the measured Hessian. docs/methods/sweep.md lists the statuses.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from fitlimits.gp.ascent import Objective, ascend, inverse_hessian

LENGTHSCALE_BOUNDS = (1e-5, 1e5)
# Below this ratio, Levinson's recursion loses too many digits at long lengthscales.
RATIO_BOUNDS = (1e-4, 1e4)

STATUSES = ("ok", "runaway", "no_signal", "no_noise", "unidentified", "not_converged")

LEVEL = 1e-4  # log likelihoods this close count as one plateau
ROUNDING = 1e-7  # the most that moving to a bound may cost
NEAR_LEVEL = 0.05  # an ascent that ends this close to the value at a bound may have stalled
MAX_RESTARTS = 12


@dataclass(frozen=True)
class LocalFits:
    """The result of `fit_locally`.

    Attributes:
        position: The fitted log parameters, parameters × problems.
        value: Each problem's log likelihood there.
        status: Each problem's index into STATUSES.
    """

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
    is_steep: Callable[[np.ndarray], np.ndarray] | None = None,
) -> LocalFits:
    """Maximise each problem's log likelihood from its column of `start`, and classify the end.

    Args:
        objective: Returns log likelihoods and their gradients; see `ascent.Objective`.
        start: Parameters × problems.
        inverse_curvature: The first guess at minus the inverse Hessian, as `ascend` takes it.
        white_noise: Each problem's log likelihood with no signal at all.
        lengthscale_bounds: One pair, or a pair for each lengthscale.
        known_ratio: Keep the ratio at its start, which must be the same for all problems.
        doubtful: Marks the problems that may start on a plateau. They are compared with every
            bound wherever they end, and restarted if they may have stalled.
        is_steep: Takes the ends of the ascents, and marks those that are on no plateau. These need
            not be compared with every bound, unless they are within a factor of e of one.
    """
    scales = len(start) - 1
    lower, upper = np.log([*np.broadcast_to(lengthscale_bounds, (scales, 2)), RATIO_BOUNDS]).T
    if known_ratio:
        lower[-1] = upper[-1] = start[-1, 0]
    doubtful = np.zeros(start.shape[1], dtype=bool) if doubtful is None else doubtful
    ascents = _Ascents(objective, start, inverse_curvature, white_noise, lower, upper)
    peaked = np.zeros_like(doubtful)
    if is_steep and doubtful.any():
        margin = np.minimum(ascents.position.T - lower, upper - ascents.position.T)
        peaked = is_steep(ascents.position) & (margin[:, lower < upper] > 1).all(1)
    stalled = ascents.snap_to_bounds(np.ones_like(doubtful), doubtful & ~peaked) & doubtful
    if stalled.any():
        ascents.snap_to_bounds(ascents.restart(stalled), doubtful)
        ascents.mark_no_signal(stalled & (np.abs(ascents.value - white_noise) < LEVEL))

    lengthscales = ascents.position[:-1]
    conditions = {
        "not_converged": ~ascents.converged,
        "no_signal": ascents.no_signal,
        "runaway": ((lengthscales <= lower[:-1, None]) | (lengthscales >= upper[:-1, None])).any(0),
        "no_noise": ascents.position[-1] <= np.log(RATIO_BOUNDS[0]),
    }
    codes = [STATUSES.index(name) for name in conditions]
    status = np.select(list(conditions.values()), codes, STATUSES.index("ok"))
    return LocalFits(ascents.position, ascents.value, status)


class _Ascents:
    """The current position, value and convergence of every problem's ascent.

    The methods take and return boolean masks over the problems.
    """

    def __init__(
        self,
        objective: Objective,
        start: np.ndarray,
        inverse_curvature: np.ndarray,
        white_noise: np.ndarray,
        lower: np.ndarray,
        upper: np.ndarray,
    ) -> None:
        self._objective, self._start, self._white_noise = objective, start, white_noise
        self._lower, self._upper = lower, upper
        self.position, self.value, self.converged = ascend(
            objective, start, lower, upper, inverse_curvature
        )
        self.no_signal = np.zeros_like(self.converged)

    def snap_to_bounds(self, chosen: np.ndarray, doubtful: np.ndarray) -> np.ndarray:
        """Move each `chosen` fit to any bound that has the same log likelihood.

        Returns the fits that may have stalled: within NEAR_LEVEL of a bound or of white noise.
        """
        position, start, lower, upper = self.position, self._start, self._lower, self._upper
        scales, doubtful = range(len(start) - 1), chosen & doubtful
        self.mark_no_signal(chosen & (np.abs(self.value - self._white_noise) < ROUNDING))
        near = np.abs(self.value - self._white_noise) < NEAR_LEVEL
        # Unless it is doubtful, a fit that stayed near its start has found a peak.
        for k in scales:
            near |= self._try_bound(k, upper[k], doubtful | chosen & (position[k] > start[k] + 1))
        if lower[-1] < upper[-1]:
            fallen = chosen & (position[-1] < start[-1] - 1)
            near |= self._try_bound(-1, lower[-1], doubtful | fallen)
        if doubtful.any():
            for k in scales:
                near |= self._try_bound(k, lower[k], doubtful)
            shortest = (position[:-1] <= lower[:-1, None]).any(0)
            silent = shortest & (np.abs(self.value - self._white_noise) < LEVEL)
            self.mark_no_signal(doubtful & (silent | (position[-1] >= np.log(RATIO_BOUNDS[1]))))
        return near & ~self.no_signal

    def restart(self, chosen: np.ndarray) -> np.ndarray:
        """Ascend again from a measured Hessian until nothing moves; return the fits that moved.

        On a plateau the gradient and the curvature are both tiny. BFGS starts from a guess at
        the curvature, so it then expects no gain and stops, though the maximum may be far off.
        """
        problems, moved = np.flatnonzero(chosen), np.zeros_like(chosen)

        def objective(some: np.ndarray, position: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return self._objective(problems[some], position)

        for _ in range(MAX_RESTARTS):
            before, bounds = self.position[:, problems], (self._lower, self._upper)
            inverse = inverse_hessian(objective, before, *bounds)
            after, value, converged = ascend(objective, before, *bounds, inverse)
            far = np.abs(after - before).max(0) > 0.01
            problems = problems[far]
            self.position[:, problems], self.value[problems] = after[:, far], value[far]
            self.converged[problems], moved[problems] = converged[far], True
            if not len(problems):
                break
        self.converged[problems] = False
        return moved

    def mark_no_signal(self, chosen: np.ndarray) -> None:
        """Mark the chosen fits as white noise, which the shortest lengthscales describe."""
        self.no_signal |= chosen
        self.position[:-1, chosen] = self._lower[:-1, None]

    def _try_bound(self, parameter: int, bound: float, chosen: np.ndarray) -> np.ndarray:
        """Move one parameter to the bound where that is level; return where it is nearly level."""
        problems, near = np.flatnonzero(chosen & ~self.no_signal), np.zeros_like(chosen)
        trial = self.position[:, problems]
        trial[parameter] = bound
        gain = self._objective(problems, trial)[0] - self.value[problems]
        level = (gain > -ROUNDING) & (gain < LEVEL)
        self.position[parameter, problems[level]] = bound
        self.value[problems[level]] += gain[level]
        near[problems] = ~level & (np.abs(gain) < NEAR_LEVEL)
        return near
