"""The beta estimate by accurate integration: the posterior mean deviance if μ ~ Beta(a, b).

The counts are then beta-binomial. The prior 1/(ab) is flat in (log a, log b), and so also in the
coordinates of the grids here: the log odds log(a/b) and the log size log(a + b). The posterior is
improper, so the size needs a stated range. `recipe` has the paper's own approximation.
"""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import digamma, expit, gammaln, softmax

from fitlimits.intervals import Interval
from fitlimits.oracle.counts import Counts

SIZE_RANGE = (1e-3, 1e3)
WIDE_SIZE_RANGE = (1e-6, 1e6)  # for asking how much the answer leans on SIZE_RANGE
MAX_LOG_ODDS = 20.0


class BetaEstimate(NamedTuple):
    """The oracle's deviance on one trial, with its central 95% credible interval."""

    deviance: float
    interval: Interval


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

    def estimate(self) -> BetaEstimate:
        """Return the mean and the central 95% of the deviance on one trial."""
        deviances, weights = beta_deviance(self.a, self.b), self.weights
        order = np.argsort(deviances)
        below = np.cumsum(weights[order]) - weights[order] / 2
        low, high = np.interp([0.025, 0.975], below, deviances[order])
        mean = float(np.average(deviances, weights=weights))
        return BetaEstimate(mean, Interval(float(low), float(high)))

    def influence(self, passes: np.ndarray, positives: np.ndarray) -> np.ndarray:
        """Return the influence function of the mean of `own_deviances`, at these outcomes.

        To first order, the estimate changes as the mean of these values over trials does. A
        stimulus counts with its own posterior deviance. It also moves the posterior mean, by the
        posterior covariance of the deviance with its log likelihood. Outcomes with more passes than
        any in `counts` get an arbitrary value.
        """
        negatives, (a, b) = passes - positives, np.exp(np.log([self.a, self.b]) @ self.weights)
        rising = partial(np.take, mode="clip")
        ones, zeros, both = map(rising, self._rising, (positives, negatives, passes))
        moved = (ones + zeros - both) * self.counts.trials / passes
        return beta_deviance(a + positives, b + negatives) + moved

    @cached_property
    def _rising(self) -> np.ndarray:
        """The deviance's covariance with log [Γ(x + k) / Γ(x)]: a row each for x = a, b, a + b."""
        centred = self.weights * (self.own_deviances - self.weights @ self.own_deviances)
        bases = np.array([self.a, self.b, self.a + self.b])
        steps = [np.log(bases + step) @ centred for step in range(self.counts.passes.max())]
        return np.cumsum([np.zeros(3), *steps], axis=0).T

    @cached_property
    def own_deviances(self) -> np.ndarray:
        """At each grid point, the mean over trials under each stimulus's Beta(a + k, b + n − k)."""
        counts, total, held = self.counts, np.zeros(len(self.a)), self.weights > 1e-11
        a, b = self.a[held], self.b[held]  # the other points would only cost time
        for n, k, stimuli in zip(counts.passes, counts.positives, counts.stimuli, strict=True):
            total[held] += stimuli * n * beta_deviance(a + k, b + (n - k))
        return total / counts.trials


def posterior(counts: Counts, size_range: tuple[float, float] = SIZE_RANGE) -> BetaPosterior:
    """Return the posterior on a grid, in a box that is first shrunk to hold just its mass."""
    box = np.array([[-MAX_LOG_ODDS, MAX_LOG_ODDS], np.log(size_range)])
    wider = np.full((2, 1), np.inf)
    while (np.diff(box) < 0.6 * wider).any():
        points, wider = _grid(box, 25, 25), np.diff(box)
        values = log_likelihood(counts, *_shapes(points))
        held = points[:, values > values.max() - 14]
        ends = np.column_stack([held.min(1), held.max(1)]) + wider * [-0.06, 0.06]
        box = ends.clip(box[:, :1], box[:, 1:])
    a, b = _shapes(_grid(box, 58, 96))
    return BetaPosterior(counts, a, b, softmax(log_likelihood(counts, a, b)))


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
        stimuli, total = np.bincount(steps, counts.stimuli), 0 * base
        for low, high in pairwise([0, *np.flatnonzero(stimuli[1:]) + 1]):
            logs = (np.log(base + step) for step in range(low, high))  # faster, if they are few
            gain = sum(logs) if high - low < 10 else gammaln(base + high) - gammaln(base + low)
            total += stimuli[high:].sum() * gain
        return total

    negatives = counts.passes - counts.positives
    return rising(a, counts.positives) + rising(b, negatives) - rising(a + b, counts.passes)


def _grid(box: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """Return a point in each of so many equal cells of `box`, with shape (2, points).

    Each row is shifted by a further part of a cell, which spreads the sizes for smooth quantiles.
    """
    shares = (np.arange(rows)[:, None] + 0.5) / rows
    sizes = (np.arange(columns) + (14 * abs(shares - 0.5)) % 1) / columns
    return box[:, :1] + np.diff(box) * np.reshape(np.broadcast_arrays(shares, sizes), (2, -1))
