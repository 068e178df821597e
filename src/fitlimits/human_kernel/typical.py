"""The median person's lengthscale, by the random-effects model of `heterogeneity.py`.

The fit to everyone hangs on the roughest drawers, and its noise takes up their misfit. So here each
person also has a signal sd and a noise of their own. Those are integrated out over a grid, under a
distribution that is learned from the other people (empirical Bayes). The given points' noise, which
everyone shares, is fitted again under this model.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize_scalar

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
from fitlimits.human_kernel.heterogeneity import OFFSETS, BetweenPeople, between_people
from fitlimits.human_kernel.solver import Sums
from fitlimits.human_kernel.uncertainty import JackknifeEstimate

# A person's log ratio of noise to signal, and their log signal sd less the pooled one. The pooled
# noise is no guide: it may be at its floor, or swollen by misfit.
LOG_NOISES = np.array([-9, -7.5, -6, -5.3, -4.6, *np.arange(-4, 1, 0.4)])
SIGNAL_OFFSETS = np.array([-1.6, -1.1, -0.7, -0.4, -0.18, 0, 0.18, 0.4, 0.7, 1.1, 1.6])
ROUNDS = 20  # of learning the distribution over those grids
BLOCKS = 10  # of people, which the jackknife leaves out in turn
MOST_REFITTED = 200  # people; the jackknife's error is scaled down from so many
MOST_SEARCHED, NEAREST = 60, 12  # people, and drawn points of a curve, that fit the given noise
UNPAIRED = 1 / 8  # of the variance is each condition's own, from fitting how given points are read
_FLAT = np.outer(np.gradient(LOG_NOISES), np.gradient(SIGNAL_OFFSETS)).ravel()
_FLAT /= _FLAT.sum()


def typical_lengthscale(
    curves: Sequence[Curve], people: Sequence[str], family: Family, parameters: np.ndarray
) -> tuple[JackknifeEstimate, BetweenPeople]:
    """Return the median person's lengthscale, and how the log lengthscale varies over people.

    Args:
        curves: Everyone's curves.
        people: The name of each `Curve.person`.
        family: A family with one lengthscale.
        parameters: Its fit to everyone, as a flat array.

    Returns:
        The estimate, on the standard scale of x, and the posterior of the sd. Each person's
        shift is in proportion to their own log lengthscale, so that comparisons can pair people.
    """
    count = len(people)
    likelihood = ConditionalLikelihood(curves, family, count)
    given_noise = _best_given_noise(curves, family, parameters)
    likelihoods = _likelihoods(likelihood, parameters, given_noise)[0]
    marginal, posteriors = _with_learned_sds(likelihoods)
    found, unaided = between_people(np.log(marginal)), likelihoods @ _FLAT + 1e-300

    # The posterior takes the learned distribution as known. Two other errors do not.
    error = max(_jackknife_error(likelihoods), between_people(np.log(unaided)).error)
    alone = unaided * np.gradient(OFFSETS) / (unaided @ np.gradient(OFFSETS))[:, None]
    within = np.sum(1 / (alone @ OFFSETS**2 - (alone @ OFFSETS) ** 2).clip(1e-6)) ** -0.5
    means = posteriors @ OFFSETS
    unpaired = UNPAIRED * error**2 * any(curve.given for curve in curves)
    shifts = means.mean() - means
    shifts *= np.sqrt(error**2 - unpaired) / max(np.linalg.norm(shifts), 1e-300)
    by_person = dict[tuple[str, ...], float](zip(zip(people), shifts, strict=True))
    value = parameters[OWN] + found.centre
    estimate = JackknifeEstimate(value, False, by_person, 0.0, within, count - 1, unpaired=unpaired)
    return estimate, found


def _best_given_noise(curves: Sequence[Curve], family: Family, parameters: np.ndarray) -> float:
    """Return the given points' log noise ratio that maximises the marginal likelihood.

    It shows in the drawn points that are nearest to the given ones, so only those are used.
    """
    people = sorted({curve.person for curve in curves if curve.given})
    if not people:
        return parameters[GIVEN_NOISE]
    numbers = {own: n for n, own in enumerate(people[:: -(-len(people) // MOST_SEARCHED)])}
    sample = [_nearest(c, numbers[c.person]) for c in curves if c.given and c.person in numbers]
    likelihood = ConditionalLikelihood(sample, family, len(numbers))

    def loss(given_noise: float) -> float:
        likelihoods, scale = _likelihoods(likelihood, parameters, given_noise)
        marginal, posteriors = _with_learned_sds(likelihoods)
        return -scale - np.log(marginal @ posteriors.mean(0)).sum()

    bounds = LOG_NOISES[0], max(parameters[GIVEN_NOISE], LOG_NOISES[-1])
    return minimize_scalar(loss, bounds=bounds, options={"xatol": 0.3}).x


def _nearest(curve: Curve, person: int) -> Curve:
    """Return the given points and the NEAREST drawn ones, as a curve of this `person`."""
    distances = abs(curve.x[:, None] - curve.x[: curve.given]).min(1)
    kept = np.sort(np.argsort(distances, kind="stable")[: curve.given + NEAREST])
    return Curve(person, curve.x[kept], curve.y[kept], curve.given)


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


def _likelihoods(
    likelihood: ConditionalLikelihood, parameters: np.ndarray, given_noise: float
) -> tuple[np.ndarray, float]:
    """Return people × `OFFSETS` × pairs of noise and signal sd, over each person's largest.

    The second result is the sum of the logs of those largest likelihoods.
    """
    variances, parts = parameters[VARIANCE] * np.exp(2 * SIGNAL_OFFSETS), []
    for noise in LOG_NOISES:
        moved = parameters[:, None].repeat(len(OFFSETS), 1)
        moved[GIVEN_NOISE], moved[NOISE] = given_noise, noise
        moved[OWN] += OFFSETS
        sums = Sums(*likelihood.sums(moved[GIVEN_NOISE:])[..., None])
        values = sums.log_likelihood(parameters[MEAN], parameters[SLOPE], variances)
        parts.append(np.nan_to_num(values, nan=-np.inf).clip(-1e30).astype(np.float32))
    joined = np.concatenate(parts, axis=2)
    joined -= (largest := joined.max((1, 2), keepdims=True))
    return np.exp(joined, out=joined), largest.sum(dtype=float)
