"""Several x columns: the solver and the evidence against brute force, and designs end to end."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp
from scipy.stats import t

from fitlimits import lengthscale
from fitlimits.gp import GaussianProcess
from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.solvers.dense import Dense
from fitlimits.gp.solvers.scattered import Scattered
from fitlimits.lengthscales.means import Mean
from fitlimits.lengthscales.selection import Readings, candidates


def fit(x, y):
    names = [f"x{k}" for k in range(x.shape[1])]
    return lengthscale(pd.DataFrame(x, columns=names).assign(y=y), x=names, y="y")


@pytest.mark.parametrize("known", [0, 1], ids=["no errors", "known errors"])
@pytest.mark.parametrize("most", [1, 4], ids=["distinct", "replicated"])
def test_pooling_replicates_gives_the_results_of_the_whole_matrix(most, known):
    rng = np.random.default_rng(0)
    x = rng.random((11, 3)).repeat(rng.integers(1, most + 1, 11), axis=0)
    n, new = len(x), rng.random((4, 3))
    arguments = KERNELS["matern52"], x, known * rng.random(n), np.column_stack([np.ones(n), x])
    ours, whole = Scattered(*arguments), Dense(*arguments)
    settings = rng.uniform(0.2, 2, (9, 3)), rng.random(9), rng.random(9)
    for y in rng.normal(size=(n, 2)), rng.normal(size=(9, n, 1)):
        for pair in zip(ours.products(*settings, y), whole.products(*settings, y), strict=True):
            np.testing.assert_allclose(*pair, atol=1e-9)
    one = settings[0][0], rng.uniform(0.01, 1, n), np.eye(n)
    for pair in zip(ours.smooth(*one, new), whole.smooth(*one, new), strict=True):
        np.testing.assert_allclose(*pair, atol=1e-9)
    root, triangle = ours.colour(*one), whole.colour(*one)
    np.testing.assert_allclose(root @ root.T, triangle @ triangle.T, atol=1e-9)
    np.testing.assert_allclose(ours.whiten(*one) @ root, np.eye(n), atol=1e-9)


def test_the_kernels_bayes_factor_matches_quadrature():
    rng = np.random.default_rng(0)
    x = rng.random((14, 2))
    y = np.sin(4 * x[:, 0]) + x[:, 1] + 0.05 * rng.normal(size=14)
    data, kernels = Readings(x, (y - y.mean()) / y.std()), ["rbf", "matern52"]
    axes = [*np.linspace(*data.surface("rbf", Mean()).ranges.support.T, 30).T]
    grid = np.reshape(np.meshgrid(*axes, np.linspace(np.log(2e-6), np.log(10), 30)), (3, -1))
    prior = t.logpdf(grid[:2].T, 3, np.log(np.ptp(x, axis=0) * (2 / 14) ** 0.5), 1.5).sum(1)
    exact = [
        logsumexp(prior + data.surface(name, Mean()).log_likelihoods(grid, np.zeros(30**3, int))[1])
        for name in kernels
    ]
    apart = [candidates(data, [name], [Mean()], rng)[0].log_evidence for name in kernels]
    together = [model.log_evidence for model in candidates(data, kernels, [Mean()], rng)]
    expected = exact - logsumexp(prior)
    np.testing.assert_allclose([apart, together], [expected, expected], atol=0.7)


@pytest.mark.slow
def test_a_smooth_function_without_noise_is_forecast_to_a_thousandth_of_its_sd():
    x = np.random.default_rng(0).random((150, 2))
    a, b = 15 * x[:, 0] - 5, 15 * x[:, 1]
    branin = (b - 0.1292 * a**2 + 1.5915 * a - 6) ** 2 + 9.602 * np.cos(a) + 10
    errors = fit(x[:50], branin[:50]).predict(x[50:])["mean"] - branin[50:]
    assert np.sqrt(np.mean(errors**2)) < 1e-3 * branin.std()


@pytest.mark.slow
def test_twenty_inputs_get_one_warning_and_the_active_one_the_shortest_lengthscale():
    x = np.random.default_rng(0).random((40, 20))
    (result,) = fit(x, np.sin(5 * x[:, 7]))
    assert np.argmin(result["lengthscale"]) == 7
    assert sum("'x0'" in warning or "'x1'" in warning for warning in result["warnings"]) == 1


@pytest.mark.slow
def test_replicates_count_once_against_the_limit_and_measure_the_noise():
    rng = np.random.default_rng(0)
    x = rng.random((20, 2)).repeat(30, axis=0)
    (result,) = fit(x, np.sin(3 * x[:, 0]) * x[:, 1] + 0.1 * rng.normal(size=600))
    assert result["n"] == 600
    assert result["noise_sd"] == pytest.approx(0.1, rel=0.1)


@pytest.mark.slow
def test_a_maps_length_scales_are_not_pulled_towards_its_span():
    rng, truth, errors = np.random.default_rng(0), np.array([0.12, 0.2]), []
    for x in rng.random((12, 64, 2)):
        found = fit(x, GaussianProcess(truth, 1, 0.3).sample(x, rng))[0]
        errors.append(np.log(found["half_distance"] / (truth * np.sqrt(2 * np.log(2)))))
    assert abs(np.mean(errors)) < 0.2
