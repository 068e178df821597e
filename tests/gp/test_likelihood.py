from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from fitlimits.gp import GaussianProcess
from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.likelihood import Likelihood
from fitlimits.gp.solvers.choice import solver_for
from fitlimits.pipeline.config import resolve
from fitlimits.studies.dimensions.simulation import dimensions_table
from fitlimits.studies.gp.settings import sweep_of
from fitlimits.studies.sweep import Sweep

SWEEP = Sweep(**sweep_of(resolve({"gp": {"lengthscale": 2}})))


def profiled(position, x, y, basis, kernel="rbf"):
    """The log likelihood at the generalised least-squares mean and the best signal variance."""
    scales, n = np.exp(position), len(y)
    factor = GaussianProcess(scales[:-1], 1, scales[-1], kernel=kernel).factor(x)
    white_basis, z = np.linalg.solve(factor, basis), np.linalg.solve(factor, y)
    z = z - white_basis @ np.linalg.lstsq(white_basis, z)[0]
    return -n / 2 * (np.log(2 * np.pi * z @ z / n) + 1) - np.log(factor.diagonal()).sum()


@pytest.mark.slow
@given(st.sampled_from(list(KERNELS)), st.integers(1, 3), st.integers(0, 9), st.integers(0, 999))
def test_value_and_gradient_with_an_unknown_mean(kernel, dimensions, terms, seed):
    rng = np.random.default_rng(seed)
    x, y, basis = (rng.normal(size=shape) for shape in ((14, dimensions), 14, (14, terms)))
    at, steps = rng.normal(size=dimensions + 1), 1e-5 * np.eye(dimensions + 1)
    solver = solver_for(kernel, y[None], x, basis=basis)
    likelihood = Likelihood(solver, np.zeros(2, int), np.array([14, 11]))
    values, gradients = likelihood(np.arange(2), np.column_stack([at, at]))
    for value, gradient, n in zip(values, gradients.T, likelihood.n, strict=True):
        data = x[:n], y[:n], basis[:n], kernel
        assert value == pytest.approx(profiled(at, *data))
        differences = [profiled(at + step, *data) - profiled(at - step, *data) for step in steps]
        np.testing.assert_allclose(gradient, np.array(differences) / 2e-5, atol=1e-5)


def test_plenty_of_points_leave_no_bias_in_two_dimensions():
    table = dimensions_table(SWEEP, 2, [60], 20)
    assert len(table) == 4
    assert (table["median_bias"].abs() < 0.2).all()


def test_the_dimension_study_equals_one_dataset_at_a_time_by_scipy():
    own = replace(SWEEP, inputs="same_density", dimensions=2, stream=("same_density", 2))
    sample, table = own.draw(range(5), 40), dimensions_table(SWEEP, 2, [40], 5)
    biases = table.query("design == 'same_density'").set_index("lengthscales")["bias"]
    for kind, scales in ("shared", 1), ("separate", 2):
        start = np.log([2] * scales + [0.2])
        fits = [
            minimize(lambda *at: -profiled(*at, np.empty((40, 0))), start, data).x[:-1]
            for data in zip(sample.x, sample.y, strict=True)
        ]
        assert biases[kind] == pytest.approx(np.mean(fits) - start[0], abs=1e-4)
