"""Estimates of the oracle's deviance from each stimulus's own entropy, for comparison.

They share nothing between stimuli, and so are biased unless each stimulus has many passes.
"""

import numpy as np
from scipy.special import digamma

from fitlimits.oracle.counts import Counts
from fitlimits.oracle.deviance import expected_deviance


def plug_in(counts: Counts) -> float:
    """Return the deviance on one trial if each stimulus's observed rate were its μ."""
    deviances = expected_deviance(counts.positives / counts.passes)
    return float(np.average(deviances, weights=counts.stimuli * counts.passes))


def grassberger(counts: Counts) -> float:
    """Return twice Grassberger's entropy, G(passes) − Σ (n / passes)·G(n) over the two answers.

    G(n) = ψ(n) + ½·(−1)ⁿ·[ψ((n + 1) / 2) − ψ(n / 2)], which equals ψ(⌊n / 2⌋ + ½) + log 2.
    """

    def weighted(n: np.ndarray) -> np.ndarray:
        return n * digamma(n // 2 + 0.5)  # the log 2 cancels

    negatives = counts.passes - counts.positives
    totals = weighted(counts.passes) - weighted(counts.positives) - weighted(negatives)
    return float(2 * totals @ counts.stimuli / counts.trials)
