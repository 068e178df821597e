"""Maximise many small independent problems at once, within bounds, by BFGS.

SciPy's optimisers spend longer on one iteration than a compiled solver spends on a whole fit. So
this is projected BFGS with Armijo's backtracking line search, written over arrays whose last axis
is the problem.
"""

from collections.abc import Callable

import numpy as np

# Takes the numbers of some problems, of shape (count,), and their positions, parameters × count.
# Returns their values, (count,), and their gradients, parameters × count.
Objective = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]

MAX_STEP = 1.0  # in any parameter, so that a step does not leap over the nearest maximum
DIFFERENCE = 1e-3  # the step of a numerical Hessian
MAX_ROUNDS = 400  # evaluations of the objective


def ascend(
    objective: Objective,
    start: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    inverse_curvature: np.ndarray,
    rounds: int = MAX_ROUNDS,
    tolerance: float = 1e-8,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Find a local maximum of each problem.

    Args:
        objective: Returns values and gradients; see `Objective`.
        start: The starting positions, parameters × problems.
        lower: The lower bound of each parameter, the same for all problems.
        upper: Likewise, the upper bound.
        inverse_curvature: A first guess at minus the inverse Hessian, parameters × parameters ×
            problems.
        rounds: An ascent that is still going after so many evaluations has not converged.
        tolerance: An ascent stops when its next step is predicted to gain less than this.

    Returns:
        The final positions, parameters × problems; their values; and whether each converged.
    """
    lower, upper = lower[:, None], upper[:, None]
    active: np.ndarray = np.arange(start.shape[1])
    position, inverse = start, inverse_curvature
    value, gradient = objective(active, position)
    fraction: np.ndarray = np.ones(len(active))
    best, best_value = start.copy(), value.copy()

    for _ in range(rounds):
        blocked = ((position <= lower) & (gradient < 0)) | ((position >= upper) & (gradient > 0))
        direction = _direction(inverse, gradient, blocked)
        going = np.flatnonzero(fraction * (gradient * direction).sum(0) > tolerance)
        active, position, value, gradient, inverse, fraction, direction, blocked = (
            array.take(going, axis=-1)
            for array in (active, position, value, gradient, inverse, fraction, direction, blocked)
        )
        if not len(active):
            break

        length = fraction * MAX_STEP / np.maximum(np.abs(direction).max(0), MAX_STEP)
        trial = np.clip(position + length * direction, lower, upper)
        trial_value, trial_gradient = objective(active, trial)
        step = trial - position
        better = trial_value > value + 1e-4 * np.abs((gradient * step).sum(0))

        change = np.where(blocked, 0.0, gradient - trial_gradient)
        inverse = np.where(better, _update(inverse, step, change), inverse)
        position = np.where(better, trial, position)
        gradient = np.where(better, trial_gradient, gradient)
        value = np.where(better, trial_value, value)
        fraction = np.where(better, 1.0, fraction * 0.3)
        best[:, active], best_value[active] = position, value

    converged = np.ones(start.shape[1], dtype=bool)
    converged[active] = False
    return best, best_value, converged


def inverse_hessian(
    objective: Objective, position: np.ndarray, lower: np.ndarray, upper: np.ndarray
) -> np.ndarray:
    """Return |H|⁻¹ at each problem's position, as a measured `inverse_curvature` for `ascend`.

    H is the Hessian, by forward differences of the gradient. Taking its eigenvalues' absolute
    values makes Newton's step lead uphill at a saddle point or on a convex slope too. A parameter
    at a bound is decoupled from the others.
    """
    size, count = position.shape
    problems, identity = np.arange(count), np.eye(size)
    gradient = objective(problems, position)[1]
    ahead = [objective(problems, position + DIFFERENCE * unit[:, None])[1] for unit in identity]
    hessian = (np.array(ahead) - gradient).T / DIFFERENCE
    free = ((position > lower[:, None]) & (position < upper[:, None])).T
    coupled = (free[:, :, None] & free[:, None]) | (identity > 0)
    values, vectors = np.linalg.eigh(np.where(coupled, hessian + hessian.mT, 0.0) / 2)
    return (vectors / np.maximum(np.abs(values), 1e-10)[:, None] @ vectors.mT).transpose(1, 2, 0)


def _direction(inverse: np.ndarray, gradient: np.ndarray, blocked: np.ndarray) -> np.ndarray:
    """Return the quasi-Newton step of the parameters that are not pressed against a bound."""
    return np.where(blocked, 0.0, (inverse * np.where(blocked, 0.0, gradient)).sum(1))


def _update(inverse: np.ndarray, step: np.ndarray, change: np.ndarray) -> np.ndarray:
    """Return the BFGS update of the inverse Hessian, for a `step` and the gradient's fall over it.

    Where the curvature condition fails, the matrix is doubled, which lengthens the next step.
    """
    curvature = (step * change).sum(0)
    concave = curvature > 1e-14
    rho = 1 / np.where(concave, curvature, 1.0)
    moved = (inverse * change).sum(1)
    along = np.where(concave, rho * (1 + rho * (change * moved).sum(0)), 0.0)
    half = step[:, None] * (along / 2 * step - concave * rho * moved)
    return np.where(concave, inverse + (half + half.swapaxes(0, 1)), 2 * inverse)
