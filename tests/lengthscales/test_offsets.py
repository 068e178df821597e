"""The search for an offset that some readings have, against trying every assignment."""

from itertools import product
from math import comb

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
def test_the_search_finds_the_best_of_all_assignments(seed):
    n, rng = 12, np.random.default_rng(seed)
    x = np.sort(rng.uniform(0, n, n))
    y = GaussianProcess(3, 1, 0.2).sample(x, rng) + 2.5 * rng.permutation(np.arange(n) < 5)
    columns = np.array([(0, *rest) for rest in product((0, 1), repeat=n - 1)])
    columns = columns[(columns.sum(1) >= 2) & (columns.sum(1) <= n - 2)]
    switches = np.abs(np.diff(columns)).sum(1)
    log_priors = -np.log([comb(n - 1, k) * k * (k + 1) for k in switches])
    trials, best = TrialCovariances(x[:, None], None), np.full(len(columns), -np.inf)
    without = trials.log_likelihoods(np.ones((n, 1)), y)[:, 0]
    for trial, behind in enumerate(without - without.max()):
        white = trials.whiten(trial, np.column_stack([np.ones(n), y, columns.T]))
        rest = white - white[:, :1] @ np.linalg.lstsq(white[:, :1], white)[0]
        cosines = rest[:, 1] @ rest[:, 2:] / np.linalg.norm(rest[:, 2:], axis=0)
        left = 1 - cosines**2 / (rest[:, 1] @ rest[:, 1])
        best = np.maximum(best, behind + log_priors - (n - 2) / 2 * np.log(left))
    column, log_prior, gain = search(x, y)
    assert same_split(column, columns[best.argmax()])
    assert (log_prior, gain) == pytest.approx((log_priors[best.argmax()], best.max()))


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
