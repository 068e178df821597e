"""The tests that a model is the oracle: do passes err together, and is it well calibrated?"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc, expit, fdtrc, gammainc

from fitlimits.scoring.ceiling import Oracle
from fitlimits.scoring.change import State
from fitlimits.scoring.means import Mean
from fitlimits.scoring.responses import Responses
from fitlimits.scoring.variance import residuals

OFFSET = 0.1  # added to a variance that divides, so that a few extreme predictions do not dominate
# A busy rater moves many trials alike, and the data cannot show it. So a shift and a slope in the
# log odds are taken to have at least these standard errors, except in counts of fixed stimuli.
CALIBRATION_ERRORS = np.array([0.2, 0.1])
_TINY = 1e-15


class PairsTest:
    """Both tests of a model of two options, whose residuals have a part `shared` between passes.

    Attributes:
        z_and_p: Of the pairs, one-sided. Their moments are known exactly, given the response before
            and the observer's state. With raters the model is first recalibrated to them.
        calibration_p: Of Cox's test, that a shift and a slope save no more deviance than by chance.
            Each saving is divided by a dispersion, as in quasi-likelihood.
        attenuation: As in `change.State`.
        allowance: The part of the squared distance that raters or a lasting shift may explain.
    """

    def __init__(self, oracle: Oracle, given: np.ndarray, shared: np.ndarray | None) -> None:
        responses, change = oracle.responses, oracle.change
        odds = np.log(given.clip(1e-300) / (1 - given).clip(_TINY))
        design = np.array([responses.sign, odds])  # how a shift and a slope move them
        refit, saved = _recalibrated(design, responses.count * 1.0)
        information = design * responses.counted((1 - given) * given) @ design.T + _TINY
        (shift, both), (_, slope) = information
        by_shift = min((responses.count @ residuals(responses, given)) ** 2 / shift, saved)
        savings, dispersion = np.array([by_shift, saved - by_shift]), np.ones(2)
        if responses.rater is not None:  # the dispersion is then that of the raters' scores
            scores = np.array([np.bincount(responses.rater, row * (1 - refit)) for row in design])
            raters = responses.trials**2 / (np.bincount(responses.rater) ** 2).sum()
            factor = np.trace(np.linalg.pinv(information) @ scores @ scores.T) / (2 - 2 / raters)
            self.calibration_p = float(fdtrc(2, raters - 1, saved / 2 / max(factor, 1)))
            given = refit

        del odds, design, refit  # a million trials then stay under a gigabyte
        given, state = change.fitted(given) if change else (given, State(0.0, 0 * given, 1.0, 0.0))
        if responses.rater is None:
            # Nor need a drift average out in one session: a shift may be as large as the drift.
            drift = 0 if shared is None else max(shared.sum() / 2, state.variance)
            unknown = CALIBRATION_ERRORS**2 * [shift, slope - both**2 / shift]
            if change or not responses.fixed:
                dispersion = np.maximum(unknown, [max(drift * responses.trials**2 / shift, 1), 1])
            self.calibration_p = float(chdtrc(2, (savings / dispersion).sum()))
        self.attenuation = state.attenuation
        totals = pair_terms(responses, given, state.shifts).sum(1)
        spread = responses.average(given * (1 - given))
        weights = (responses.passes > 1) * responses.pairs / 2 / (spread + OFFSET)
        if change:
            taken = weights / responses.repeat_weights.clip(1e-300) @ responses.sum(state.shared)
            inflation, relative = change.noise(spread)
            totals *= 1, inflation, inflation**1.5
            totals += -taken, relative * taken**2, 0
        # Pairs see a bad calibration too. Take off as much as raters and drift may explain.
        pardoned = np.clip(savings - 1, 2 - 2 * dispersion, 2 * dispersion - 2).sum()
        pardoned *= spread**2 / (responses.passes @ spread + 1e-12)
        totals[0] -= weights @ pardoned
        self.allowance = max(2 * responses.repeat_weights @ pardoned, 0)
        self.z_and_p = totals[0] / np.sqrt(max(totals[1], 1e-30)), float(pairs_p(totals))


def pair_terms(responses: Responses, given: np.ndarray, shifts: ArrayLike = 0.0) -> np.ndarray:
    """Return each stimulus's terms in the test of pairs, for two options: shape (3, stimuli).

    The first is the weighted sum of (y_a − p_a)·(y_b − p_b) over pairs of passes. The others are
    its exact variance and third moment if p = μ, where its mean is 0. Those are taken with any
    `shifts` added to each row's p.
    """

    def over_pairs(values: np.ndarray) -> np.ndarray:
        counted = responses.counted(values)
        return (responses.sum(counted) ** 2 - responses.sum(counted * values)) / 2

    scale = responses.sign / np.sqrt((1 - given) * given + OFFSET)
    products = over_pairs((1 - given) * scale)
    given = np.clip(responses.sign * shifts + given, 0, 1)
    second = (1 - given) * given * scale * scale
    thirds, seconds = over_pairs((1 - 2 * given) * scale * second), over_pairs(second)
    ones, threes = (responses.sum(responses.counted(x)) for x in (second, second**2 * second))
    triples = (6 * seconds - 2 * ones**2) * ones + 2 * threes  # by Newton's identities
    return np.array([products, seconds, thirds + triples]) * (responses.passes > 1)


def pairs_p(totals: np.ndarray) -> np.ndarray:
    """Return the one-sided p of summed `pair_terms`, by a scaled Poisson with the same moments.

    Under extreme predictions the sum does count a rare event, the lapse of two passes together,
    and that distribution is all but exact. Where events are many the sum is smooth, and gets a
    continuity correction of half a step.
    """
    total, variance, third = totals
    spread = np.sqrt(np.maximum(variance, 1e-30))
    rate = 1 / np.maximum(third / spread**3, 1e-3) ** 2
    events = rate + np.sqrt(rate) * total / spread + 0.5 * rate / (rate + 1)
    return gammainc(np.maximum(events, 1e-9), rate)


def excess_agreement(responses: Responses, given: np.ndarray) -> Mean:
    """Return how much more often another pass repeats a response than the model expects.

    Its mean is 0 for the oracle. It needs the probabilities of the responses given, and no others.
    """
    stimulus, _, count, _ = responses.tallies
    p, passes = responses.by_tally(given), responses.passes[stimulus]

    def contribution(count: np.ndarray) -> np.ndarray:
        return count / passes * ((count - 1) / np.maximum(passes - 1, 1) - p) / (p + OFFSET)

    values = np.bincount(stimulus, contribution(count))
    weights = responses.repeat_weights
    unseen = float(weights**2 @ (2 / responses.passes))  # one dissent more or less
    return replace(responses.mean(values, weights, contribution), unseen=unseen)


def _recalibrated(design: np.ndarray, count: np.ndarray) -> tuple[np.ndarray, float]:
    """Fit a shift and a slope. Return each row's new probability, and the deviance saved."""

    def likelihood(odds: np.ndarray) -> float:  # three times as fast as with SciPy's log_expit
        return count @ (np.minimum(odds, 0) - np.log1p(np.exp(-np.abs(odds))))

    start = best = likelihood(fitted := design[1])
    for _ in range(30):  # Newton's method, with steps halved until they gain
        missed = expit(-fitted)
        hessian = (design * (count * missed * (1 - missed))) @ design.T
        ridge, slopes = 1e-9 * (1 + np.trace(hessian)) * np.eye(2), design @ (count * missed)
        if (step := np.linalg.solve(hessian + ridge, slopes)) @ slopes < 1e-4:
            break
        while (gain := likelihood(moved := fitted + step @ design) - best) < -1e-6 * (1 - best):
            step /= 2
        fitted, best = moved, best + gain
    return 1 - missed, max(2 * (best - start) + min(step @ slopes, 1e-4), 0)
