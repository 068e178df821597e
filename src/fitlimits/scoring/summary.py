"""The oracle and a model's score over several observers. Deviances here are totals.

A share is a ratio of totals, to which an observer with nothing to explain adds next to nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fitlimits.intervals import Interval
from fitlimits.scoring.ceiling import Oracle
from fitlimits.scoring.gap import gap_interval, joint_p
from fitlimits.scoring.means import Mean
from fitlimits.scoring.models import BEYOND_DOUBT, Score
from fitlimits.scoring.pooling import Panel, Total
from fitlimits.scoring.variance import NEGLIGIBLE


def pooled_bounds_interval(
    panel: Panel, oracles: Sequence[Oracle], bounds: Sequence[tuple[float, float]]
) -> Interval:
    """Return the 95% interval of the oracle's deviance on one trial, from each group's bounds."""
    trials = np.array([oracle.responses.trials for oracle in oracles])
    ends = []
    for side in 0, 1:
        means = [
            replace(oracle.polynomials[side], value=own[side])
            for oracle, own in zip(oracles, bounds, strict=True)
        ]
        ends.append(panel.mean(means, trials)[1][side])
    return Interval(*np.clip(ends, 0, oracles[0].responses.chance))


@dataclass(frozen=True)
class SummaryScore:
    """One model's `scores` in the groups of a `panel`. The properties are those of `Score`."""

    panel: Panel
    scores: Sequence[Score]

    def total(self, mean: Callable[[Score], Mean | float]) -> Total:
        """Add up a mean on one trial over all the trials of all the groups."""
        trials = np.array([score.oracle.responses.trials for score in self.scores])
        return self.panel.total([*map(mean, self.scores)], trials)

    @cached_property
    def trials(self) -> int:
        return sum(score.oracle.responses.trials for score in self.scores)

    @cached_property
    def deviance(self) -> Total:
        return self.total(lambda score: score.deviance)

    def less(self, other: "SummaryScore") -> Total:
        return self.deviance - other.deviance

    @cached_property
    def gap_interval(self) -> Interval:
        floor = self.total(lambda score: score.gap_bounds.floor or score.deviance * 0)
        return gap_interval(self._gaps[0], self._gaps[1], floor if floor.values.any() else None)

    @property
    def gap_p(self) -> float:
        return joint_p(self._distances[0].p_above_zero(), self._gaps[0][0].p_above_zero())

    @property
    def beats_oracle(self) -> bool:
        gaps = self._distances[1], self._gaps[1][0]
        return min((gap * -1).p_above_zero() for gap in gaps) < BEYOND_DOUBT

    @cached_property
    def explainable(self) -> bool:
        """Whether the variance of μ is clearly more than negligible."""
        whole = self.total(lambda score: 1 - (score.oracle.responses.rates**2).sum())
        return (self._variance - whole * NEGLIGIBLE).interval().low > 0

    @property
    def variance_share(self) -> float | None:
        least, most = self._distances
        if not self.explainable or most.value - least.value > 1e-6 * self._chance.value:
            return None
        return 1 - least.value / self._variance.value

    @property
    def variance_share_interval(self) -> Interval | None:
        return self._spanning([(self._variance - end, self._variance) for end in self._distances])

    @property
    def share(self) -> float | None:
        possible = self._chance.value - self.total(lambda score: score.oracle.estimate).value
        if not self.explainable or possible <= 0:
            return None
        return self._gain.value / possible

    @property
    def share_interval(self) -> Interval | None:
        bounds = self._each(lambda score: score.polynomials)
        return self._spanning([(self._gain, self._chance - bound) for bound in bounds])

    def _spanning(self, ratios: list[tuple[Total, Total]]) -> Interval | None:
        """Return the interval that holds those of these ratios, if each has one."""
        ends = [end for top, bottom in ratios for end in top.ratio_interval(bottom) or [np.nan]]
        known = self.explainable and np.isfinite(ends).all()
        return Interval(min(ends), max(ends)) if known else None

    def _each(self, means: Callable[[Score], Sequence[Mean]]) -> list[Total]:
        """Add up each of several means over the groups."""
        trials = np.array([score.oracle.responses.trials for score in self.scores])
        return [self.panel.total(one, trials) for one in zip(*map(means, self.scores), strict=True)]

    @cached_property
    def _chance(self) -> Total:
        return self.total(lambda score: score.oracle.responses.chance)

    @cached_property
    def _gain(self) -> Total:
        return self._chance - self.total(lambda score: score.repeat_deviance)

    @cached_property
    def _variance(self) -> Total:
        return self.total(lambda score: score.variance)

    @cached_property
    def _distances(self) -> list[Total]:
        return self._each(lambda score: score.distance)

    @cached_property
    def _gaps(self) -> tuple[list[Total], list[Total]]:
        return self._each(lambda s: s.gap_bounds.lower), self._each(lambda s: s.gap_bounds.upper)
