import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal
from sklearn.gaussian_process.kernels import RBF, Matern, RationalQuadratic

from fitlimits.gp import GaussianProcess
from fitlimits.human_kernel.conditional import Curve, Likelihood, draw_curves
from fitlimits.human_kernel.families import FAMILIES
from fitlimits.human_kernel.learning import learners
from fitlimits.studies.recovery.simulation import recovery_table


def correlation(name, own, x):
    if name == "spectral_mixture":
        parts = zip(*np.exp(own).reshape(3, -1), strict=True)
        total = sum(w * RBF(s)(x) * np.cos(2 * np.pi * f * (x - x.T)) for s, f, w in parts)
        return total / total[0, 0]
    if name.startswith("matern"):
        return Matern(*np.exp(own), nu=int(name[-2]) / 2)(x)
    return (RBF if name == "rbf" else RationalQuadratic)(*np.exp(own))(x)


def case(name, seed):
    rng = np.random.default_rng(seed)
    grid, other = rng.random(7), rng.random(5)
    layouts = [(grid, 3), (other, 0), (grid, 3), (other, 2)]
    curves = [Curve(i, x, rng.normal(size=len(x)), g) for i, (x, g) in enumerate(layouts)]
    p = rng.uniform(-1.5, 0.5, 4 + len(FAMILIES[name].ranges(0.1)))
    return curves, Likelihood(curves, FAMILIES[name]), p


@given(
    st.sampled_from(["rbf", "matern32", "matern52", "rational_quadratic", "spectral_mixture"]),
    st.integers(0, 999),
)
def test_matches_the_textbook_conditional(name, seed):
    curves, likelihood, p = case(name, seed)
    for person, value in zip(likelihood.people, likelihood(p)[0], strict=True):
        c, g = curves[person], curves[person].given
        noise = np.diag(np.where(np.arange(len(c.x)) < g, *np.exp(2 * p[2:4])))
        k = np.exp(2 * p[1]) * (correlation(name, p[4:], c.x[:, None]) + noise)
        gain = k[g:, :g] @ np.linalg.inv(k[:g, :g])
        law = multivariate_normal(p[0] + gain @ (c.y[:g] - p[0]), k[g:, g:] - gain @ k[:g, g:])
        assert value == pytest.approx(law.logpdf(c.y[g:]))


@given(st.sampled_from(list(FAMILIES)), st.integers(0, 999))
def test_gradient(name, seed):
    _, likelihood, p = case(name, seed)
    steps = 1e-6 * np.eye(len(p))
    slopes = [(likelihood(p + h)[0] - likelihood(p - h)[0]).sum() / 2e-6 for h in steps]
    np.testing.assert_allclose(likelihood(p)[1], slopes, rtol=1e-5, atol=1e-4)


def test_draws_follow_the_dense_prediction():
    x, y = np.array([0, 0.2, 0.3, 0.5]), np.array([1.0, 2.0])
    parameters = np.array([0.5, *np.log([2, 0.1, 0.1, 0.3])])
    draws = draw_curves(
        FAMILIES["rbf"], parameters, Curve(0, x, y, 2), 50_000, np.random.default_rng(0)
    )
    mean, covariance = GaussianProcess(0.3, 2, 0.2, mean=0.5).predict(x[:2], y, x[2:])
    np.testing.assert_allclose(draws.mean(0), mean, atol=0.03)
    np.testing.assert_allclose(np.cov(draws.T), covariance + 0.04 * np.eye(2), atol=0.05)


def test_more_people_recover_the_kernel_better():
    table = recovery_table("rbf", [1, 10, 100], runs=8, seed=0)
    assert table["kernel_error"].is_monotonic_decreasing
    assert table["within_10_percent"].iloc[-1] == 1


def test_the_matern_of_the_default_stimuli_is_recovered():
    x, rng = np.linspace(0, 1, 30), np.random.default_rng(0)
    heights = GaussianProcess(0.2, 1, 0.05, kernel="matern32").sample(x, rng, 60)
    curves = [Curve(person, x, y, 10) for person, y in enumerate(heights)]
    fits = {name: each.fit() for name, each in learners(curves, ["rbf", "matern32"]).items()}
    assert np.exp(fits["matern32"].parameters[-1]) == pytest.approx(0.2, rel=0.1)
    assert fits["matern32"].log_likelihood > fits["rbf"].log_likelihood + 10
