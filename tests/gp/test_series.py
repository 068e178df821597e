from decimal import Decimal, localcontext

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fitlimits.gp import GaussianProcess
from fitlimits.gp.kernels import DAMPED, KERNELS, as_kernel
from fitlimits.gp.solvers.banded import Banded
from fitlimits.gp.solvers.choice import series_solver_for
from fitlimits.gp.solvers.dense import Dense
from fitlimits.gp.solvers.filtered import Filtered

PAIRS = [(Filtered, name) for name, kernel in KERNELS.items() if kernel.states]
PAIRS += [(Filtered, [*DAMPED][1])]
PAIRS += [(Banded, "rbf"), (Dense, "rbf"), (Dense, "matern12")]
each_solver = pytest.mark.parametrize(("kind", "kernel"), PAIRS)
cases = given(st.integers(1, 40), st.floats(-3, 6), st.integers(0, 999))


def example(kind, kernel, n, log_lengthscale, seed):
    """Inputs with repeats, a noise variance for each, and eleven columns, the first the basis."""
    rng = np.random.default_rng(seed)
    x, noise = np.sort(rng.integers(0, 40, n)) / 3, np.exp(rng.uniform(-8, 2, n))
    process = GaussianProcess(np.exp([log_lengthscale]), 1, 0, kernel=kernel)
    columns = rng.normal(size=(n, 11))
    return kind(as_kernel(kernel), x[:, None], noise, columns[:, :1]), process, x, noise, columns


@each_solver
@cases
def test_products_match_numpys_solve(kind, kernel, n, log_lengthscale, seed):
    solver, process, x, errors, columns = example(kind, kernel, n, log_lengthscale, seed)
    floors, weights, columns = np.geomspace(1e-4, 81, 9), np.arange(9), columns[:, :3]
    ours = solver.products(np.tile(process.lengthscale, (9, 1)), floors, weights, columns[:, 1:])
    for i in range(9):
        matrix = process.covariance(x, x) + np.diag(floors[i] + weights[i] * errors)
        assert ours.log_determinant[i] == pytest.approx(np.linalg.slogdet(matrix)[1], abs=1e-8)
        gram = columns.T @ np.linalg.solve(matrix, columns)
        np.testing.assert_allclose(ours.basis[i], gram[:1], atol=1e-9 * gram.max())
        np.testing.assert_allclose(ours.squares[i], gram.diagonal()[1:], atol=1e-9 * gram.max())


@each_solver
@cases
def test_whiten_and_colour_apply_the_cholesky_factor(kind, kernel, n, log_lengthscale, seed):
    solver, process, x, noise, normals = example(kind, kernel, n, log_lengthscale, seed)
    factor = np.linalg.cholesky(process.covariance(x, x) + np.diag(noise))
    drawn = solver.colour(process.lengthscale, noise, normals)
    np.testing.assert_allclose(drawn, factor @ normals, atol=1e-9)
    np.testing.assert_allclose(solver.whiten(process.lengthscale, noise, drawn), normals, atol=1e-9)


@pytest.mark.slow
@each_solver
@cases
def test_smooth_matches_the_textbook_prediction(kind, kernel, n, log_lengthscale, seed):
    solver, process, x, noise, columns = example(kind, kernel, n, log_lengthscale, seed)
    new = np.array([30, x[0], -2, 5.1, 5.1, 1e9])
    cross = process.covariance(x, new)
    weights = np.linalg.solve(process.covariance(x, x) + np.diag(noise), cross)
    means, variances = solver.smooth(process.lengthscale, noise, columns, new[:, None])
    np.testing.assert_allclose(means, weights.T @ columns, atol=1e-8)
    np.testing.assert_allclose(variances, 1 - (weights * cross).sum(0), atol=1e-9)


def zero_mean(kernel, x):
    return series_solver_for(kernel, x[:, None], np.zeros(len(x)), np.empty((len(x), 0)))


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


@pytest.mark.slow
@pytest.mark.parametrize("lengthscale", [1e3, 1e6, 1e9])
def test_a_long_series_keeps_its_digits_at_tiny_noise(lengthscale):
    rng = np.random.default_rng(0)
    x = np.cumsum(rng.exponential(size=10_000))
    solver, setting = zero_mean("matern32", x), (np.array([[lengthscale]]), np.array([1e-8]))
    y = solver.colour(setting[0][0], setting[1], rng.normal(size=(len(x), 1)))
    determinant, _, quadratic = solver.products(*setting, np.zeros(1), y)
    expected = exact_terms(x, y[:, 0], lengthscale, 1e-8)
    np.testing.assert_allclose([quadratic.item(), determinant.item()], expected, rtol=0, atol=1e-4)


@pytest.mark.parametrize(("step", "rows"), [(-1, 400), (1, 399)])
def test_the_filter_refuses_unsorted_inputs_and_too_few_rows(step, rows):
    solver = zero_mean("matern32", step * np.arange(400.0))
    with pytest.raises(ValueError, match="rising order"):
        solver.whiten(np.ones(1), np.ones(1), np.ones((rows, 1)))
