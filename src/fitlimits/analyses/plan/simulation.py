"""How wide the intervals will be, and how strong the test, for a design not yet run."""

import numpy as np
from scipy.special import betaln, gammaln, ndtr, ndtri

from fitlimits.oracle.beta import beta_estimate
from fitlimits.oracle.counts import Counts, binomial
from fitlimits.oracle.simulation import Design
from fitlimits.scoring.gap import PAIRS_LEVEL
from fitlimits.scoring.pairs import pair_terms, pairs_p
from fitlimits.scoring.responses import Responses
from fitlimits.scoring.sharp import sharp_bounds

POWER_RUNS = 4000
BIN_WIDTH = 0.25  # in standard deviations. Binning loses a twelfth of its square in variance


def beta_shape(consistency: float) -> float:
    """Return a such that μ ~ Beta(a, a) has this consistency."""
    return (1 - consistency) / (2 * consistency - 1)


def simulate_widths(design: Design, shape: float, rng: np.random.Generator) -> np.ndarray:
    """Return one run's widths on one trial: the interval, the sharp bounds and the beta interval.

    The counts are drawn from the beta-binomial distribution, with μ ~ Beta(`shape`, `shape`).
    """
    outcomes = []
    for passes, stimuli in (1, design.single_trials), (design.passes, design.repeated_stimuli):
        ones = np.arange(passes + 1)
        zeros = passes - ones
        weights = np.exp(betaln(shape + ones, shape + zeros) - betaln(shape, shape))
        weights /= np.exp(gammaln(ones + 1) + gammaln(zeros + 1))
        outcomes.append([ones + zeros, ones, rng.multinomial(stimuli, weights / weights.sum())])
    table = np.hstack(outcomes)
    counts = Counts(*table[:, table[2] > 0])
    sharp = sharp_bounds(counts)
    ranges = sharp.interval, (sharp.lower, sharp.upper), beta_estimate(counts).interval
    return np.diff(ranges)[:, 0]


def simulate_power(
    design: Design, consistency: float, share: float, rng: np.random.Generator
) -> float:
    """Return how often `gap_p` is under 0.05, for a calibrated model with this variance share.

    The observer has μ = Φ(v + h), with v and h normal, and the model knows v alone. Such a model
    gives the test of calibration nothing to find, so only the pairs are simulated.
    """
    # Var(Φ(x)) is arcsin(ρ) / 2π, where ρ is the share of x's variance in x plus a unit noise.
    whole, seen = np.sin(np.pi * (consistency - 0.5) * np.array([1, share]))
    nodes = ndtri((np.arange(200) + 0.5) / 200)
    nodes /= nodes.std()
    v, h = np.sqrt(np.array([[seen], [whole - seen]]) / max(1 - whole, 1e-12)) * nodes
    mu, ones = ndtr(v[:, None] + h), np.arange(design.passes + 1)
    chances = binomial(design.passes, ones, mu.ravel()).reshape(-1, *mu.shape).mean(2).ravel()
    ones, p = np.repeat(ones, len(v)), np.tile(mu.mean(1), len(ones))
    kinds = Responses.from_table(np.column_stack([design.passes - ones, ones]))
    terms = pair_terms(kinds, np.where(kinds.option, p[kinds.stimulus], 1 - p[kinds.stimulus]))
    # Stimuli that add nearly the same to the statistic form a bin, so we draw only how many.
    width = BIN_WIDTH * np.sqrt(np.average(terms[1], weights=chances))
    bins = np.unique(np.round(terms[0] / width), return_inverse=True)[1]
    in_bin = np.bincount(bins, chances)
    terms = np.array([np.bincount(bins, chances * row) for row in terms]) / (in_bin + 1e-300)
    stimuli = rng.multinomial(design.repeated_stimuli, in_bin / in_bin.sum(), POWER_RUNS)
    return float(np.mean(pairs_p(terms @ stimuli.T) < 0.05 * PAIRS_LEVEL))
