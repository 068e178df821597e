"""The Kalman filter of a Matérn process or a damped cycle, for compiled code.

A Matérn process with p states is white noise passed through p equal first-order filters in a row,
so a Kalman filter predicts each point from those before it. With s = √(2p − 1)·gap / lengthscale
and hₖ(s) = e⁻ˢ·sᵏ / k!, a gap multiplies the states by A[i, j] = hᵢ₋ⱼ(s) and adds the covariance
Q[i, j] ∝ ∫₀ˢ hᵢ·hⱼ. The process is the last state.

A damped cycle has two states, velocity and position, which follow the drift F = [[−2ζ, −1], [1, 0]]
and have the stationary covariance I. With s = gap / lengthscale, A = exp(s·F) and Q = I − AAᵀ.
"""

from math import comb, factorial, sqrt

import numpy as np

from fitlimits.gp.kernels import Kernel
from fitlimits.jit.duals import Dual, DualVariables, constants
from fitlimits.jit.lanes import Lanes, LogSum, Variable, fma, polynomial, where


class Filter:
    """A Kalman filter for several columns of values, which share the state covariance.

    In each iteration of a `loop`, call `predict` and then `update`. Every number is a `Dual` in
    the log lengthscale and log noise ratio. The compiler drops derivatives that no result needs.

    Args:
        kernel: One that has `states`.
        columns: The number of series that are filtered together.
        lengthscale: One for each lane.
    """

    def __init__(self, kernel: Kernel, columns: int, lengthscale: Lanes) -> None:
        states, self._damping = kernel.states or 0, kernel.damping
        self._rate = (1 if self._damping else sqrt(2 * states - 1)) / lengthscale
        moments = [[comb(i + j, i) / 2 ** (i + j) for j in range(states)] for i in range(states)]
        self._stationary = np.eye(2) if self._damping else np.array(moments) / moments[-1][-1]
        self._covariance = DualVariables(constants(self._stationary))
        self._means = DualVariables(np.full((states, columns), Dual(0.0)))
        self._products = DualVariables(np.full((columns, columns), Dual(0.0)))
        self._log_sum, self._log_derivatives = LogSum(), (Variable(), Variable())

    def predict(self, gap: Lanes) -> np.ndarray:
        """Set `means` (states × columns) and `covariance` after `gap`; return the transition."""
        transition, added = self.transition(gap)
        self.means = transition @ self._means.get()
        before = symmetric(self._covariance.get())
        self.covariance = symmetric(transition @ before @ transition.T + added)
        return transition

    def update(self, values: list[Lanes], noise: Dual, included: Lanes | None = None) -> None:
        """Take the update step, given one observed value for each column.

        `noise` is the variance of the observation. Lanes that are not `included` skip the point.
        """
        cross_covariance = self.covariance[-1]
        variance = cross_covariance[-1] + noise
        precision, term = variance.reciprocal(), variance.value
        if included is not None:
            precision = Dual(*(where(included, part, 0.0) for part in precision.parts()))
            term = where(included, term, 1.0)
        errors = np.array([Dual(value) for value in values]) - self.means[-1]
        self._means.set(self.means + np.outer(cross_covariance * precision, errors))
        self._covariance.set(
            self.covariance - np.outer(cross_covariance * precision, cross_covariance)
        )
        self._products.set(self._products.get() + np.outer(errors * precision, errors))
        self._log_sum.add(term)
        for total, derivative in zip(self._log_derivatives, variance.derivatives, strict=True):
            total.set(fma(derivative, precision.value, total))

    def products(self) -> np.ndarray:
        """Return BᵀC⁻¹B, where B holds the columns seen so far."""
        return symmetric(self._products.get())

    def log_determinant(self) -> Dual:
        """Return log det C of the points seen so far."""
        return Dual(self._log_sum.total(), *self._log_derivatives)

    def transition(self, gap: Lanes) -> tuple[np.ndarray, np.ndarray]:
        """Return the transition matrix A and the process noise Q across `gap`."""
        if self._damping:
            return _oscillation(gap * self._rate, self._damping)
        states = len(self._stationary)
        s = np.minimum(gap * self._rate, 100.0)  # as in the kernel table
        h = _poisson(s, np.exp(-s), states)
        # The derivative of s in the log lengthscale is −s.
        entries = [Dual(value, value * (s - k)) for k, value in enumerate(h)]
        # Q[i, j] is the stationary covariance times the probability that a Poisson count of mean 2s
        # exceeds i + j. One less the other probabilities would lose its digits over a short gap.
        top, mean = 2 * states - 1, 2 * s
        pmf = _poisson(mean, h[0] ** 2, top + 1)
        series = polynomial(mean, [factorial(top) / factorial(top + k) for k in range(11)])
        tail = where(mean < 0.25, pmf[top] * series, 1 - sum(pmf[1:top], pmf[0]))
        tails = {}
        for k in reversed(range(top)):
            tails[k] = Dual(tail, -mean * pmf[k])
            tail = tail + pmf[k]

        transition, added = np.full((2, states, states), Dual(0.0))
        for (i, j), stationary in np.ndenumerate(self._stationary):
            transition[i, j] = entries[i - j] if j <= i else Dual(0.0)
            added[i, j] = Dual(stationary) * tails[i + j]
        return transition, added


def _oscillation(s: Lanes, damping: float) -> tuple[np.ndarray, np.ndarray]:
    """Return A and Q of a damped cycle, across a gap of `s` lengthscales."""
    frequency, decay = sqrt(1 - damping**2), np.exp(-np.minimum(damping * s, 100.0))
    cosine, sine = decay * np.cos(frequency * s), decay * np.sin(frequency * s) * (1 / frequency)
    velocity, position = [cosine - damping * sine, -sine], [sine, cosine + damping * sine]
    # The derivative of A in the log lengthscale is −s·F·A.
    transition = np.array(
        [
            [Dual(v, s * (2 * damping * v + p)) for v, p in zip(velocity, position, strict=True)],
            [Dual(p, -s * v) for v, p in zip(velocity, position, strict=True)],
        ]
    )
    return transition, constants(np.eye(2)) - transition @ transition.T


def _poisson(mean: Lanes, at_zero: Lanes, counts: int) -> list[Lanes]:
    """Return the probabilities that a Poisson count is 0, 1, …."""
    pmf = [at_zero]
    for count in range(1, counts):
        pmf.append(pmf[-1] * (mean * (1 / count)))
    return pmf


def symmetric(matrix: np.ndarray) -> np.ndarray:
    """Mirror the upper triangle. The lower one is then never computed."""
    return np.where(np.tri(len(matrix), dtype=bool), matrix.T, matrix)
