"""A sample mean with its influence values, so that differences and ratios of means stay paired.

Means over few stimuli are far from normal: most stimuli add next to nothing, and a few add much.
So Student's statistic gets Hall's transformation for skewness, and Satterthwaite's degrees of
freedom for heavy tails.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from math import comb, hypot
from operator import add, sub
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import ndtr, stdtr, stdtrit

from fitlimits.intervals import Z95, Interval

SKEW_SHRINKAGE = 0.75  # a sample's skewness is noisy, so only this much of it is corrected for
MIN_DERIVATIVE = 0.3  # see `Mean.margin`, whose linear approximation fails at a large skewness
ENOUGH_UNITS = 30  # to trust the spread between units where that within them is known too

# Distances from a ratio's estimate, in standard errors, among which its limits are sought.
_STEPS = np.tan(np.linspace(0, np.pi / 2, 160, endpoint=False)) * 3


class Clusters(NamedTuple):
    """Groups of errors that cut across a mean's units: raters, or stimuli that observers share.

    Attributes:
        cluster: Each error's cluster, as a number from 0.
        errors: Each one's influence on the mean, in the same shape.
        overlap: How many errors may share a cluster without that being known.
    """

    cluster: np.ndarray
    errors: np.ndarray
    overlap: int = 1

    def covariance(self, other: "Clusters") -> float:
        """Return what the clusters add to two means' covariance, as in two-way clustering.

        The units' errors hold each error's own square already, so that is taken off. A busy cluster
        pulls the mean towards itself, and is scaled up for that.
        """
        parts = self.errors, other.errors, self.errors * other.errors
        ours, theirs, own = (np.bincount(self.cluster, each) for each in parts)
        return float((self.overlap * ours * theirs - own) @ (1 / (1 + 1e-12 - self.shares)))

    @property
    def shares(self) -> np.ndarray:
        """Each cluster's share of the errors."""
        return np.bincount(self.cluster) / len(self.cluster)

    def spread(self, added: Any) -> Any:
        """Return half the sampling variance of the variance that they have `added`."""
        own = (self.shares[self.cluster] > 1 / len(self.cluster)) @ self.errors**2
        return (added + own) ** 2 / max(1 / (self.shares @ self.shares) / self.overlap - 1, 1)


