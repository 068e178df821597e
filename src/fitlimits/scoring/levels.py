"""The variance share on a few fixed levels, such as those of a psychometric function.

So few stimuli say little about the spread of an estimate, but the binomial variance does. Let D be
a model's squared distance from μ, V the variance of μ, and P the model's squared distance from the
mean of μ. The μ at which D = r·V form a sphere, on which the gradient of D − r·V has the squared
length 4·r·P. So the estimate of D − r·V is a scaled noncentral χ² whose moments are free of the
unknown V. That gives a score test of each shortfall r, and the interval holds those that stand.

Distances are summed over the two options, and a `correction` is what a change has added to each.
"""

import numpy as np

from fitlimits.intervals import Z95, Interval
from fitlimits.scoring.means import ENOUGH_UNITS, Mean
from fitlimits.scoring.responses import Responses

_STEPS = np.geomspace(1e-6, 1e3, 160)  # from the estimate of r


def are_levels(responses: Responses) -> bool:
    """Say whether these are two options, and too few fixed stimuli to measure a spread between."""
    binomial = responses.fixed and responses.options == 2 and responses.rater is None
    return binomial and len(responses.passes) < ENOUGH_UNITS


def margin(
    responses: Responses, correction: Mean | None, variance: float, threshold: float
) -> float:
    """Return by how many standard errors the estimated Var(μ) is clearly over `threshold`."""
    weights, rates = responses.repeat_weights, responses.positives / responses.passes
    mean = weights @ rates
    noise = weights * mean * (1 - mean) / responses.passes  # as if the levels were alike
    gradient, excess = (rates - mean)[None], variance - threshold
    z = _z(responses, correction, excess, noise, gradient, threshold / 2, own=1.0, common=-1.0)
    return float(z[0] - Z95)


def share_interval(
    responses: Responses,
    correction: Mean | None,
    given: np.ndarray,
    distance: float,
    variance: float,
) -> Interval | None:
    """Return the 95% interval of 1 − distance / variance, or None if it has no end.

    `given` is the probability that the model gave to each row's option.
    """
    weights, passes = responses.repeat_weights, responses.passes
    rates = responses.positives / passes
    p, mean = responses.average(np.where(responses.option, given, 1 - given)), weights @ rates
    smooth = (responses.positives + 1) / (passes + 2)  # a unanimous level has noise too
    noise = weights * smooth * (1 - smooth) / passes
    shortfalls = distance / variance + np.append(_STEPS, -_STEPS)
    r = np.maximum(shortfalls, 0)  # no μ has less, so those get the spread at 0
    gradient = rates - p - r[:, None] * (rates - mean)
    excess, length = distance - shortfalls * variance, r * (weights @ (p - mean) ** 2)
    z = _z(responses, correction, excess, noise, gradient, length, 1 - r, r)
    against = np.maximum.accumulate(z.reshape(2, -1) * [[-1], [1]], axis=1)
    if against[:, -1].min() < Z95:
        return None
    sides = zip(against, shortfalls.reshape(2, -1), strict=True)
    return Interval(*(1 - float(np.interp(Z95, *side)) for side in sides))


def _z(
    responses: Responses,
    correction: Mean | None,
    excess: float | np.ndarray,
    noise: np.ndarray,
    gradient: np.ndarray,
    length: float | np.ndarray,
    own: float | np.ndarray,
    common: float | np.ndarray,
) -> np.ndarray:
    """Return the normal deviate of a quadratic form of the rates, under each hypothesis.

    With the weights w, the form's matrix is own·diag(w) + common·w·wᵀ.

    Args:
        excess: The form's estimate, less its value under the hypothesis.
        noise: The sampling variance of each level's rate, times its weight.
        gradient: The direction of the form's gradient, with shape (hypotheses, levels).
        length: The weighted sum of squares of half that gradient, under the hypothesis.
        own: The coefficient of each level's squared rate.
        common: That of the squared mean rate.
    """
    weights, passes = responses.repeat_weights, responses.passes
    squares = gradient**2 + 1e-30
    along = squares @ (weights * noise) / (squares @ weights)
    diagonal = (np.reshape(own, (-1, 1)) + np.outer(common, weights)) * noise
    across = (weights @ noise) ** 2 - weights**2 @ noise**2
    second = 4 * along * length + 2 * diagonal**2 @ (passes / np.maximum(passes - 1, 1)) + 1e-30
    second += 2 * common**2 * across + (own * (correction.error if correction else 0) / 2) ** 2
    skew = (24 * own * along**2 * length + 8 * np.vecdot(diagonal**2, diagonal)) / second**1.5
    t = excess / 2 / np.sqrt(second)
    root = np.cbrt(1 + skew * t / 2)  # Wilson and Hilferty's, in a form safe at no skew
    return 3 * t / (root**2 + root + 1) + skew / 6
