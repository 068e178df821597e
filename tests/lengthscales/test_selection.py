import numpy as np
import pytest
from scipy import stats

from fitlimits.lengthscales.means import Cycle, Mean
from fitlimits.lengthscales.posterior import Histogram
from fitlimits.lengthscales.selection import (
    Candidate,
    averaged_interval,
    half_distance,
    probabilities,
)


def model(evidence, kernel="rbf", line=False, cycle=None, marginal=None):
    mean = Mean(line, cycle and Cycle(1 / cycle))
    return Candidate(kernel, mean, np.log(evidence), [marginal], *[None] * 4)


def test_the_interval_is_the_shortest_that_holds_95_percent():
    edges, skewed = np.linspace(0, 40, 4001), stats.gamma(4)
    marginal = Histogram(edges, np.diff(skewed.cdf(edges))[:, None])
    ends = averaged_interval([model(1, marginal=marginal)])[0] - np.log(half_distance("rbf"))
    assert np.diff(skewed.cdf(ends)) == pytest.approx(0.95, abs=1e-4)
    assert skewed.pdf(ends[0]) == pytest.approx(skewed.pdf(ends[1]), rel=0.15)


def test_each_departure_has_the_documented_prior_odds_of_one_to_six():
    models = [model(1), model(3, "matern12"), model(6, line=True), model(54, "matern32", True, 7)]
    assert probabilities(models) == pytest.approx(np.array([4, 2, 4, 1]) / 11)
