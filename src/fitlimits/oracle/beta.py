"""The beta estimate by accurate integration: the posterior mean deviance if μ ~ Beta(a, b).

The counts are then beta-binomial. The prior 1/(ab) is flat in (log a, log b), and so also in the
coordinates of the grids here: the log odds log(a/b) and the log size log(a + b). The posterior is
improper, so the size needs a stated range. `recipe` has the paper's own approximation.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import digamma, expit, gammaln, softmax

from fitlimits.intervals import Interval
from fitlimits.oracle.counts import Counts

SIZE_RANGE = (1e-3, 1e3)
WIDE_SIZE_RANGE = (1e-6, 1e6)  # for asking how much the answer leans on SIZE_RANGE
MAX_LOG_ODDS = 20.0
DENSITY_RATIO = 1e-4  # the paper's grid ends where the Gaussian has fallen this far
RADIUS = np.sqrt(-2 * np.log(DENSITY_RATIO))  # in standard deviations

_STENCIL = np.stack(np.meshgrid([-1, 0, 1], [-1, 0, 1], indexing="ij"))


@dataclass(frozen=True)
class BetaEstimate:
    """The oracle's deviance on one trial, with its central 95% credible interval.

    `gaussian_grid` says whether the grid came from a Laplace approximation.
    """

    deviance: float
    interval: Interval
    gaussian_grid: bool


@dataclass(frozen=True)
class _CoarsePosterior:
    """The posterior on a coarse grid.

    Attributes:
        box: The ranges of log odds and log size (rows) that hold all its mass, with shape (2, 2).
        points: The grid, with shape (2, points).
        weights: The posterior probability of each point.
    """

    box: np.ndarray
    points: np.ndarray
    weights: np.ndarray


def beta_deviance(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return 2·E[H(μ)] for μ ~ Beta(a, b)."""
    return 2 * (digamma(a + b + 1) - (a * digamma(a + 1) + b * digamma(b + 1)) / (a + b))


@dataclass(frozen=True)
class BetaPosterior:
    """The posterior of (a, b) given the `counts`. `a`, `b` and `weights` have shape (points,)."""

    counts: Counts
    a: np.ndarray
    b: np.ndarray
    weights: np.ndarray
    gaussian_grid: bool

    def estimate(self) -> BetaEstimate:
        """Return the mean and the central 95% of the deviance on one trial."""
        deviances, weights = self._of_population, self.weights
        order = np.argsort(deviances)
        below = np.cumsum(weights[order]) - weights[order] / 2
        low, high = np.interp([0.025, 0.975], below, deviances[order])
        mean = float(np.average(deviances, weights=weights))
        return BetaEstimate(mean, Interval(float(low), float(high)), self.gaussian_grid)

    def deviances(self, fixed: bool) -> np.ndarray:
        """Return the deviance on one trial at each grid point, for new or for `fixed` stimuli.

        For fixed stimuli it is the mean over their own posteriors, Beta(a + k, b + n − k).
        """
        return self._of_stimuli if fixed else self._of_population

    def influence(self, passes: np.ndarray, positives: np.ndarray) -> np.ndarray:
        """Return the influence function of the estimate for fixed stimuli, at these outcomes.

        To first order, the estimate changes as the mean of these values over trials does. A
        stimulus counts with its own posterior deviance. It also moves the posterior mean, by the
        posterior covariance of the deviance with its log likelihood.
        """
        centred = self.weights * (self._of_stimuli - self.weights @ self._of_stimuli)

        def rising(base: np.ndarray, steps: np.ndarray) -> np.ndarray:
            """Return the deviance's covariance with log [Γ(base + steps) / Γ(base)]."""
            table = np.zeros(steps.max(initial=0) + 1)
            for step in range(1, len(table)):
                table[step] = table[step - 1] + centred @ np.log(base + (step - 1))
            return table[steps]

        negatives = passes - positives
        moved = rising(self.a, positives) + rising(self.b, negatives)
        moved -= rising(self.a + self.b, passes)
        a, b = np.exp(np.log([self.a, self.b]) @ self.weights)
        return beta_deviance(a + positives, b + negatives) + moved * self.counts.trials / passes

    @cached_property
    def _of_population(self) -> np.ndarray:
        return beta_deviance(self.a, self.b)

    @cached_property
    def _of_stimuli(self) -> np.ndarray:
        counts, total = self.counts, np.zeros(len(self.a))
        for passes, ones, stimuli in zip(
            counts.passes, counts.positives, counts.stimuli, strict=True
        ):
            total += stimuli * passes * beta_deviance(self.a + ones, self.b + (passes - ones))
        return total / counts.trials


