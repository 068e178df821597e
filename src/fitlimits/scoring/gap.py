"""A model's deviance above the oracle's, 2·KL(μ‖p) a trial, and the test that there is none."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import chdtrc, expit, fdtrc, gammainc, log_expit

from fitlimits.intervals import Interval
from fitlimits.scoring.means import Mean
from fitlimits.scoring.responses import Responses
from fitlimits.scoring.variance import residuals

PAIRS_LEVEL = 0.9  # the part of the test's level spent on the pairs; the deviance has the rest
OFFSET = 0.1  # added to a variance that divides, so that a few extreme predictions do not dominate
_TINY = 1e-15


class Bound(Protocol):
    """An estimate with confidence limits: a mean over stimuli, or a total over observers."""

    @property
    def value(self) -> float: ...

    def interval(self, tail: float) -> Interval: ...


class GapBounds(NamedTuple):
    """Estimates of lower and of upper bounds on the gap. The first of each suits a poor model.

    `floor` is the gap if the model's mean prediction for each stimulus were μ. It is None, which
    stands for 0, unless the predictions differ between passes. Then it can be negative.
    """

    lower: list[Mean]
    upper: list[Mean]
    floor: Mean | None


def gap_interval(lower: Sequence[Bound], upper: Sequence[Bound], floor: Bound | None) -> Interval:
    """Return the tightest confidence limits of `GapBounds`, which share 2.5% a side (Bonferroni).

    An upper bound that chance has put under the floor is moved up to it. Otherwise lucky responses
    would leave an interval of no width.
    """
    lower, least = ([*lower, floor], floor.value) if floor else (lower, 0.0)
    low = max(bound.interval(0.025 / len(lower)).low for bound in lower)
    high = min(
        bound.interval(0.025 / len(upper)).high + max(least - bound.value, 0) for bound in upper
    )
    return Interval(*sorted((low if floor else max(low, 0.0), high)))


def divergence_factors(responses: Responses, steady: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the least and the most that KL(μ‖p) / (μ − p)² can be, for each stimulus.

    This is for two options, where they depend on the `steady` predictions p alone.
    """
    p = np.clip(responses.average(np.minimum(steady, 1 - steady)), _TINY, 0.5 - 1e-6)
    return np.log((1 - p) / p) / (1 - 2 * p), -np.log1p(-p) / p**2


def steady_predictions(responses: Responses, given: np.ndarray) -> np.ndarray:
    """Return what a model would have `given`, had it made its mean prediction on each pass.

    With over two options a prediction goes with its response, so only like responses are averaged.
    """
    if responses.options > 2:
        return responses.by_tally(given)[responses.tallies.of_row]
    both = (np.where(responses.option == option, given, 1 - given) for option in (0, 1))
    return np.array([responses.average(p) for p in both])[responses.option, responses.stimulus]


def joint_p(pairs: float, other: float) -> float:
    """Join the p of the pairs and that of the deviance, by Bonferroni's rule with weights."""
    return min(1.0, pairs / PAIRS_LEVEL, other / (1 - PAIRS_LEVEL))


def pair_terms(
    responses: Responses, given: np.ndarray, shifts: np.ndarray | float = 0.0
) -> np.ndarray:
    """Return each stimulus's terms in the test of pairs, for two options: shape (3, stimuli).

    The first is the weighted sum of (y_a − p_a)·(y_b − p_b) over pairs of passes. The others are
    its exact variance and third moment if p = μ, where its mean is 0. Those are taken with any
    `shifts` added to each row's p.
    """
    scale = 1 / np.sqrt(given * (1 - given) + OFFSET)
    errors = scale * residuals(responses, given)
    given = np.clip(given + (2 * responses.option - 1) * shifts, 0, 1)
    variance = given * (1 - given)
    second = scale**2 * variance
    third = scale * second * (2 * responses.option - 1) * (1 - 2 * given)

    def total(values: np.ndarray) -> np.ndarray:
        return responses.sum(responses.count * values)

    def over_pairs(values: np.ndarray) -> np.ndarray:
        return (total(values) ** 2 - total(values**2)) / 2

    ones, twos, threes = total(second), total(second**2), total(second**2 * second)
    triples = ones**2 * ones - 3 * ones * twos + 2 * threes
    terms = np.array([over_pairs(errors), (ones**2 - twos) / 2, over_pairs(third) + triples])
    return terms * (responses.passes > 1)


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


class Refit(NamedTuple):
    """What a model would have `given` with the best shift and slope.

    `saved` is the deviance that the shift saves, and what the slope saves beyond it: shape (2,).
    """

    given: np.ndarray
    saved: np.ndarray


def recalibrated(responses: Responses, given: np.ndarray) -> Refit:
    """Fit a shift and a slope to the log odds of a model of two options."""
    design, count = _calibration_design(responses, given), responses.count
    odds = design[1]
    fitted = odds
    start = best = count @ log_expit(odds)
    for _ in range(30):  # Newton's method, with steps halved until they gain
        missed = expit(-fitted)
        hessian = (design * (count * missed * (1 - missed))) @ design.T
        ridge = 1e-9 * (1 + np.trace(hessian)) * np.eye(2)
        step = np.linalg.solve(hessian + ridge, design @ (count * missed)) @ design
        while (gain := count @ log_expit(fitted + step) - best) < -1e-6 * (1 - best):
            step /= 2
        fitted, best = fitted + step, best + gain
        if gain < 1e-4:
            break
    saved, score = max(2 * (best - start), 0), count @ residuals(responses, given)
    by_shift = min(score**2 / (count @ (given * (1 - given)) + _TINY), saved)
    return Refit(expit(fitted), np.array([by_shift, saved - by_shift]))


def calibration_p(
    responses: Responses, refit: Refit, dispersion: np.ndarray | float = 1.0
) -> float:
    """Cox's test: does the `refit` save more deviance than chance would?

    Each part of it is divided by its `dispersion`, as in quasi-likelihood. With raters that is
    estimated instead, as the variance of their scores over the binomial one.
    """
    if responses.rater is None:
        return float(chdtrc(2, (refit.saved / dispersion).sum()))
    design, missed = _calibration_design(responses, refit.given), 1 - refit.given
    scores = np.array([np.bincount(responses.rater, row * missed) for row in design])
    information = (design * (refit.given * missed)) @ design.T
    raters = responses.trials**2 / (np.bincount(responses.rater) ** 2).sum()  # if equally busy
    dispersion = np.trace(np.linalg.pinv(information) @ scores @ scores.T) / 2 / (1 - 1 / raters)
    return float(fdtrc(2, raters - 1, refit.saved.sum() / 2 / max(dispersion, 1)))


def _calibration_design(responses: Responses, given: np.ndarray) -> np.ndarray:
    """Return how a shift and a slope move the log odds of each row's option: shape (2, rows)."""
    given = np.clip(given, 1e-300, 1 - _TINY)
    return np.array([2.0 * responses.option - 1, np.log(given / (1 - given))])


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
