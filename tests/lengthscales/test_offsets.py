"""The search for an offset that some readings have."""

import numpy as np
import pytest

from fitlimits.gp import GaussianProcess
from fitlimits.lengthscales.offsets import best_offset
from fitlimits.lengthscales.trials import TrialCovariances


def search(x, y):
    return best_offset(TrialCovariances(x[:, None], None), np.ones((len(x), 1)), y)


def same_split(found, truth):
    return np.array_equal(found, truth) or np.array_equal(found, 1 - truth)


@pytest.mark.parametrize("seed", range(5))
def test_a_jump_that_is_not_the_largest_step_is_placed_as_least_squares_would(seed):
    rng, x = np.random.default_rng(seed), np.arange(100.0)
    y = rng.normal(size=100) + 1.5 * (x >= 30)
    place = 1 + np.argmin([k * y[:k].var() + (100 - k) * y[k:].var() for k in range(1, 100)])
    column, log_prior, _ = search(x, y)
    assert same_split(column, x >= place)
    assert log_prior == pytest.approx(-np.log(2 * 99))


@pytest.mark.parametrize("n", [80, pytest.param(400, marks=pytest.mark.slow)])
@pytest.mark.parametrize("switching", [0.03, 0.15, 0.5])
def test_each_reading_is_given_to_its_instrument(n, switching):
    rng, x = np.random.default_rng(n), np.arange(float(n))
    second = (rng.random(n) < switching).cumsum() % 2
    column, _, gain = search(x, GaussianProcess(5, 1, 0.2).sample(x, rng) + 3 * second)
    assert same_split(column, second)
    assert gain > 10


def test_the_search_ends_on_an_exact_step():
    x = np.arange(12.0) % 3
    assert same_split(search(np.sort(x), 1.0 * (np.arange(12) > 6))[0], np.arange(12) > 6)