@dataclass(frozen=True)
class Mean:
    """A mean over independent units, with errors whose squares add up to its variance.

    Attributes:
        value: The mean.
        units: How many stimuli it rests on, or in a summary how many observers.
        between: Each unit's influence on the mean if the units are a sample, which is its weight
            times its residual. The shape is (units,).
        within: The errors that the responses alone bring, as `Responses.mean` lays them out. None
            unless the stimuli are fixed.
        unseen: A further standard error, which allows for an outcome too rare to have turned up.
        clusters: What raters or shared stimuli add to the errors, if they are a sample too.
        normal: Whether each unit is itself a mean of many values, so that Student's t holds.
    """

    value: float
    units: int
    between: np.ndarray
    within: np.ndarray | None = None
    unseen: float = 0.0
    clusters: Clusters | None = None
    normal: bool = False

    @classmethod
    def of(cls, values: np.ndarray, weights: np.ndarray) -> Self:
        """Average one value for each unit, with `weights` that add up to 1."""
        mean = float(weights @ values)
        errors = (values - mean) * weights / np.sqrt(1 + 1e-12 - weights)
        return cls(mean, int(np.count_nonzero(weights)), errors)

    def __mul__(self, factor: float) -> Self:
        within = None if self.within is None else factor * self.within
        clusters = self.clusters and self.clusters._replace(errors=factor * self.clusters.errors)
        scaled = factor * self.value, self.units, factor * self.between
        return type(self)(*scaled, within, factor * self.unseen, clusters, self.normal)

    def _joined(self, other: Self, join: Callable[[Any, Any], Any]) -> Self:
        value, units = join(self.value, other.value), min(self.units, other.units)
        between, clusters = join(self.between, other.between), self.clusters
        fixed = self.within is not None and other.within is not None
        within = join(self.within, other.within) if fixed else None
        unseen = hypot(self.unseen, other.unseen)
        if clusters and other.clusters:
            clusters = clusters._replace(errors=join(clusters.errors, other.clusters.errors))
        return type(self)(value, units, between, within, unseen, clusters, self.normal)

    def __sub__(self, other: Self) -> Self:
        return self._joined(other, sub)

    def __add__(self, other: Self | None) -> Self:
        return self if other is None else self._joined(other, add)

    def __rsub__(self, constant: float) -> Self:
        return replace(self * -1, value=constant - self.value)

    @property
    def uses_within(self) -> bool:
        """Whether the errors come from the responses alone.

        With fixed stimuli neither kind of error understates the variance, so we take the smaller.
        That is the one within stimuli, unless they have very few passes.
        """
        if self.within is None:
            return False
        return self.units < ENOUGH_UNITS or self.within @ self.within < self.between @ self.between

    @property
    def error(self) -> float:
        """The standard error."""
        return float(self._moments[0])

    def correlation(self, other: Self) -> float:
        """Return the correlation of two estimates from the same responses."""
        ours, theirs = (each._errors(self.uses_within) for each in (self, other))
        return float(ours @ theirs / (self.error * np.sqrt(theirs @ theirs + 1e-40)))

    def interval(self, tail: float = 0.025) -> Interval:
        """Return the confidence limits that leave out the probability `tail` on each side."""
        error, skew, freedom = self._moments
        ends = stdtrit(freedom, 1 - tail) * np.array([1, -1]) - skew / 6
        root = np.cbrt(1 + skew * ends)  # the inverse of Hall's cubic, in a form safe at no skew
        low, high = self.value - error * 3 * ends / (root**2 + root + 1)
        return Interval(float(low), float(high))

    def margin(self, threshold: float) -> float:
        """Return by how many standard errors the mean can fall before its interval holds this.

        The standard error of a skewed mean falls with it, which slows the lower limit's fall.
        """
        error, skew, _ = self._moments
        derivative = max(1 - Z95 * skew / SKEW_SHRINKAGE / 2, MIN_DERIVATIVE)
        return float((self.interval()[0] - threshold) / error / derivative)

    def p_above_zero(self) -> float:
        """Return the one-sided p against a true mean of 0 or less."""
        error, skew, freedom = self._moments
        return float(stdtr(freedom, -_hall(self.value / error, skew)))

    def p_not_zero(self) -> float:
        """Return the two-sided p against a true mean of 0."""
        error, skew, freedom = self._moments
        return 2 * float(stdtr(freedom, -abs(_hall(self.value / error, skew))))

    @cached_property
    def _moments(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        errors = self._errors(self.uses_within)
        squares = errors * errors
        sums = squares.sum(), squares @ errors, squares @ squares
        return self._shape(sums, self.unseen**2, self._across(self))

    def _shape(
        self, sums: Any, unseen: Any, across: Any
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the standard error, the skew and the degrees of freedom.

        `sums` are those of the errors' second, third and fourth powers. `unseen` and `across`, that
        of the clusters, are further variances.
        """
        (second, third, fourth), across = sums, np.maximum(across, 0)
        variance, most = np.maximum(second + unseen + across, 1e-40), max(self.units - 1, 1)
        # Satterthwaite's rule needs half the variance of each part of the variance.
        spread, skew = (variance - across) ** 2 / most, 0 * variance
        if self.uses_within:  # each error stands for many responses
            spread = 1e-9 * variance**2
        elif not self.normal:
            spread = np.maximum(spread, (fourth - second**2 / self.units) / 2)
            skew = SKEW_SHRINKAGE * third / variance**1.5
        spread += self.clusters.spread(across) if self.clusters else 0
        return np.sqrt(variance), skew, np.maximum(variance**2 / spread, 1)

    def _errors(self, within: bool) -> np.ndarray:
        return self.within if within and self.within is not None else self.between

    def _across(self, other: Self) -> float:
        return self.clusters.covariance(other.clusters) if self.clusters and other.clusters else 0.0


def ratio_interval(
    top: Mean, bottom: Mean, prior_skew: float = 0, passed: tuple[Mean, float] | None = None
) -> Interval | None:
    """Return the 95% interval of top / bottom, or None if it has no end.

    As in Fieller's method, it holds each ratio r at which top − r·bottom may have a mean of 0. The
    ratio is a model's shortfall, which is seldom truly negative, so the interval goes no further
    below 0 than the delta method's.

    Args:
        top: The numerator.
        bottom: The denominator, from the same responses.
        prior_skew: The skewness that one stimulus is expected to have beyond the sample's.
        passed: The mean that had to pass for the ratio to be reported, and its margin.
    """
    if bottom.value <= 0:
        return None
    ratio = top.value / bottom.value
    rest = top - bottom * ratio
    steps = _STEPS * np.array([[-1], [1]]) * rest.error / bottom.value
    # Each power sum of (a + step·b) is a polynomial in the step.
    a, b = _powers(rest._errors(rest.uses_within)), _powers(-bottom._errors(rest.uses_within))
    products, step = a @ b.T, _powers(steps)
    terms = [[comb(n, k) * products[n - k, k] for k in range(5)] for n in (2, 3, 4)]
    sums = (np.array(terms) @ step.reshape(5, -1)).reshape(3, *steps.shape)
    unseen = top.unseen**2 + ((ratio + steps) * bottom.unseen) ** 2
    own, both, under = rest._across(rest), rest._across(bottom), bottom._across(bottom)
    error, skew, freedom = rest._shape(sums, unseen, own - 2 * steps * both + step[2] * under)
    statistic = _hall(-steps * bottom.value / error, skew + prior_skew / np.sqrt(rest.units))
    z = statistic * np.array([[1], [-1]]) * Z95 / _critical(freedom)
    low, high = (ratio + _crossing(*side) for side in zip(steps, z - Z95, strict=True))
    if not np.isfinite(high - low):
        return None
    if low > 0 and passed:
        luck = passed[0]._errors(rest.uses_within)
        shared = (a[1] @ luck + steps[0] * (b[1] @ luck)) / np.sqrt(luck @ luck + 1e-40)
        p = selected_p(z[0], shared / error[0], passed[1])
        low = min(low, max(ratio + _crossing(steps[0], 0.05 - p), 0.0))
    return Interval(max(low, min(ratio - Z95 * rest.error / bottom.value, 0.0)), high)


def selected_p(z: Any, correlation: Any, margin: float) -> Any:
    """Return the two-sided p of a positive z, given that another statistic passed a threshold.

    That one passed by `margin` standard errors. Luck that raised it raised z too, as far as they
    have a `correlation`. So z is judged against a normal distribution, truncated where the
    other statistic would have failed (Lee, Sun, Sun and Taylor, 2016).
    """
    z = np.minimum(z, 30)
    cut = z - margin / np.maximum(correlation, 1e-9)
    return (ndtr(-z) + np.maximum(ndtr(-z) - ndtr(cut), 0)) / ndtr(-cut)


def _crossing(steps: np.ndarray, excess: np.ndarray) -> float:
    """Return the step at which `excess` first rises through 0: infinite, if it never does."""
    if excess.max() <= 0:
        return float(steps[-1] * np.inf)
    first = max(1, int(np.argmax(excess > 0)))
    return float(np.interp(0, excess[first - 1 : first + 1], steps[first - 1 : first + 1]))


_INVERSE_FREEDOM = np.linspace(1e-9, 1, 201)
_LOG_CRITICAL = np.log(stdtrit(1 / _INVERSE_FREEDOM, 0.975))


def _critical(freedom: np.ndarray) -> np.ndarray:
    """Return Student's 97.5% points from a table, since `stdtrit` is slow."""
    return np.exp(np.interp(1 / freedom, _INVERSE_FREEDOM, _LOG_CRITICAL))


def _powers(x: np.ndarray) -> np.ndarray:
    powers = np.ones((5, *x.shape))
    for k in range(4):
        np.multiply(powers[k], x, out=powers[k + 1])
    return powers


def _hall(t: np.ndarray, skew: np.ndarray) -> np.ndarray:
    """Transform Student's statistic, keeping its order, so that it loses its skew."""
    return t * (1 + skew * t * (1 / 3 + skew * t / 27)) + skew / 6
