"""Totals over observers, with intervals that allow for new observers and for new stimuli.

Observers who saw the same stimuli are not independent: a stimulus that suits one model does so for
all of them. So the variance of a total is that over observers, plus the covariance between
different observers' errors on the same stimulus. This is two-way clustering. For a complete design
it is the analysis of variance with crossed random effects: the mean square of observers, plus that
of stimuli, less the residual.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import stdtr, stdtrit

from fitlimits.intervals import Interval
from fitlimits.scoring.means import Mean


@dataclass(frozen=True)
class Panel:
    """Who saw what, in several groups of trials.

    Attributes:
        observer: Each group's observer, as a number from 0 with none skipped. One observer in
            several conditions has several groups.
        stimuli: For each group, a number for each of its stimuli that is the same in every group.
            None if the stimuli are fixed, so that only the observers are a sample.
        unmatched: Whether it is unknown which stimuli the groups share. No number then recurs.
    """

    observer: np.ndarray
    stimuli: Sequence[np.ndarray] | None
    unmatched: bool = False

    def subset(self, groups: Sequence[int]) -> Self:
        """Keep the groups with these numbers."""
        if len(groups) == len(self.observer):
            return self
        observer = np.unique(self.observer[list(groups)], return_inverse=True)[1]
        stimuli = self.stimuli and [self.stimuli[group] for group in groups]
        return replace(self, observer=observer, stimuli=stimuli)

    def mean(self, means: Sequence[Mean], weights: np.ndarray) -> tuple[float, Interval]:
        """Return the weighted average of one mean for each group, and its 95% interval."""
        total, whole = self.total(means, weights), self.total([1.0] * len(means), weights)
        mean = total.value / whole.value
        low, high = (total - whole * mean).interval().times(1 / whole.value)
        return mean, Interval(mean + low, mean + high)

    def total(self, means: Sequence[Mean | float], weights: np.ndarray) -> "Total":
        """Add up one mean for each group, times its weight, such as its number of trials."""
        values = [mean.value if isinstance(mean, Mean) else mean for mean in means]
        pair, stimulus = self._pairs
        errors: np.ndarray = np.zeros(len(stimulus))
        if len(pair) and isinstance(means[0], Mean):
            each = [
                w * m.between for m, w in zip(means, weights, strict=True) if isinstance(m, Mean)
            ]
            errors = np.bincount(pair, np.concatenate(each))
        unmatched = len(means) * self.unmatched
        return Total(np.bincount(self.observer, weights * values), errors, stimulus, unmatched)

    @cached_property
    def _pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """Number the distinct pairs of observer and stimulus, and give the stimulus of each."""
        if self.stimuli is None:
            return np.zeros(0, int), np.zeros(0, int)
        observer, size = self.observer.repeat([*map(len, self.stimuli)]), self.observer.max() + 1
        keys, pair = np.unique(np.concatenate(self.stimuli) * size + observer, return_inverse=True)
        return pair, np.unique(keys // size, return_inverse=True)[1]


@dataclass(frozen=True)
class Total:
    """A sum over two or more observers.

    Attributes:
        values: Each observer's part, with shape (observers,).
        errors: What each pair of observer and stimulus adds to that observer's error: (pairs,).
        stimulus: The stimulus of each pair.
        unmatched: The number of groups, if any of them may share stimuli unbeknown, and else 0.
    """

    values: np.ndarray
    errors: np.ndarray
    stimulus: np.ndarray
    unmatched: int

    def __mul__(self, factor: float) -> Self:
        return replace(self, values=factor * self.values, errors=factor * self.errors)

    def __sub__(self, other: Self) -> Self:
        return replace(self, values=self.values - other.values, errors=self.errors - other.errors)

    @property
    def value(self) -> float:
        return float(self.values.sum())

    def interval(self, tail: float = 0.025) -> Interval:
        """Return Student's limits, which leave out the probability `tail` on each side."""
        covariance, freedom = _covariance([self], np.ones(1))
        half = stdtrit(freedom, 1 - tail) * np.sqrt(covariance[0, 0])
        return Interval(self.value - half, self.value + half)

    def p_above_zero(self) -> float:
        """Return Student's one-sided p against an expected total of 0 or less."""
        covariance, freedom = _covariance([self], np.ones(1))
        return float(stdtr(freedom, -self.value / np.sqrt(max(covariance[0, 0], 1e-200))))

    def p_not_zero(self) -> float:
        """Return the two-sided p against an expected total of 0."""
        return 2 * min(self.p_above_zero(), (self * -1).p_above_zero())

    def ratio_interval(self, bottom: Self) -> Interval | None:
        """Return Fieller's interval for this total over another, or None if that may be 0."""
        if bottom.value <= 0:
            return None
        sums = np.array([self.value, bottom.value])
        covariance, freedom = _covariance([self, bottom], np.array([1, -sums[0] / sums[1]]))
        (tops, both), (_, bottoms) = (
            np.outer(sums, sums) - stdtrit(freedom, 0.975) ** 2 * covariance
        )
        if bottoms <= 0:
            return None
        half = np.sqrt(max(both**2 - tops * bottoms, 0))
        return Interval(float((both - half) / bottoms), float((both + half) / bottoms))


def _covariance(totals: Sequence[Total], contrast: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the totals' covariance matrix, and Satterthwaite's degrees of freedom for a contrast.

    The stimuli's part is an unbiased estimate, with any negative variance set to 0. With very few
    observers, adding it can raise the degrees of freedom so much that an interval would narrow.
    Then it is left out. For unmatched stimuli it is the most that it can be (Cauchy and Schwarz).
    """
    observers, stimulus = len(totals[0].values), totals[0].stimulus
    of_observers = observers * np.atleast_2d(np.cov([total.values for total in totals]))
    groups = totals[0].unmatched
    shared = len(stimulus) // groups if groups else (np.bincount(stimulus) > 1).sum()
    if not shared:
        return of_observers, observers - 1
    errors = np.array([total.errors for total in totals])
    sums = np.array([np.bincount(stimulus, row) for row in errors])
    variances, axes = np.linalg.eigh(max(groups, 1) * sums @ sums.T - errors @ errors.T)
    of_stimuli = (axes * np.maximum(variances, 0)) @ axes.T * observers / (observers - 1)
    parts = np.array([contrast @ part @ contrast for part in (of_observers, of_stimuli)]).clip(
        1e-100
    )
    freedom = parts.sum() ** 2 / (parts**2 @ [1 / (observers - 1), 1 / max(shared - 1, 1)])
    if stdtrit(freedom, 0.975) ** 2 * parts.sum() < stdtrit(observers - 1, 0.975) ** 2 * parts[0]:
        return of_observers, observers - 1
    return of_observers + of_stimuli, float(freedom)
