"""Totals over observers, with intervals that allow for new observers and for new stimuli.

Observers who saw the same stimuli are not independent: a stimulus that suits one model does so for
all of them. So the variance of a total is that over observers, plus the covariance between
different observers' errors on the same stimulus. This is two-way clustering. For a complete design
it is the analysis of variance with crossed random effects: the mean square of observers, plus that
of stimuli, less the residual.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import ndtri

from fitlimits.scoring.gap import GapBounds, joint_p
from fitlimits.scoring.means import Clusters, Mean
from fitlimits.scoring.models import Score
from fitlimits.scoring.variance import NEGLIGIBLE
from fitlimits.scoring.verdicts import Verdicts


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

    def mean(self, means: Sequence[Mean], weights: np.ndarray) -> Mean:
        """Return the weighted average of one mean for each group, as a ratio of two totals."""
        total, whole = self.total(means, weights), self.total([1.0] * len(means), weights)
        mean = replace(total - whole * total.value, value=total.value)
        own = np.linalg.norm(weights * [each.error for each in means]) / weights.sum()
        shortfall = max(own**2 - mean.error**2, 0)  # where the observers agree by chance
        return replace(mean, unseen=shortfall**0.5)

    def total(self, means: Sequence[Mean | float], weights: np.ndarray) -> Mean:
        """Add up one mean for each group, times its share of the `weights`, such as the trials."""
        weights, count = weights / weights.sum(), self.observer.max() + 1
        values = [mean.value if isinstance(mean, Mean) else mean for mean in means]
        parts = np.bincount(self.observer, weights * values)
        total = replace(Mean.of(count * parts, np.full(count, 1 / count)), normal=True)
        if self.stimuli is None:
            return total
        each = [
            weight * mean.between if isinstance(mean, Mean) else np.zeros(len(own))
            for mean, weight, own in zip(means, weights, self.stimuli, strict=True)
        ]
        pair, stimulus = self._pairs
        errors = np.bincount(pair, np.concatenate(each)) * np.sqrt(count / (count - 1))
        overlap = len(means) if self.unmatched else 1
        return replace(total, clusters=Clusters(stimulus, errors, overlap))

    @cached_property
    def _pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """Number the distinct pairs of observer and stimulus, and give the stimulus of each."""
        stimuli, size = self.stimuli or [], self.observer.max() + 1
        observer = self.observer.repeat([*map(len, stimuli)])
        keys, pair = np.unique(np.concatenate(stimuli) * size + observer, return_inverse=True)
        return pair, np.unique(keys // size, return_inverse=True)[1]


class SummaryScore(Verdicts):
    """One model's `scores` in the groups of a `panel`, as totals over all their trials."""

    def __init__(self, panel: Panel, scores: Sequence[Score]) -> None:
        trials, gaps = np.array([s.trials for s in scores]), [s.gap_bounds for s in scores]

        def total(means: Iterable[Mean | float]) -> Mean:
            return panel.total([*means], trials)

        def totals(rows: Iterable[Sequence[Mean]]) -> tuple[Mean, ...]:
            return tuple(map(total, zip(*rows, strict=True)))

        own = ((s.chance, s.deviance, s.repeat_deviance, s.variance) for s in scores)
        self.chance, self.deviance, self.repeat_deviance, self.variance = totals(own)
        self.oracles = [s.oracle for s in scores]
        self.polynomials = totals(s.polynomials for s in scores)
        self.distance = totals(s.distance for s in scores)
        floor = total(gap.floor or 0.0 for gap in gaps) if any(gap.floor for gap in gaps) else None
        lower, upper = totals(g.lower for g in gaps), totals(g.upper for g in gaps)
        self.gap_bounds = GapBounds(lower, upper, floor)
        self.gap_p = joint_p(self.distance[0].p_above_zero(), lower[0].p_above_zero())
        self.pairs_z = -ndtri(self.distance[1].p_above_zero())
        noise = total(1 - (s.oracle.responses.rates**2).sum() for s in scores)
        self.explainable = (self.variance - noise * NEGLIGIBLE).interval().low > 0
