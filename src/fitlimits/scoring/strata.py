"""Totals for designs in which the number of passes goes with difficulty, as in a staircase.

The estimates describe the typical stimulus, but a total counts each stimulus once for every pass.
Where the two differ, we estimate within strata of similar passes, and add the strata up. That is
right as long as the passes do not depend on the responses themselves, which `stopping` checks.
"""

from collections.abc import Sequence

import numpy as np

from fitlimits.intervals import Interval
from fitlimits.oracle.beta import BetaEstimate, BetaPosterior
from fitlimits.oracle.consistency import (
    consistency,
    consistency_interval,
    consistency_over_trials,
    deviance_bounds,
)
from fitlimits.oracle.counts import Counts
from fitlimits.scoring.sharp import SharpBounds, sharp_bounds


def stratify(counts: Counts) -> list[Counts]:
    """Split the stimuli into strata of similar numbers of passes. Most designs need only one.

    If weighting the stimuli by their passes moves the consistency by over a standard error, they
    are split at the mean number of passes, and each part is treated in the same way.
    Stimuli that were shown once stay with those that have the fewest repeats.
    """
    low, high = consistency_interval(counts)
    if abs(consistency_over_trials(counts) - consistency(counts)) <= (high - low) / 4:
        return [counts]
    repeated = counts.where(counts.passes > 1)
    few = counts.passes <= np.average(repeated.passes, weights=repeated.stimuli)
    return [*stratify(counts.where(few)), *stratify(counts.where(~few))]


def combined_beta(posteriors: Sequence[BetaPosterior]) -> BetaEstimate:
    """Return the beta estimate on one trial, with a beta distribution for each stratum."""
    strata, parts = [p.counts for p in posteriors], [p.estimate() for p in posteriors]
    deviance, _, interval = _combine(strata, [(p.deviance, p.deviance, *p.interval) for p in parts])
    return BetaEstimate(deviance, interval, all(part.gaussian_grid for part in parts))


def stratified_sharp_bounds(strata: Sequence[Counts]) -> SharpBounds:
    """Return the sharp bounds on one trial, with any distribution for each stratum."""
    parts = map(sharp_bounds, strata)
    return SharpBounds(*_combine(strata, [(p.lower, p.upper, *p.interval) for p in parts]))


def stratified_bounds(strata: Sequence[Counts]) -> Interval:
    """Return the paper's bounds on one trial, from each stratum's own consistency."""
    lower, upper = _shares(strata) @ [deviance_bounds(consistency(stratum)) for stratum in strata]
    return Interval(lower, upper)


def _shares(strata: Sequence[Counts]) -> np.ndarray:
    trials = np.array([stratum.trials for stratum in strata])
    return trials / trials.sum()


def _combine(
    strata: Sequence[Counts], rows: Sequence[tuple[float, float, float, float]]
) -> tuple[float, float, Interval]:
    """Average over trials each stratum's row: two bounds, and the two ends of their interval.

    The strata are independent, so the distances from bound to end add in quadrature.
    """
    lower, upper, low, high = _shares(strata) * np.transpose(rows)
    if len(strata) > 1:
        low = lower.sum() - np.linalg.norm(lower - low)
        high = upper.sum() + np.linalg.norm(high - upper)
    return lower.sum(), upper.sum(), Interval(low.sum(), high.sum())
