"""How much one parameter varies between people, by a normal random-effects model.

Person i's own value of the log parameter is the pooled estimate plus δᵢ ~ N(μ, τ²). The other
parameters stay at their pooled estimates, or are integrated out.
With Lᵢ(δ) that person's likelihood,

    p(τ | curves) ∝ p(τ) ∫ Πᵢ ∫ Lᵢ(δ)·N(δ | μ, τ²) dδ dμ,

where μ has a flat prior and τ a half-normal one. Both integrals are sums over `OFFSETS`.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

OFFSETS = 0.35 * np.sinh(np.linspace(-3, 3, 32))  # values of δ, closest together near 0
PRIOR_SCALE = 1.0  # of τ: people who differ by a factor of e would be no surprise
_SDS = np.arange(0.02, 2.5, 0.04)  # values of τ
_EDGES = np.concatenate([[-np.inf], (OFFSETS[1:] + OFFSETS[:-1]) / 2, [np.inf]])
# The probability of each offset's bin, as values of τ × values of μ × offsets.
_BINS = np.diff(ndtr((_EDGES - OFFSETS[:, None]) / _SDS[:, None, None]))


class BetweenPeople(NamedTuple):
    """A summary of the posterior.

    Attributes:
        variance: The mean of τ².
        median_sd, greatest_sd: The values that τ is under with a probability of 50% and 95%.
        centre, error: The mean and the standard deviation of μ.
    """

    variance: float
    median_sd: float
    greatest_sd: float
    centre: float
    error: float


def between_people(log_likelihoods: np.ndarray) -> BetweenPeople:
    """Summarise the posterior, given log Lᵢ(δ) as an array of people × `OFFSETS`."""
    finite = np.nan_to_num(log_likelihoods, nan=-np.inf)
    likelihoods = np.exp(finite - finite.max(1, keepdims=True))
    log_joint = np.array([np.log(each @ likelihoods.T + 1e-300).sum(1) for each in _BINS])
    log_joint -= (_SDS[:, None] / PRIOR_SCALE) ** 2 / 2
    joint = np.exp(log_joint - log_joint.max()) * np.gradient(OFFSETS)
    of_sd, of_centre = joint.sum(1) / joint.sum(), joint.sum(0) / joint.sum()
    centre = of_centre @ OFFSETS
    # With very many people μ's posterior lies within one bin, so the bin's own variance is added.
    variance = of_centre @ ((OFFSETS - centre) ** 2 + np.gradient(OFFSETS) ** 2 / 12)
    median, greatest = _SDS[np.searchsorted(of_sd.cumsum(), [0.5, 0.95])]
    return BetweenPeople(of_sd @ _SDS**2, median, greatest, centre, np.sqrt(variance))
