import numpy as np
import pytest
from scipy.stats import norm

from fitlimits.human_kernel.heterogeneity import OFFSETS, PRIOR_SCALE, between_people


@pytest.mark.parametrize(("people", "spread"), [(5, 0), (5, 0.8), (40, 0.5)])
def test_normal_likelihoods_give_the_posterior_of_a_random_effects_model(people, spread):
    error, sds = 0.3, np.linspace(0, 2.5, 2000)
    estimates = np.random.default_rng(0).normal(0, np.hypot(spread, error), people)
    found = between_people(norm.logpdf(estimates[:, None], OFFSETS, error))
    total = sds**2 + error**2  # with the mean integrated out, the posterior has a closed form
    posterior = total ** (-(people - 1) / 2) * np.exp(-people * estimates.var() / total / 2)
    posterior *= norm.pdf(sds, 0, PRIOR_SCALE)
    posterior /= posterior.sum()
    assert found.variance == pytest.approx(posterior @ sds**2, rel=0.05)
    assert found.greatest_sd == pytest.approx(np.interp(0.95, posterior.cumsum(), sds), abs=0.04)
