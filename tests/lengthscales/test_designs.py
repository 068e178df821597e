"""Several x columns: the solver and the evidence against brute force, and designs end to end."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp
from scipy.stats import multivariate_normal

from fitlimits import lengthscale
from fitlimits.gp import GaussianProcess
from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.solvers.dense import Dense
from fitlimits.gp.solvers.scattered import Scattered
from fitlimits.lengthscales.means import Mean
from fitlimits.lengthscales.priors import Ranges
from fitlimits.lengthscales.readings import Readings
from fitlimits.lengthscales.selection import candidates
from fitlimits.lengthscales.surfaces import Surface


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


def documented_prior(x, logs):
    n, inputs = x.shape
    centre = np.log(np.ptp(x, axis=0) * inputs**0.5 / n ** (1 / inputs))
    covariances = (1 + sd**2 * np.eye(inputs) for sd in (0.3, 0.6, 1.2, 2.4))
    return logsumexp([multivariate_normal.logpdf(logs, centre, c) for c in covariances], axis=0)


def test_the_prior_is_the_documented_one_and_its_draws_follow_it():
    rng = np.random.default_rng(0)
    x = rng.random((30, 3))
    ranges = Ranges.of(x)
    even = rng.uniform(*ranges.support.T, (200_000, 3))
    prior = documented_prior(x, even)
    assert np.ptp(ranges.log_prior(even) - prior) < 1e-9
    drawn, weights = ranges.draw(2000, rng), np.exp(prior)
    np.testing.assert_allclose(np.cov(drawn.T), np.cov(even.T, aweights=weights), atol=0.25)


def test_the_kernels_bayes_factor_matches_quadrature():
    rng = np.random.default_rng(0)
    x = rng.random((14, 2))
    y = np.sin(4 * x[:, 0]) + x[:, 1] + 0.05 * rng.normal(size=14)
    data, kernels = Readings(x, (y - y.mean()) / y.std()), ["rbf", "matern52"]
    axes = [*np.linspace(*data.ranges.support.T, 30).T]
    grid = np.reshape(np.meshgrid(*axes, np.linspace(np.log(2e-6), np.log(10), 30)), (3, -1))
    prior = documented_prior(x, grid[:2].T)
    exact = [logsumexp(prior + Surface(data, name).at(grid)[1, :, 0]) for name in kernels]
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


@pytest.mark.slow
def test_a_step_along_one_of_many_inputs_is_forecast_on_its_own_side():
    x = np.random.default_rng(0).random((160, 5))
    y = 5 * (x[:, 2] > 0.5) + np.sin(3 * x[:, 0])
    clear = np.abs(x[60:, 2] - 0.5) > 0.05
    errors = fit(x[:60], y[:60]).predict(x[60:])["mean"] - y[60:]
    assert np.abs(errors[clear]).max() < 0.1


@pytest.mark.slow
def test_a_bowl_in_many_inputs_is_forecast_from_five_points_an_input():
    rng = np.random.default_rng(0)
    x = rng.random((150, 10))
    bowl = ((x - rng.random(10)) ** 2).sum(1)
    errors = fit(x[:50], bowl[:50] + rng.normal(0, 0.02, 50)).predict(x[50:])["mean"] - bowl[50:]
    assert np.sqrt(np.mean(errors**2)) < 0.1 * bowl.std()


@pytest.mark.slow
@pytest.mark.parametrize("rule", [np.not_equal, np.logical_and])
def test_an_interaction_in_a_factorial_design_is_forecast_at_its_settings(rule):
    settings = np.indices((2, 2, 2)).reshape(3, -1).T
    x, truth = settings.repeat(3, axis=0), 3.0 * rule(*settings.T[:2])
    y = truth.repeat(3) + np.random.default_rng(0).normal(0, 0.05, 24)
    np.testing.assert_allclose(fit(x, y).predict(settings)["mean"], truth, atol=0.15)


@pytest.mark.slow
def test_a_plane_that_is_asked_for_is_fitted_to_nearly_collinear_inputs():
    rng, a = np.random.default_rng(0), np.linspace(0, 10, 40)
    table = pd.DataFrame({"a": a, "b": rng.normal(a, 0.03), "y": rng.normal(np.sin(a) + a, 0.1)})
    (result,) = lengthscale(table, x="a,b", y="y", trend="linear")
    assert sum(result["slope"]) == pytest.approx(1, abs=0.4)
