import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fitlimits.gp import GaussianProcess, fit_prefixes
from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.solvers.lapack import Datasets, squared_differences
from fitlimits.lengthscales.surfaces import Surface
from fitlimits.seeds import generator
from fitlimits.studies.dimensions.simulation import dimensions_table

BOUNDS = (1e-5, 1e5)


@given(st.sampled_from(list(KERNELS)), st.integers(1, 3), st.booleans(), st.integers(0, 999))
def test_value_is_the_dense_one_and_gradient_its_slope(kernel, dimensions, free_mean, seed):
    rng = np.random.default_rng(seed)
    x, y, at = rng.normal(size=(8, dimensions)), rng.normal(size=8), rng.normal(size=dimensions + 1)
    data = Datasets(squared_differences(x)[None], y[None], kernel, free_mean)
    steps = 1e-5 * np.eye(len(at))
    positions = np.vstack([at, at + steps, at - steps]).T
    value, gradient = data.objective(np.zeros(positions.shape[1], int), positions)
    surface = Surface(x, y[None], kernel, "constant" if free_mean else "zero")
    assert value[0] == pytest.approx(surface.fitted(at).process.log_likelihood(x, y))
    slopes = np.subtract(*value[1:].reshape(2, -1)) / 2e-5
    np.testing.assert_allclose(gradient[:, 0], slopes, atol=1e-6)


def test_agrees_with_the_fast_path_on_a_grid():
    x = np.arange(40.0)[:, None]
    y = GaussianProcess(4, 1, 0.2).sample(x, np.random.default_rng(0), 20)
    start = np.tile(np.log([[4], [0.2]]), 20)
    fits = Datasets(squared_differences(x)[None], y).fit(start, BOUNDS)
    fast = fit_prefixes(y, lengthscale=4, signal_sd=1, noise_sd=0.2).query("n == 40")
    np.testing.assert_allclose(fits.value, fast["log_likelihood"], atol=1e-6)


def test_plenty_of_points_leave_no_bias_in_two_dimensions():
    table = dimensions_table(GaussianProcess(2, 1, 0.2), BOUNDS, 2, [60], datasets=20, seed=0)
    assert len(table) == 4
    assert (table["median_bias"].abs() < 0.2).all()


def test_the_dimension_study_equals_one_dataset_at_a_time_by_lapack():
    truth, rng = GaussianProcess(2, 1, 0.2), generator(0, "dimensions", "same_density", 3, 20)
    x = rng.uniform(0, 20 ** (1 / 3), (30, 20, 3))
    y, squares = np.array([truth.sample(points, rng) for points in x]), squared_differences(x)
    table = dimensions_table(truth, BOUNDS, 3, [20], datasets=30, seed=0)
    biases = table.query("design == 'same_density'").set_index("lengthscales")["bias"]
    for kind, parts in ("shared", squares.sum(1, keepdims=True)), ("separate", squares):
        start = np.log([2] * parts.shape[1] + [0.2])
        fits = Datasets(parts, y).fit(np.tile(start[:, None], 30), BOUNDS)
        assert biases[kind] == pytest.approx(fits.position[:-1].mean() - start[0], abs=1e-6)
