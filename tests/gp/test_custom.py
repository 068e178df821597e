import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from scipy import special
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RationalQuadratic, WhiteKernel

from fitlimits import InputError
from fitlimits.gp import GaussianProcess, fit_prefixes, kernel_from
from fitlimits.gp.solvers.choice import max_points, solver_for
from fitlimits.gp.solvers.kernel_rows import compiles

TRUTH = {"lengthscale": 4, "signal_sd": 1, "noise_sd": 0.2}


def rational_quadratic(r2):
    return (1 + r2 / 3) ** -1.5


def matern32(r2):
    r2 *= 3  # in place, which must not reach the caller's array
    return (1 + np.sqrt(r2)) * np.exp(-np.sqrt(r2))


def matern32_by_bessel(r2):
    s = np.sqrt(3 * r2).clip(1e-9, 500)
    return s**1.5 * special.kv(1.5, s) / (2**0.5 * special.gamma(1.5))


def matern32_with_a_mask(r2):  # the compiler ignores `where`, so it must not be trusted here
    s = np.sqrt(3 * r2)
    return (1 + s) * np.exp(-np.add(s, 1, out=s + 0, where=s < 0))


def triangle(r2):
    return np.maximum(1 - np.sqrt(r2), 0)


@pytest.mark.parametrize("even", [True, False])
def test_the_likelihood_and_its_gradient_are_scikit_learns(even):
    rng = np.random.default_rng(0)
    x, y = np.arange(25.0)[:, None] if even else rng.normal(size=(25, 1)), rng.normal(size=25)
    solver = solver_for(kernel_from(rational_quadratic), y[None], None if even else x)
    terms = solver.terms(np.array([0]), np.array([25]), np.array([[2.0]]), np.array([0.3]))
    peer = RationalQuadratic(2.0, 1.5, alpha_bounds="fixed") + WhiteKernel(0.09)
    model = GaussianProcessRegressor(peer, alpha=0, optimizer=None).fit(x, y)
    value, gradient = model.log_marginal_likelihood(peer.theta, eval_gradient=True)
    assert terms.quadratic + terms.log_determinant == pytest.approx(
        -2 * value - 25 * np.log(2 * np.pi)
    )
    ours = -(terms.quadratic_gradient + terms.log_determinant_gradient)[:, 0] / 2
    np.testing.assert_allclose(ours, gradient * [1, 2], rtol=1e-8)


@pytest.mark.slow
@pytest.mark.parametrize("even", [True, False])
@pytest.mark.parametrize(
    ("function", "compiled"),
    [(matern32, True), (matern32_by_bessel, False), (matern32_with_a_mask, False)],
)
def test_compiled_or_not_it_gives_the_built_in_kernels_fits(function, compiled, even):
    kernel, rng = kernel_from(function), np.random.default_rng(0)
    assert compiles(kernel) == compiled
    x = np.arange(30) if even else rng.integers(0, 90, 30) / 3
    y, same = (
        GaussianProcess(**TRUTH, kernel=each).sample(x, np.random.default_rng(1), 2)
        for each in (kernel, "matern32")
    )
    np.testing.assert_allclose(y, same, atol=1e-10)
    ours, theirs = (
        fit_prefixes(y, **TRUTH, kernel=each, x=None if even else x).query("n > 2")
        for each in (kernel, "matern32")
    )
    assert list(ours["status"]) == list(theirs["status"])
    for column in "log_likelihood", "log_lengthscale":
        np.testing.assert_allclose(ours[column], theirs[column], atol=1e-3)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda r2: 2 * np.exp(-r2), "is 2 at r² = 0"),
        (lambda r2: np.exp(-(r2**2)), "not positive definite on a line"),
        (lambda r2: np.maximum(1 - r2, 0), "not positive definite"),
        (lambda r2: np.exp(-(r2**1.01)), "not positive definite"),
        (lambda r2: np.sin(r2**0.5) / r2**0.5, "is nan at r² = 0"),
        (lambda r2: 1 - r2, "from -1 to 1"),
        (lambda r2: math.exp(-r2), "np.exp for math.exp"),
        (lambda r2: 1.0 if r2 == 0 else 0.5, "np.where"),
        (lambda x, y: np.exp(-x * y), "must take a NumPy array"),
        (3, "not callable"),
        (lambda r2: 1.0, "one value for each"),
        (lambda r2: np.exp(-r2 + 0j), "complex128"),
        (lambda r2: np.exp(-r2 / np.median(r2)), "elementwise"),
        (np.ones_like, "no lengthscale"),
    ],
)
def test_what_is_no_kernel_is_refused(function, message):
    with pytest.raises(InputError, match=f"The kernel mine .*{message}"):
        kernel_from(function, "mine")


@pytest.mark.slow
@pytest.mark.parametrize("dimensions", [2, 3, 10])
def test_a_kernel_can_be_valid_on_a_line_alone(dimensions):
    assert max_points(kernel_from(triangle), even=False) == 500
    kernel_from(rational_quadratic, dimensions=dimensions)
    with pytest.raises(InputError, match=f"triangle is not positive definite in {dimensions} dim"):
        kernel_from(triangle, dimensions=dimensions)


def test_a_kernel_survives_the_trip_to_another_process():
    assert pickle.loads(pickle.dumps(kernel_from(triangle))) == kernel_from(triangle)


def test_checking_a_kernel_loads_no_compiler():
    code = (
        "import sys; from fitlimits.gp import kernel_from; kernel_from(lambda r2: 1 / (1 + r2));"
        "sys.exit('llvmlite' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
