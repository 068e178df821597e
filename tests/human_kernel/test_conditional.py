from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import multivariate_normal
from sklearn.gaussian_process.kernels import RBF, Matern, RationalQuadratic

from fitlimits.gp import GaussianProcess
from fitlimits.gp.solvers.tiles import PANEL
from fitlimits.human_kernel.conditional import NOBODY, ConditionalLikelihood, Curve, draw_curves
from fitlimits.human_kernel.families import FAMILIES
from fitlimits.human_kernel.learning import learn
from fitlimits.human_kernel.search import Search
from fitlimits.seeds import generator
from fitlimits.studies.recovery.simulation import recovery_table


def correlation(name, own, x):
    if name == "linear":
        return 0
    if name == "spectral_mixture":
        parts = zip(*np.exp(own).reshape(3, -1), strict=True)
        total = sum(w * RBF(s)(x) * np.cos(2 * np.pi * f * (x - x.T)) for s, f, w in parts)
        return total / total[0, 0]
    if name.startswith("matern"):
        return Matern(*np.exp(own), nu=int(name[-2]) / 2)(x)
    return (RBF if name == "rbf" else RationalQuadratic)(*np.exp(own))(x)


def case(name, seed):
    """Return four people's curves, of which two share a design, and a position of the family."""
    rng = np.random.default_rng(seed)
    grid, other = rng.random(rng.integers(4, 12)), rng.random(5)
    layouts = [(grid, 3), (other, 0), (grid, 3), (other, 2)]
    curves = [Curve(i, x, rng.normal(size=len(x)), g) for i, (x, g) in enumerate(layouts)]
    return curves, rng.uniform(-1.5, 0.5, (2 + FAMILIES[name].size, 1))


def textbook(name, parameters, curve):
    """Return the law of a curve's drawn points."""
    (mean, slope, variance), g, x = parameters[:3], curve.given, curve.x
    line, k, own = np.full(len(x), mean), 0, parameters[5:]
    if name.startswith("linear"):
        x = x - (x[:g].mean() if g else 0.5)
        line = (curve.y[:g].mean() if g else mean) + slope * x
        k, own = np.exp(2 * own[-2]) + np.exp(2 * own[-1]) * np.outer(x, x), own[:-2]
    k += correlation(name.removeprefix("linear_"), own, x[:, None])
    k = variance * (k + np.diag(np.where(np.arange(len(x)) < g, *np.exp(2 * parameters[3:5]))))
    gain = k[g:, :g] @ np.linalg.inv(k[:g, :g])
    centre = line[g:] + gain @ (curve.y[:g] - line[:g])
    return multivariate_normal(centre, k[g:, g:] - gain @ k[:g, g:])


def density(name, parameters, curves):
    return sum(textbook(name, parameters, c).logpdf(c.y[c.given :]) for c in curves)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    ["matern12", "matern52", "rational_quadratic", "spectral_mixture", "linear_rbf", "linear"],
)
@settings(max_examples=15)
@given(seed=st.integers(0, 999), left_out=st.integers(NOBODY, 3))
def test_matches_the_textbook_conditional_at_its_best_line(name, seed, left_out):
    curves, position = case(name, seed)
    value, _, found = ConditionalLikelihood(curves, FAMILIES[name], 4)(
        position, np.array([left_out])
    )
    kept, parameters = [curve for curve in curves if curve.person != left_out], found[:, 0]
    assert value[0] == pytest.approx(density(name, parameters, kept))
    for step in 0.01 * np.eye(len(parameters))[:3]:
        nearby = max(density(name, parameters + sign * step, kept) for sign in (1, -1))
        assert nearby < value[0] + 1e-9


@pytest.mark.slow
@pytest.mark.parametrize("name", FAMILIES)
@settings(max_examples=15)
@given(seed=st.integers(0, 999), left_out=st.integers(NOBODY, 3))
def test_gradient(name, seed, left_out):
    curves, position = case(name, seed)
    likelihood, size = ConditionalLikelihood(curves, FAMILIES[name], 4), len(position)
    ahead, behind = (
        likelihood(position + step * np.eye(size), np.full(size, left_out))[0]
        for step in (1e-6, -1e-6)
    )
    gradient = likelihood(position, np.array([left_out]))[1][:, 0]
    np.testing.assert_allclose(gradient, (ahead - behind) / 2e-6, rtol=1e-5, atol=1e-4)


