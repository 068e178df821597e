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
    NOISE,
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

# A person's log ratio of noise to signal, and their log signal sd less the pooled one. The pooled
# noise is no guide: it may be at its floor, or swollen by misfit.
LOG_NOISES = np.array([-9, -7.5, -6, -5.3, -4.6, *np.arange(-4, 1, 0.4)])
SIGNAL_OFFSETS = np.array([-1.6, -1.1, -0.7, -0.4, -0.18, 0, 0.18, 0.4, 0.7, 1.1, 1.6])
ROUNDS = 20  # of learning the distribution over those grids
BLOCKS = 10  # of people, which the jackknife leaves out in turn
MOST_REFITTED = 200  # people; the jackknife's error is scaled down from so many
_FLAT = np.outer(np.gradient(LOG_NOISES), np.gradient(SIGNAL_OFFSETS)).ravel()
_FLAT /= _FLAT.sum()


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
    marginal, posteriors = _with_learned_sds(likelihoods)
    found, unaided = between_people(np.log(marginal)), likelihoods @ _FLAT + 1e-300

    # The posterior takes the learned distribution as known. Two other errors do not.
    error = max(_jackknife_error(likelihoods), between_people(np.log(unaided)).error)
    alone = unaided * np.gradient(OFFSETS) / (unaided @ np.gradient(OFFSETS))[:, None]
    within = np.sum(1 / (alone @ OFFSETS**2 - (alone @ OFFSETS) ** 2).clip(1e-6)) ** -0.5
    means = posteriors @ OFFSETS
    shifts = (means.mean() - means) * error / max(np.linalg.norm(means - means.mean()), 1e-300)
    by_person = dict[tuple[str, ...], float](zip(zip(people), shifts, strict=True))
    value = parameters[OWN] + found.centre
    return JackknifeEstimate(value, False, by_person, 0.0, within, count - 1), found.median_sd


def _jackknife_error(likelihoods: np.ndarray) -> float:
    """Return the standard error of the centre, from refits that learn the sds again."""
    sample = likelihoods[:: -(-len(likelihoods) // MOST_REFITTED)]
    blocks = min(len(sample), BLOCKS)
    kept = (sample[np.arange(len(sample)) % blocks != block] for block in range(blocks))
    centres = [between_people(np.log(_with_learned_sds(own)[0])).centre for own in kept]
    return float(np.std(centres) * np.sqrt((blocks - 1) * len(sample) / len(likelihoods)))


def _with_learned_sds(likelihoods: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each person's likelihood and posterior, both as people × `OFFSETS`.

    By expectation–maximisation, a person's prior for the two sds becomes the mean of the others'
    posteriors, with one flat distribution among them.
    """
    others, population = np.tile(_FLAT, (len(likelihoods), 1)), np.gradient(OFFSETS)
    for _ in range(ROUNDS):
        own = population.astype(np.float32) @ likelihoods * others + 1e-300
        own /= own.sum(1, keepdims=True)
        others = (own.sum(0) - own + _FLAT) / len(likelihoods)
        marginal = (likelihoods @ others[..., None].astype(np.float32))[..., 0].astype(
            float
        ) + 1e-300
        posteriors = marginal * population / (marginal @ population)[:, None]
        population = posteriors.mean(0)
    return marginal, posteriors


def _likelihoods(likelihood: ConditionalLikelihood, parameters: np.ndarray) -> np.ndarray:
    """Return people × `OFFSETS` × pairs of noise and signal sd, over each person's largest."""
    variances, parts = parameters[VARIANCE] * np.exp(2 * SIGNAL_OFFSETS), []
    for noise in LOG_NOISES:
        moved = parameters[:, None].repeat(len(OFFSETS), 1)
        moved[NOISE] = noise
        moved[OWN] += OFFSETS
        sums = Sums(*likelihood.sums(moved[GIVEN_NOISE:])[..., None])
        values = sums.log_likelihood(parameters[MEAN], parameters[SLOPE], variances)
        parts.append(np.nan_to_num(values, nan=-np.inf).clip(-1e30).astype(np.float32))
    joined = np.concatenate(parts, axis=2)
    joined -= joined.max((1, 2), keepdims=True)
    return np.exp(joined, out=joined)
