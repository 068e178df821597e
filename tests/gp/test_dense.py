import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern

from fitlimits.gp import GaussianProcess
from fitlimits.gp.kernels import KERNELS

PEERS = {
    "rbf": RBF,
    "matern32": lambda scale: Matern(scale, nu=1.5),
    "matern52": lambda scale: Matern(scale, nu=2.5),
}


@given(st.sampled_from(list(PEERS)), st.integers(1, 4), st.integers(0, 1000))
def test_matches_scikit_learn(kernel, dimensions, seed):
    rng = np.random.default_rng(seed)
    x, new, y = rng.normal(size=(9, dimensions)), rng.normal(size=(4, dimensions)), rng.random(9)
    scale = rng.uniform(0.3, 3, dimensions)
    ours = GaussianProcess(scale, 1.5, 0.3, mean=2, kernel=kernel)
    covariance = ConstantKernel(1.5**2) * PEERS[kernel](scale)
    peer = GaussianProcessRegressor(covariance, alpha=0.09, optimizer=None).fit(x, y - 2)
    assert ours.log_likelihood(x, y) == pytest.approx(peer.log_marginal_likelihood_value_)
    mean, spread = peer.predict(new, return_cov=True)
    np.testing.assert_allclose(ours.predict(x, y, new)[0], mean + 2)
    np.testing.assert_allclose(ours.predict(x, y, new)[1], spread, atol=1e-10)


@pytest.mark.parametrize("kernel", KERNELS.values())
def test_slope_is_the_derivative(kernel):
    r2, h = np.array([0.1, 1, 5]), 1e-6
    difference = (kernel.correlation(r2 - h) - kernel.correlation(r2 + h)) / h
    np.testing.assert_allclose(kernel.slope(r2), difference, rtol=1e-6)


def test_samples_have_the_covariance():
    draws = GaussianProcess(2, 1, 0.5).sample([0, 2], np.random.default_rng(0), 100_000)
    off = np.exp(-0.5)
    np.testing.assert_allclose(np.cov(draws.T), [[1.25, off], [off, 1.25]], atol=0.02)
