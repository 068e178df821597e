"""The median person's lengthscale, by the random-effects model of `heterogeneity.py`.

The fit to everyone hangs on the roughest drawers, and its noise takes up their misfit. So here each
person also has a signal sd and a noise of their own. Those are integrated out over a grid, under a
distribution that is learned from the other people (empirical Bayes).
"""

from collections.abc import Sequence

import numpy as np

from fitlimits.human_kernel.conditional import (
    GIVEN_NOISE,
    MEAN,
    OWN,
    SLOPE,
    VARIANCE,
    ConditionalLikelihood,
    Curve,
)
from fitlimits.human_kernel.families import Family
from fitlimits.human_kernel.heterogeneity import OFFSETS, between_people
from fitlimits.human_kernel.solver import Sums
from fitlimits.human_kernel.uncertainty import JackknifeEstimate

# A person's log noise ratios and log signal sd, less the pooled ones. Both grids hold 0.
NOISE_OFFSETS = np.array([-3, -2.2, -1.5, -0.9, -0.4, 0, 0.4, 0.9, 1.5])
SIGNAL_OFFSETS = np.array([-1.6, -1.1, -0.7, -0.4, -0.18, 0, 0.18, 0.4, 0.7, 1.1, 1.6])
ROUNDS = 20  # of learning the distribution over those grids, from a flat one


def typical_lengthscale(
    curves: Sequence[Curve], people: Sequence[str], family: Family, parameters: np.ndarray
) -> tuple[JackknifeEstimate, float]:
    """Return the median person's lengthscale, and the sd of the log lengthscale over people.

    Args:
        curves: Everyone's curves.
        people: The name of each `Curve.person`.
        family: A family with one lengthscale.
        parameters: Its fit to everyone, as a flat array.

    Returns:
        The estimate, on the standard scale of x, and the posterior median of the sd. Each person's
        shift is in proportion to their own log lengthscale, so that comparisons can pair people.
    """
    count = len(people)
    likelihoods = _likelihoods(ConditionalLikelihood(curves, family, count), parameters)
    flat = np.outer(np.gradient(NOISE_OFFSETS), np.gradient(SIGNAL_OFFSETS)).ravel()
    flat /= flat.sum()
    others, population = np.tile(flat, (count, 1)), np.gradient(OFFSETS)
    unaided = likelihoods @ flat + 1e-300
    for _ in range(ROUNDS):
        own = population @ likelihoods * others + 1e-300
        own /= own.sum(1, keepdims=True)
        others = (own.sum(0) - own + flat) / count
        marginal = (likelihoods @ others[..., None])[..., 0] + 1e-300
        posteriors = marginal * population / (marginal @ population)[:, None]
        population = posteriors.mean(0)
    found = between_people(np.log(marginal))

    # What was learned from the others is uncertain too, so the errors take no credit for it.
    error = max(found.error, between_people(np.log(unaided)).error)
    alone = unaided * np.gradient(OFFSETS) / (unaided @ np.gradient(OFFSETS))[:, None]
    within = np.sum(1 / (alone @ OFFSETS**2 - (alone @ OFFSETS) ** 2).clip(1e-6)) ** -0.5
    means = posteriors @ OFFSETS
    shifts = (means.mean() - means) * error / max(np.linalg.norm(means - means.mean()), 1e-300)
    by_person = dict[tuple[str, ...], float](zip(zip(people), shifts, strict=True))
    value = parameters[OWN] + found.centre
    return JackknifeEstimate(value, False, by_person, 0.0, within, count - 1), found.median_sd


def _likelihoods(likelihood: ConditionalLikelihood, parameters: np.ndarray) -> np.ndarray:
    """Return people × `OFFSETS` × pairs of noise and signal offsets, over each person's largest."""
    variances, parts = parameters[VARIANCE] * np.exp(2 * SIGNAL_OFFSETS), []
    for noise in NOISE_OFFSETS:
        moved = parameters[:, None].repeat(len(OFFSETS), 1)
        moved[GIVEN_NOISE:OWN] += noise
        moved[OWN] += OFFSETS
        sums = Sums(*likelihood.sums(moved[GIVEN_NOISE:])[..., None])
        values = sums.log_likelihood(parameters[MEAN], parameters[SLOPE], variances)
        parts.append(np.nan_to_num(values, nan=-np.inf).clip(-1e30).astype(np.float32))
    joined = np.concatenate(parts, axis=2)
    joined -= joined.max((1, 2), keepdims=True)
    return np.exp(joined, out=joined)
