"""Bounds on the oracle's deviance that assume nothing about p(μ), and a confidence interval.

Let w be a law on a fine grid of μ, and L(w) the log likelihood of the counts, which is concave.
The sharp bounds are the extremes of the deviance among the laws that maximise L: a linear program,
whose constraints are the fitted cell probabilities. The interval takes the extremes among the laws
within χ²₁(0.95)/2 of that maximum.

One solver finds both. Maximising L(w) + pull·log(gain·w) is a mixture fit with one extra cell, and
gives the largest gain·w that its value of L allows. A faint pull only breaks ties, which solves the
linear program; a stronger one trades likelihood for gain.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.optimize import brentq, nnls
from scipy.special import chdtri

from fitlimits.oracle.counts import Counts
from fitlimits.oracle.deviance import CHANCE, expected_deviance

# Even in arcsin √μ, where binomial noise is uniform. It holds 0, ½ and 1.
MU = (1 - np.cos(np.linspace(0, np.pi, 401))) / 2
LIKELIHOOD_DROP = float(chdtri(1, 0.05)) / 2
FAINT, STRONG = 1e-7, 1e4  # pulls, for each repeated stimulus

_DEVIANCE = expected_deviance(MU)


@dataclass(frozen=True)
class SharpBounds:
    """Bounds on the oracle's deviance on one trial, and a 95% confidence interval around them."""

    lower: float
    upper: float
    interval: tuple[float, float]


def sharp_bounds(counts: Counts) -> SharpBounds:
    """Bound the deviance, for any observer and any mix of passes."""
    cells = counts.probabilities(MU)
    lower, low = _push(counts, cells, 2 * CHANCE - _DEVIANCE)
    upper, high = _push(counts, cells, CHANCE + _DEVIANCE)
    lower, upper = sorted((lower, upper))  # they can cross, by rounding, where they meet
    return SharpBounds(lower, upper, (min(low, lower), max(high, upper)))


def _push(counts: Counts, cells: np.ndarray, gain: np.ndarray) -> tuple[float, float]:
    """Return the deviance where `gain` is highest: at the best fit, and at the interval's edge."""
    rows = np.vstack([cells, gain])
    repeated = counts.stimuli[counts.passes > 1].sum()
    law = np.full(len(MU), 1 / len(MU))

    def refit(pull: float) -> float:
        nonlocal law
        law = _fit_mixture(rows, np.append(counts.stimuli, pull), law)
        return float(counts.stimuli @ np.log(cells @ law))

    scale = max(repeated, counts.stimuli.sum() / 100)
    refit(1000 * FAINT * scale)  # a faint pull alone can stall short of the extreme
    best = refit(FAINT * scale)
    bound = float(_DEVIANCE @ law)

    @cache
    def pulled(log_pull: float) -> tuple[float, float]:
        """Return the log of the likelihood lost over the loss allowed, and the deviance reached."""
        loss = max(best - refit(np.exp(log_pull)), 1e-12)
        return float(np.log(loss / LIKELIHOOD_DROP)), float(_DEVIANCE @ law)

    # The loss grows about as the square of the pull, so each step lands just beyond the edge.
    previous = log_pull = np.log(8 * np.sqrt(repeated))
    while pulled(log_pull)[0] * pulled(previous)[0] > 0:
        if log_pull > np.log(STRONG * repeated):  # the data allow the most extreme deviance
            return bound, pulled(log_pull)[1]
        miss = pulled(log_pull)[0]
        previous, log_pull = log_pull, log_pull - np.clip(0.6 * miss + 0.05 * np.sign(miss), -2, 2)
    edge = brentq(lambda log_pull: pulled(log_pull)[0], previous, log_pull, xtol=1e-3)
    return bound, pulled(edge)[1]


def _fit_mixture(rows: np.ndarray, weights: np.ndarray, law: np.ndarray) -> np.ndarray:
    """Maximise Σ weights·log(rows @ law) over laws, by Newton steps that NNLS keeps feasible."""
    share = weights / weights.sum()
    target = np.append(np.zeros(len(rows)), 1.0)
    for _ in range(500):
        relative = rows / (rows @ law)[:, None]
        slope = share @ relative
        if slope.max() < 1 + 1e-14:  # no atom would raise the likelihood
            return law
        # The step chooses among the present atoms and the most promising new ones.
        padded = np.concatenate([[-np.inf], slope, [-np.inf]])
        atoms = (law > 0) | ((slope >= padded[:-2]) & (slope >= padded[2:]))
        system = np.ones((len(rows) + 1, atoms.sum()))
        system[:-1] = np.sqrt(share)[:, None] * (relative[:, atoms] - 2)
        proposal = nnls(system, target, maxiter=100 * len(law))[0]
        step = -law
        step[atoms] += proposal / proposal.sum()
        change = relative @ step
        # No cell may lose nine tenths of its probability at once: the quadratic model underrates
        # that cost, and would need many steps to undo it.
        length = 0.9 / max(-change.min(), 0.9)
        while (rise := share @ np.log1p(length * change)) < 0.1 * length * (share @ change):
            length /= 2
            if length < 1e-6:
                return law
        law = law + length * step
        if rise < 1e-15:
            return law
    raise ArithmeticError("the nonparametric fit of p(μ) did not converge")
