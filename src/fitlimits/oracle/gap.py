"""A model's deviance above the oracle's, 2·KL(μ‖p) a trial, and the test that there is none."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, expit, gammainc, log_expit

from fitlimits.oracle.estimates import Estimate
from fitlimits.oracle.responses import Responses
from fitlimits.oracle.variance import distances, residuals

PAIRS_LEVEL = 0.9  # the part of the test's level spent on the pairs; the deviance has the rest
GUARD = 0.1  # keeps a few extreme predictions from ruling the pairs
_TINY = 1e-15


class GapBounds(NamedTuple):
    """Estimates of bounds on the gap on one trial. The first of each side suits a poor model.

    `floor` is the gap if the model's mean prediction for each stimulus were μ. It is None, which
    stands for 0, unless the predictions differ between passes. Then it can be negative.
    """

    lower: list[Estimate]
    upper: list[Estimate]
    floor: Estimate | None

    def interval(self) -> tuple[float, float]:
        """Return the tightest of the limits. They share 2.5% a side, so the level is 95%.

        An upper bound that chance has put under the floor is moved up to it. Otherwise lucky
        responses would leave an interval of no width.
        """
        lower, floor = self.lower, 0.0
        if self.floor:
            lower, floor = [*lower, self.floor], self.floor.value
        low = max(bound.interval(0.025 / len(lower))[0] for bound in lower)
        high = min(
            bound.interval(0.025 / len(self.upper))[1] + max(floor - bound.value, 0)
            for bound in self.upper
        )
        low, high = sorted((low if self.floor else max(low, 0.0), high))
        return low, high


def gap_bounds(
    responses: Responses, given: np.ndarray, deviance: Estimate, oracle: tuple[Estimate, Estimate]
) -> GapBounds:
    """Bound the gap of a model that has `given` each row's option this chance.

    Its `deviance` less the bounds on the `oracle` suits a poor model. For a good one the squared
    distances do better, since KL lies between two multiples of (μ − p)² that depend on p alone.
    That holds for one p a stimulus, so they get the mean, and the floor makes up the difference.
    """
    steady = steady_predictions(responses, given)
    apart = distances(responses, steady)
    if responses.options > 2:  # Pinsker's inequality needs no p, and has no counterpart above
        lower, upper = [apart.mean(apart.least) * 2], []
    else:
        p = responses.sum(responses.count * np.minimum(steady, 1 - steady)) / responses.passes
        p = np.clip(p, _TINY, 0.5 - 1e-6)
        lower = [apart.mean(apart.least, np.log((1 - p) / p) / (1 - 2 * p))]
        upper = [apart.mean(apart.most, -np.log1p(-p) / p**2)]
    floor = None
    if np.abs(given - steady).max() > 1e-9:
        floor = deviance - responses.deviance(steady)
        lower, upper = ([bound - floor * -1 for bound in side] for side in (lower, upper))
    return GapBounds([deviance - oracle[1], *lower], [deviance - oracle[0], *upper], floor)


def steady_predictions(responses: Responses, given: np.ndarray) -> np.ndarray:
    """Return the chance of each row's option, had the model made its mean prediction on each pass.

    With over two options a prediction goes with its response, so only like responses are averaged.
    """
    if responses.options > 2:
        return responses.by_tally(given)[responses.tallies.of_row]
    both = (np.where(responses.option == option, given, 1 - given) for option in (0, 1))
    means = np.array([responses.sum(responses.count * p) / responses.passes for p in both])
    return means[responses.option, responses.stimulus]


def joint_p(pairs: float, other: float) -> float:
    """Join the p of the pairs and that of the deviance, by Bonferroni's rule with weights."""
    return min(1.0, pairs / PAIRS_LEVEL, other / (1 - PAIRS_LEVEL))


def pair_terms(responses: Responses, given: np.ndarray) -> np.ndarray:
    """Return three rows, with a column for each stimulus.

    The first is the weighted sum of (y_a − p_a)·(y_b − p_b) over pairs of passes. The others are
    its exact variance and third moment if p = μ, where its mean is 0.
    """
    variance = given * (1 - given)
    scale = 1 / np.sqrt(variance + GUARD)
    errors = scale * residuals(responses, given)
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
    """Return the one-sided p of summed `pair_terms`, from the Poisson law with the same moments.

    Under extreme predictions the sum does count a rare event, the lapse of two passes together,
    and that law is all but exact. Where events are many the sum is smooth, and gets half a step.
    """
    total, variance, third = totals
    spread = np.sqrt(np.maximum(variance, 1e-30))
    rate = 1 / np.maximum(third / spread**3, 1e-3) ** 2
    events = rate + np.sqrt(rate) * total / spread + 0.5 * rate / (rate + 1)
    return gammainc(np.maximum(events, 1e-9), rate)


def calibration_p(responses: Responses, given: np.ndarray) -> float:
    """Cox's test: would a shift and a slope on the model's log odds lower its deviance?"""
    given = np.clip(given, 1e-300, 1 - _TINY)
    odds, count = np.log(given / (1 - given)), responses.count  # of the option that was chosen
    design = np.array([2.0 * responses.option - 1, odds])
    fitted = odds
    start = best = count @ log_expit(odds)
    for _ in range(30):  # Newton's method, with steps halved until they gain
        missed = expit(-fitted)
        curvature = (design * (count * missed * (1 - missed))) @ design.T
        ridge = 1e-9 * (1 + np.trace(curvature)) * np.eye(2)
        step = np.linalg.solve(curvature + ridge, design @ (count * missed)) @ design
        while (gain := count @ log_expit(fitted + step) - best) < -1e-6 * (1 - best):
            step /= 2
        fitted, best = fitted + step, best + gain
        if gain < 1e-4:
            break
    return float(chdtrc(2, max(2 * (best - start), 0)))


def agreement_p(responses: Responses, given: np.ndarray) -> float:
    """Test that another pass repeats a response as often as the model finds that response likely.

    This needs the chances of the responses given, and no others.
    """
    stimulus, _, count, _ = responses.tallies
    p, passes = responses.by_tally(given), responses.passes[stimulus]

    def part(count: np.ndarray) -> np.ndarray:
        return count / passes * ((count - 1) / np.maximum(passes - 1, 1) - p) / (p + GUARD)

    values = np.bincount(stimulus, part(count))
    weights = responses.repeat_weights
    unseen = float(weights**2 @ (2 / responses.passes))  # one dissent more or less
    return replace(responses.mean(values, weights, part), unseen=unseen).p_not_zero()
