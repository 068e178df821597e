"""How wide the intervals will be, for a design that has not been run yet."""

import numpy as np
from scipy.special import betaln, gammaln

from fitlimits.oracle.beta import beta_estimate
from fitlimits.oracle.counts import Counts
from fitlimits.oracle.sharp import sharp_bounds
from fitlimits.oracle.simulation import Design


def beta_shape(consistency: float) -> float:
    """Return a such that μ ~ Beta(a, a) has this consistency."""
    return (1 - consistency) / (2 * consistency - 1)


def simulate_widths(design: Design, shape: float, rng: np.random.Generator) -> np.ndarray:
    """Return one run's widths a trial: the interval, the sharp bounds and the beta interval."""
    cells = []
    for passes, stimuli in (1, design.single_trials), (design.passes, design.repeated_stimuli):
        ones = np.arange(passes + 1)
        zeros = passes - ones
        weights = np.exp(betaln(shape + ones, shape + zeros) - betaln(shape, shape))
        weights /= np.exp(gammaln(ones + 1) + gammaln(zeros + 1))
        cells.append([ones + zeros, ones, rng.multinomial(stimuli, weights / weights.sum())])
    table = np.hstack(cells)
    counts = Counts(*table[:, table[2] > 0])
    sharp = sharp_bounds(counts)
    ranges = sharp.interval, (sharp.lower, sharp.upper), beta_estimate(counts).interval
    return np.diff(ranges)[:, 0]
