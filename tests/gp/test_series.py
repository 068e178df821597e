from decimal import Decimal, localcontext

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fitlimits.gp import GaussianProcess
from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.solvers.series import colour, gram, smooth, whiten

MATERN = [name for name, kernel in KERNELS.items() if kernel.states]
cases = given(st.sampled_from(MATERN), st.integers(1, 40), st.floats(-3, 6), st.integers(0, 999))


def example(kernel, n, log_lengthscale, seed):
    """Unsorted inputs with repeats, a noise variance for each, and eleven columns."""
    rng = np.random.default_rng(seed)
    x, noise = rng.integers(0, 40, n) / 3, np.exp(rng.uniform(-8, 2, n))
    process = GaussianProcess(np.exp(log_lengthscale), 1, 0, kernel=kernel)
    return process, x, noise, rng.normal(size=(n, 11))


@cases
def test_gram_matches_dense_algebra(kernel, n, log_lengthscale, seed):
    process, x, extra, columns = example(kernel, n, log_lengthscale, seed)
    ratios, weights, columns = np.geomspace(0.01, 9, 9), np.arange(9), columns[:, :3]
    determinants, products = gram(kernel, x, columns, process.lengthscale, ratios, extra, weights)
    for i in range(9):
        matrix = process.covariance(x, x) + np.diag(ratios[i] ** 2 + weights[i] * extra)
        assert determinants[i] == pytest.approx(np.linalg.slogdet(matrix)[1], abs=1e-8)
        expected = columns.T @ np.linalg.solve(matrix, columns)
        np.testing.assert_allclose(products[i], expected, atol=1e-9 * expected.max())


@cases
def test_whiten_and_colour_apply_the_cholesky_factor(kernel, n, log_lengthscale, seed):
    process, x, noise, normals = example(kernel, n, log_lengthscale, seed)
    order = np.argsort(x, kind="stable")
    factor = np.linalg.cholesky(process.covariance(x[order], x[order]) + np.diag(noise[order]))
    drawn = colour(kernel, x, process.lengthscale, noise, normals)
    np.testing.assert_allclose(drawn[order], factor @ normals[order], atol=1e-9)
    white, determinant = whiten(kernel, x, process.lengthscale, noise, drawn)
    np.testing.assert_allclose(white, normals, atol=1e-9)
    assert determinant == pytest.approx(2 * np.log(np.diag(factor)).sum(), abs=1e-8)


@cases
def test_smooth_matches_dense_prediction(kernel, n, log_lengthscale, seed):
    process, x, noise, columns = example(kernel, n, log_lengthscale, seed)
    new = np.array([30, x[0], -2, 5.1, 5.1, 1e9])
    cross = process.covariance(x, new)
    weights = np.linalg.solve(process.covariance(x, x) + np.diag(noise), cross)
    means, variances = smooth(kernel, x, process.lengthscale, noise, columns, new)
    np.testing.assert_allclose(means, weights.T @ columns, atol=1e-8)
    np.testing.assert_allclose(variances, 1 - (weights * cross).sum(0), atol=1e-9)


def exact_terms(x, y, lengthscale, noise):
    """Matérn 3/2 by the textbook filter on the value and its slope, to 60 digits."""
    with localcontext(prec=60):
        rate, noise = Decimal(3).sqrt() / Decimal(lengthscale), Decimal(noise)
        stationary = np.diag([Decimal(1), rate**2])
        mean, covariance = np.zeros(2, dtype=object), stationary
        quadratic, determinant = 0, Decimal(1)
        for gap, value in zip(map(Decimal, np.diff(x, prepend=x[0])), map(Decimal, y), strict=True):
            s = rate * gap
            move = (-s).exp() * np.array([[1 + s, gap], [-rate * s, 1 - s]])
            mean, covariance = move @ mean, move @ (covariance - stationary) @ move.T + stationary
            error, variance, link = value - mean[0], covariance[0, 0] + noise, covariance[0]
            quadratic, determinant = quadratic + error**2 / variance, determinant * variance
            mean = mean + link * error / variance
            covariance = covariance - np.outer(link, link) / variance
        return float(quadratic), float(determinant.ln())


@pytest.mark.parametrize("lengthscale", [1e3, 1e6, 1e9])
def test_a_long_series_keeps_its_digits_at_tiny_noise(lengthscale):
    rng = np.random.default_rng(0)
    x = np.cumsum(rng.exponential(size=10_000))
    y = colour("matern32", x, lengthscale, 1e-8, rng.normal(size=(len(x), 1)))
    determinant, products = gram("matern32", x, y, lengthscale, 1e-4)
    expected = exact_terms(x, y[:, 0], lengthscale, 1e-8)
    np.testing.assert_allclose([products.item(), determinant.item()], expected, rtol=0, atol=1e-4)


@pytest.mark.parametrize(("kernel", "columns"), [("rbf", (3, 1)), ("matern32", (2, 1))])
def test_what_the_filter_cannot_take_is_refused(kernel, columns):
    with pytest.raises(ValueError, match=r"Kalman|row"):
        gram(kernel, np.arange(3), np.ones(columns), 1, 1)
