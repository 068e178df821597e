import numpy as np
import pytest
from scipy import stats

from fitlimits.lengthscales.means import Cycle, Mean
from fitlimits.lengthscales.posterior import Histogram
from fitlimits.lengthscales.selection import (
    PRIOR_ODDS,
    Candidate,
    averaged,
    probabilities,
)


def model(evidence, kernel="rbf", line=False, cycle=None, marginal=None):
    mean = Mean(line, cycle and Cycle(1 / cycle))
    return Candidate(kernel, mean, np.log(evidence), [marginal], *[None] * 4)


def test_the_average_mixes_the_models_on_the_scale_of_the_half_distance():
    edges = np.linspace(-8, 8, 1601)
    marginal = Histogram(edges, np.diff(stats.norm.cdf(edges))[:, None])
    models = [model(1, marginal=marginal), model(1 / PRIOR_ODDS, "matern12", marginal=marginal)]
    points, shift = np.linspace(-2, 2, 9), np.log(np.log(2) / np.sqrt(np.log(4)))
    expected = (stats.norm.cdf(points) + stats.norm.cdf(points - shift)) / 2
    assert averaged(models, "rbf")[0].cdf(points) == pytest.approx(expected, abs=1e-4)


def test_the_prior_odds_are_those_documented():
    models = [model(1), model(5, "matern12"), model(5, line=True), model(250, "matern32", True, 7)]
    assert probabilities(models) == pytest.approx(np.array([4, 2, 2, 1]) / 9)


def test_the_average_keeps_all_the_mass_of_a_sample_that_ends_in_equal_draws():
    for top in np.random.default_rng(0).normal(size=50):
        marginal = Histogram.of(np.array([-9, top, top]), np.full(3, 1 / 3))
        (average,) = averaged([model(1, "matern12", marginal=marginal)], "rbf")
        assert average.weights.sum() == pytest.approx(1)
