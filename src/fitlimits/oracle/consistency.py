"""Consistency, C = 1 − 2·E[μ(1 − μ)], and the paper's bounds that follow from it alone."""

import numpy as np
from numpy.typing import ArrayLike

from fitlimits.intervals import Interval
from fitlimits.oracle.counts import Counts
from fitlimits.oracle.deviance import CHANCE, expected_deviance


def consistency(counts: Counts) -> float:
    """Return the mean, over stimuli seen twice or more, of the share of agreeing pairs."""
    repeated = counts.passes > 1
    passes, positives = counts.passes[repeated], counts.positives[repeated]
    disagreement = 2 * positives * (passes - positives) / (passes * (passes - 1))
    return float(np.average(1 - disagreement, weights=counts.stimuli[repeated]))


def model_consistency_bounds(consistency: float, rates: ArrayLike = (0.5, 0.5)) -> Interval:
    """Bound how often the best model agrees with an observer who gives the options at `rates`.

    For an unbiased observer with two options the bounds are C and (1 + √(2C − 1)) / 2. Always
    giving the commonest answer is a model too. No observer is truly less consistent than one who
    draws answers at these rates, so a lower estimate counts as that.
    """
    consistency = max(consistency, float(np.dot(rates, rates)))
    lowest = max(consistency, float(np.max(rates)))
    return Interval(lowest, max(lowest, _largest_probability(consistency, np.size(rates))))


def deviance_bounds(consistency: float, options: int = 2) -> Interval:
    """Bound the oracle's deviance on one trial.

    For two options the bounds are 4(1 − C)·log 2 and 2·H((1 + √(2C − 1)) / 2). For K options, the
    lower bound interpolates linearly between the points (1/k, 2·log k), for k = 1 to K. The upper
    is the concave envelope of the deviance when one option is likely and the others are equal.
    """
    consistency = min(max(consistency, 1 / options), 1.0)
    if options == 2:
        largest = _largest_probability(consistency, 2)
        return Interval(2 * (1 - consistency) * CHANCE, float(expected_deviance(largest)))
    among = np.arange(options, 0, -1)
    lower = np.interp(consistency, 1 / among, 2 * np.log(among))
    # The line from guessing touches the curve where the largest probability is 1 − 1/K.
    touching = (1 - 1 / options) ** 2 + 1 / (options**2 * (options - 1))
    on_curve = max(consistency, touching)
    largest = _largest_probability(on_curve, options)
    deviance = expected_deviance(largest) + 2 * (1 - largest) * np.log(options - 1)
    upper = np.interp(consistency, [1 / options, on_curve], [2 * np.log(options), deviance])
    return Interval(float(lower), float(upper))


def _largest_probability(consistency: float, options: int) -> float:
    """Return the probability of one option that, with the others equal, gives this consistency."""
    excess = max(options * consistency - 1, 0)
    return min(float(1 + np.sqrt((options - 1) * excess)) / options, 1.0)
