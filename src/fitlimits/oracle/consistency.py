"""Consistency, C = 1 − 2·E[μ(1 − μ)], and the paper's bounds that follow from it alone."""

import numpy as np

from fitlimits.intervals import wilson_interval
from fitlimits.oracle.counts import Counts
from fitlimits.oracle.deviance import CHANCE, expected_deviance


def _agreement(counts: Counts) -> tuple[np.ndarray, np.ndarray]:
    """Return the share of agreeing pairs in each repeated cell, and its number of stimuli."""
    repeated = counts.passes > 1
    passes, positives = counts.passes[repeated], counts.positives[repeated]
    disagreement = 2 * positives * (passes - positives) / (passes * (passes - 1))
    return 1 - disagreement, counts.stimuli[repeated]


def consistency(counts: Counts) -> float:
    """Return the mean, over stimuli seen twice or more, of the share of agreeing pairs."""
    shares, stimuli = _agreement(counts)
    return float(np.average(shares, weights=stimuli))


def consistency_over_trials(counts: Counts) -> float:
    """Return the same mean, but with each stimulus counted once for every pass."""
    shares, stimuli = _agreement(counts)
    return float(np.average(shares, weights=stimuli * counts.passes[counts.passes > 1]))


def consistency_interval(counts: Counts) -> tuple[float, float]:
    """Return a 95% interval, with the stimulus as the unit."""
    return wilson_interval(*_agreement(counts))


def model_consistency_bounds(consistency: float) -> tuple[float, float]:
    """Bound how often the best model agrees with the observer: C and (1 + √(2C − 1)) / 2.

    No observer has a true consistency under ½, so a lower estimate counts as ½.
    """
    consistency = max(consistency, 0.5)
    return consistency, float(1 + np.sqrt(2 * consistency - 1)) / 2


def deviance_bounds(consistency: float) -> tuple[float, float]:
    """Bound the oracle's deviance on one trial: 4(1 − C)·log 2 and 2·H((1 + √(2C − 1)) / 2)."""
    lowest, highest = model_consistency_bounds(consistency)
    return 2 * (1 - lowest) * CHANCE, float(expected_deviance(highest))
