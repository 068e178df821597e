"""Bounds on the oracle's deviance that assume nothing about p(μ), and a confidence interval.

Let w be a distribution on a fine grid of μ, and L(w) the log likelihood of the counts, which is
concave. The sharp bounds are the least and greatest deviance among the distributions that maximise
L: a linear program, whose constraints are the fitted probabilities of the outcomes. The profile
likelihood interval takes the same extremes among the w within χ²₁(0.95)/2 of that maximum.

One solver finds both. For a positive objective g, maximising L(w) + λ·log(g·w) is a mixture fit
with one more outcome, and gives the largest g·w that its value of L allows. A tiny Lagrange
multiplier λ only breaks ties, which solves the linear program. A larger one gives up likelihood.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import chdtri

from fitlimits.intervals import Interval
from fitlimits.oracle.counts import Counts, binomial
from fitlimits.oracle.deviance import CHANCE, expected_deviance
from fitlimits.scoring.mixture import MU, fit_mixture

LIKELIHOOD_DROP = float(chdtri(1, 0.05)) / 2
MIN_MULTIPLIER, MAX_MULTIPLIER = 1e-7, 1e4  # for each repeated stimulus

_DEVIANCE = expected_deviance(MU)


class SharpBounds(NamedTuple):
    """Bounds on the oracle's deviance on one trial, and a 95% confidence interval around them."""

    lower: float
    upper: float
    interval: Interval


def sharp_bounds(counts: Counts) -> SharpBounds:
    """Bound the deviance, for any distribution of μ and any mix of passes."""
    likelihoods = binomial(counts.passes, counts.positives, MU)
    lower, low = _extreme(counts, likelihoods, 2 * CHANCE - _DEVIANCE)
    upper, high = _extreme(counts, likelihoods, CHANCE + _DEVIANCE)
    lower, upper = sorted((lower, upper))  # they can cross, by rounding, where they meet
    return SharpBounds(lower, upper, Interval(min(low, lower), max(high, upper)))


def _extreme(counts: Counts, likelihoods: np.ndarray, objective: np.ndarray) -> tuple[float, float]:
    """Return the deviance where `objective` is highest: among the best fits, and in the interval.

    `likelihoods` has shape (outcomes, points), and `objective` a positive value for each point.
    """
    rows = np.vstack([likelihoods, objective])
    repeated = counts.stimuli[counts.passes > 1].sum()
    mixing = np.full(len(MU), 1 / len(MU))

    def refit(multiplier: float) -> float:
        """Move `mixing` to the optimum for this multiplier, and return its log likelihood."""
        nonlocal mixing
        mixing = fit_mixture(rows, np.append(counts.stimuli, multiplier), mixing)
        return float(counts.stimuli @ np.log(likelihoods @ mixing))

    scale = max(repeated, counts.stimuli.sum() / 100)
    refit(1000 * MIN_MULTIPLIER * scale)  # the smallest alone can stall short of the extreme
    best = refit(MIN_MULTIPLIER * scale)
    bound = float(_DEVIANCE @ mixing)

    @cache
    def profile(log_multiplier: float) -> tuple[float, float]:
        """Return the log of the likelihood lost over the loss allowed, and the deviance reached."""
        loss = max(best - refit(np.exp(log_multiplier)), 1e-12)
        return float(np.log(loss / LIKELIHOOD_DROP)), float(_DEVIANCE @ mixing)

    # Bracket the root in log λ. The loss grows about as λ², so each step lands just beyond it.
    previous = current = np.log(8 * np.sqrt(repeated))
    while profile(current)[0] * profile(previous)[0] > 0:
        if current > np.log(MAX_MULTIPLIER * repeated):  # the data allow the most extreme deviance
            return bound, profile(current)[1]
        miss = profile(current)[0]
        previous, current = current, current - np.clip(0.6 * miss + 0.05 * np.sign(miss), -2, 2)
    root = brentq(lambda log_multiplier: profile(log_multiplier)[0], previous, current, xtol=1e-3)
    return bound, profile(root)[1]