def posterior(counts: Counts, size_range: tuple[float, float] = SIZE_RANGE) -> BetaPosterior:
    """Return the posterior on a grid around its mode or, if that misses mass, a rectangular one."""
    box = np.array([[-MAX_LOG_ODDS, MAX_LOG_ODDS], np.log(size_range)])
    coarse = _coarse_posterior(counts, box)
    grid = _gaussian_grid(counts, coarse, box)
    points = _midpoints(coarse.box, (48, 160)) if grid is None else grid
    a, b = _shapes(points)
    return BetaPosterior(counts, a, b, softmax(log_likelihood(counts, a, b)), grid is not None)


def beta_estimate(counts: Counts, size_range: tuple[float, float] = SIZE_RANGE) -> BetaEstimate:
    """Return the posterior mean deviance on one trial, with a + b confined to `size_range`."""
    return posterior(counts, size_range).estimate()


def _shapes(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a and b at `points` of log odds and log size, which have shape (2, ...)."""
    size = np.exp(points[1])
    return size * expit(points[0]), size * expit(-points[0])


def log_likelihood(counts: Counts, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return Σ stimuli · log [B(a + positives, b + negatives) / B(a, b)] at each a and b."""

    def rising(base: np.ndarray, steps: np.ndarray) -> np.ndarray:
        """Return Σ stimuli · log [Γ(base + steps) / Γ(base)]."""
        stimuli = np.bincount(steps, counts.stimuli)
        total = -stimuli[1:].sum() * gammaln(base)
        for step in np.flatnonzero(stimuli[1:]) + 1:
            total += stimuli[step] * gammaln(base + step)
        return total

    negatives = counts.passes - counts.positives
    return rising(a, counts.positives) + rising(b, negatives) - rising(a + b, counts.passes)


def _midpoints(box: np.ndarray, bins: tuple[int, int]) -> np.ndarray:
    """Return the midpoints of so many equal `bins` along each side of `box`: shape (2, points)."""
    axes = [
        low + (high - low) * (np.arange(n) + 0.5) / n
        for (low, high), n in zip(box, bins, strict=True)
    ]
    return np.stack(np.meshgrid(*axes, indexing="ij")).reshape(2, -1)


def _coarse_posterior(counts: Counts, box: np.ndarray) -> _CoarsePosterior:
    """Shrink `box` to the points within 14 of the highest log likelihood, until it settles."""
    while True:
        points = _midpoints(box, (25, 25))
        values = log_likelihood(counts, *_shapes(points))
        held = points[:, values > values.max() - 14]
        margin = 1.5 * np.diff(box)[:, 0] / 25
        ends = np.column_stack([held.min(1) - margin, held.max(1) + margin])
        smaller = np.clip(ends, box[:, :1], box[:, 1:])
        if (np.diff(smaller) > 0.6 * np.diff(box)).all():
            return _CoarsePosterior(smaller, points, softmax(values))
        box = smaller


def _gaussian_grid(counts: Counts, coarse: _CoarsePosterior, box: np.ndarray) -> np.ndarray | None:
    """Lay a grid on the Hessian's principal axes, with shape (2, points).

    Return None if there is no mode, if the grid leaves the prior's range `box`, or if it misses
    over 0.5% of the posterior.
    """
    mode = coarse.points[:, coarse.weights.argmax()]
    h = np.diff(coarse.box)[:, 0] / 500
    for _ in range(4):  # Newton's method, from within half a standard deviation of the mode
        f = log_likelihood(counts, *_shapes(mode[:, None, None] + h[:, None, None] * _STENCIL))
        gradient = np.array([f[2, 1] - f[0, 1], f[1, 2] - f[1, 0]]) / (2 * h)
        cross = (f[2, 2] - f[2, 0] - f[0, 2] + f[0, 0]) / 4
        hessian = np.array([[np.diff(f[:, 1], 2)[0], cross], [cross, np.diff(f[1], 2)[0]]])
        precisions, axes = np.linalg.eigh(-hessian / np.outer(h, h))
        if precisions[0] <= 0:
            return None
        mode = mode + axes @ (axes.T @ gradient / precisions)
        if (mode < coarse.box[:, 0]).any() or (mode > coarse.box[:, 1]).any():
            return None
    # Shearing each row by part of a step spreads the deviances evenly, for smooth quantiles.
    square = _midpoints(np.array([[-RADIUS, RADIUS]] * 2), (41, 41))
    grid = mode[:, None] + (axes / np.sqrt(precisions)) @ (square + square[::-1] / 41)
    inside = (grid.min(1) > box[:, 0]).all() and (grid.max(1) < box[:, 1]).all()
    distances = (axes * np.sqrt(precisions)).T @ (coarse.points - mode[:, None])
    missed = coarse.weights[np.abs(distances).max(0) > RADIUS].sum()
    return grid if inside and missed < 0.005 else None