@pytest.mark.parametrize("points", [PANEL - 1, PANEL, 2 * PANEL + 1, 4 * PANEL + 3])
def test_curves_of_several_panels_match_the_textbook(points):
    rng, name = np.random.default_rng(points), "linear_matern32"
    layouts = (points, PANEL // 2 + 1), (points + PANEL, PANEL + 1), (5, 0)
    curves = [Curve(0, rng.random(n), rng.normal(size=n), given) for n, given in layouts]
    likelihood, nobody = ConditionalLikelihood(curves, FAMILIES[name]), np.array([NOBODY])
    likelihood(np.full((5, 1), np.nan), nobody)  # nothing may survive in the scratch
    position = rng.uniform(-1.5, 0.5, (5, 1))
    value, gradient, found = (each[..., 0] for each in likelihood(position, nobody))
    assert value == likelihood.values(position, nobody)[0]
    assert value == pytest.approx(density(name, found, curves))
    steps = 1e-5 * np.eye(8)[3:]
    rises = [density(name, found + s, curves) - density(name, found - s, curves) for s in steps]
    np.testing.assert_allclose(gradient, np.array(rises) / 2e-5, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("shown", [0, 2])
def test_draws_around_a_line_follow_the_textbook(shown):
    curve = Curve(0, np.array([0, 0.2, 0.3, 0.9]), np.array([1.0, 2.0]), shown)
    parameters = np.array([0.5, -2, 0.25, *np.log([0.1, 0.2, 0.3, 0.7, 3])])
    draws = draw_curves(FAMILIES["linear_rbf"], parameters, curve, 50_000, np.random.default_rng(0))
    law = textbook("linear_rbf", parameters, curve)
    np.testing.assert_allclose(draws.mean(0), law.mean, atol=0.02)
    np.testing.assert_allclose(np.cov(draws.T), law.cov, atol=0.03)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["rbf", "linear_rbf"])
def test_the_search_is_no_worse_than_a_dense_scatter_of_positions(name):
    for seed in range(6):
        rng = np.random.default_rng(seed)
        x = np.sort(rng.random(12))
        wave = np.sin(rng.uniform(3, 30) * x + rng.uniform(0, 7, (5, 1)))
        heights = wave + rng.normal(size=(5, 1)) * x + rng.normal(0, 0.2, (5, 12))
        curves = [Curve(person, x, y, 3) for person, y in enumerate(heights)]
        search, fit = (
            Search(curves, FAMILIES[name], 1),
            learn(curves, [name], partial(generator, 0, "kernel"), folds=1)[name],
        )
        scatter = rng.uniform(*search.bounds, (10_000, len(search.bounds.T))).T
        values = search.likelihood(scatter, np.full(10_000, NOBODY))[0]
        assert fit.log_likelihood > np.nanmax(values) - 1e-3
        assert fit.converged.all()


def test_a_sample_of_long_curves_leads_to_the_maximum_of_all_points(monkeypatch):
    rng = np.random.default_rng(0)
    grids = np.sort(rng.random((3, 60)))
    process = GaussianProcess(0.05, 1, 0.1)
    curves = [Curve(person, x, process.sample(x, rng), 10) for person, x in enumerate(grids)]
    whole = learn(curves, ["rbf"], partial(generator, 0, "kernel"))["rbf"]
    monkeypatch.setattr("fitlimits.human_kernel.search.SAMPLE_COST", 1e5)
    monkeypatch.setattr("fitlimits.human_kernel.search.SAMPLE_POINTS", 25)
    sampled = learn(curves, ["rbf"], partial(generator, 0, "kernel"))["rbf"]
    assert sampled.log_likelihood == pytest.approx(whole.log_likelihood, abs=0.02)
    assert sampled.converged.all()


def test_draws_follow_the_dense_prediction():
    x, y = np.array([0, 0.2, 0.3, 0.5]), np.array([1.0, 2.0])
    parameters = np.array([0.5, 0, 4, *np.log([0.1, 0.1, 0.3])])
    draws = draw_curves(
        FAMILIES["rbf"], parameters, Curve(0, x, y, 2), 50_000, np.random.default_rng(0)
    )
    mean, covariance = GaussianProcess(0.3, 2, 0.2, mean=0.5).predict(x[:2], y, x[2:])
    np.testing.assert_allclose(draws.mean(0), mean, atol=0.03)
    np.testing.assert_allclose(np.cov(draws.T), covariance + 0.04 * np.eye(2), atol=0.05)


@pytest.mark.slow
def test_more_people_recover_the_kernel_better():
    table = pd.concat(recovery_table("rbf", people, runs=8, seed=0) for people in (1, 10, 100))
    assert table["kernel_error"].is_monotonic_decreasing
    assert table["within_10_percent"].iloc[-1] == 1


def test_the_matern_of_the_default_stimuli_is_recovered():
    x, rng = np.linspace(0, 1, 30), np.random.default_rng(0)
    heights = GaussianProcess(0.2, 1, 0.05, kernel="matern32").sample(x, rng, 60)
    curves = [Curve(person, x, y, 10) for person, y in enumerate(heights)]
    fits = learn(curves, ["rbf", "matern32"], partial(generator, 0, "kernel"), folds=1)
    assert np.exp(fits["matern32"].parameters[-1]) == pytest.approx(0.2, rel=0.1)
    assert fits["matern32"].log_likelihood > fits["rbf"].log_likelihood + 10
