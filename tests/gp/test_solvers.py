import subprocess
import sys
from decimal import Decimal, localcontext
from math import comb, factorial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import expm
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, Matern, WhiteKernel

from fitlimits.gp import GaussianProcess
from fitlimits.gp.kernels import DAMPED, KERNELS
from fitlimits.gp.solvers.cholesky import Cholesky
from fitlimits.gp.solvers.kalman import Kalman
from fitlimits.gp.solvers.levinson import Levinson

PEERS = {
    "rbf": RBF,
    "matern12": lambda lengthscale: Matern(lengthscale, nu=0.5),
    "matern32": lambda lengthscale: Matern(lengthscale, nu=1.5),
    "matern52": lambda lengthscale: Matern(lengthscale, nu=2.5),
}
PAIRS = [
    (solver, kernel)
    for solver in (Levinson, Kalman, Cholesky)
    for kernel in PEERS
    if solver is not Kalman or KERNELS[kernel].states
]
each_solver = pytest.mark.parametrize(("solver", "kernel"), PAIRS)


@pytest.mark.parametrize("solver", [Kalman, Cholesky])
def test_a_damped_cycle_matches_the_impulse_response_of_its_oscillator(solver):
    rng = np.random.default_rng(0)
    x, y = rng.uniform(0, 30, (1, 40)), rng.normal(size=(1, 40))

    def terms(log_lengthscale):
        lags = np.abs(x - x.T)[..., None, None] / np.exp(log_lengthscale)
        matrix = expm(lags * [[0, 1], [-1, -0.4]])[..., 0, 0] + 0.09 * np.eye(40)
        return np.array([y[0] @ np.linalg.solve(matrix, y[0]), np.linalg.slogdet(matrix)[1]])

    at = np.array([0]), np.array([40]), np.array([[1.0]]), np.array([0.3])
    ours = build(solver, DAMPED["damped 0.2"], x, y).terms(*at)
    assert np.ravel(ours[:2]) == pytest.approx(terms(0))
    slopes = (terms(1e-5) - terms(-1e-5)) / 2e-5
    assert [ours[2][0, 0], ours[3][0, 0]] == pytest.approx(slopes, rel=1e-5)


def inputs(solver, rng, shape):
    """An even grid for Levinson; for the others, unsorted inputs with repeats."""
    if solver is Levinson:
        return np.broadcast_to(np.arange(shape[1]) * 0.7, shape)
    return rng.integers(0, 2 * shape[1], shape) * 0.35


def build(solver, kernel, x, y):
    return solver(kernel, y, {Levinson: 0.7, Kalman: x, Cholesky: x[..., None]}[solver])


def one(solver, n, lengthscales, ratio):
    """Return the log likelihood at signal_sd 1 and its gradient, for the first dataset."""
    at = np.reshape(lengthscales, (-1, 1)), np.array([ratio])
    terms = solver.terms(np.array([0]), np.array([n]), *at)
    value = -(terms.quadratic + terms.log_determinant + n * np.log(2 * np.pi)) / 2
    return value.item(), -(terms.quadratic_gradient + terms.log_determinant_gradient)[:, 0] / 2


def scikit_learn(kernel, ratio, x, y):
    model = GaussianProcessRegressor(kernel + WhiteKernel(ratio**2), alpha=0, optimizer=None)
    value, slopes = model.fit(x, y).log_marginal_likelihood(model.kernel.theta, eval_gradient=True)
    return value, np.append(slopes[:-1], 2 * slopes[-1])  # its last parameter is a variance


@each_solver
@given(st.integers(1, 30), st.floats(-3, 5), st.floats(-3, 3))
def test_value_and_gradient_are_scikit_learns(solver, kernel, n, log_lengthscale, log_ratio):
    rng, (lengthscale, ratio) = np.random.default_rng(n), np.exp([log_lengthscale, log_ratio])
    x, y = inputs(solver, rng, (1, 30)), rng.normal(size=(1, 30))
    ours = one(build(solver, KERNELS[kernel], x, y), n, lengthscale, ratio)
    theirs = scikit_learn(PEERS[kernel](lengthscale), ratio, x[0, :n, None], y[0, :n])
    np.testing.assert_allclose(np.hstack(ours), np.hstack(theirs), rtol=1e-7, atol=1e-7)


@each_solver
@pytest.mark.parametrize("lengthscale", [1e-5, 10, 1e3, 1e5])
def test_digits_are_kept_at_the_smallest_noise(solver, kernel, lengthscale):
    rng, process = np.random.default_rng(0), GaussianProcess(lengthscale, 1, 1e-4, kernel=kernel)
    x = inputs(solver, rng, (1, 150))
    y = process.sample(x[0], rng, 1)
    value, slopes = one(build(solver, KERNELS[kernel], x, y), 150, lengthscale, 1e-4)
    assert value == pytest.approx(process.log_likelihood(x[0], y[0]), abs=1e-4)
    expected = scikit_learn(PEERS[kernel](lengthscale), 1e-4, x.T, y[0])[1]
    np.testing.assert_allclose(slopes, expected, atol=1e-3)


def filter_in_decimals(states, s, ratio, y):
    """The textbook Kalman filter, on a grid whose gap is `s` time constants."""
    cells = range(states)
    move = [[s ** (i - j) / factorial(i - j) if j <= i else 0 for j in cells] for i in cells]
    move = np.array(move) * (-s).exp()
    prior = np.array([[Decimal(comb(i + j, i)) / 2 ** (i + j) for j in cells] for i in cells])
    covariance = prior = prior / prior[-1, -1]
    mean, quadratic, determinant = 0 * prior[0], 0, 1
    for value in y:
        mean, covariance = move @ mean, move @ (covariance - prior) @ move.T + prior
        link, error = covariance[-1], Decimal(value) - mean[-1]
        variance = link[-1] + ratio**2
        mean, covariance = (
            mean + link * error / variance,
            covariance - np.outer(link, link) / variance,
        )
        quadratic, determinant = quadratic + error**2 / variance, determinant * variance
    return float(quadratic), float(determinant.ln())


@pytest.mark.slow
@pytest.mark.parametrize("kernel", ["matern12", "matern32", "matern52"])
@pytest.mark.parametrize("lengthscale", [1e5, 1e9])
def test_the_filter_agrees_with_sixty_decimal_places(kernel, lengthscale):
    y, states = 1 + np.random.default_rng(0).normal(0, 1e-4, (1, 10_000)), KERNELS[kernel].states
    at = np.array([0]), np.array([y.size]), np.array([[lengthscale]]), np.array([1e-4])
    ours = Kalman(KERNELS[kernel], y, np.arange(y.size)).terms(*at)
    with localcontext(prec=60):
        s = Decimal(2 * states - 1).sqrt() / Decimal(lengthscale)
        exact = filter_in_decimals(states, s, Decimal("1e-4"), y[0])
    np.testing.assert_allclose(np.hstack(ours[:2]), exact, rtol=0, atol=1e-4)


@each_solver
def test_a_problem_gets_the_same_bits_whatever_shares_its_vector(solver, kernel):
    rng = np.random.default_rng(0)
    built = build(solver, KERNELS[kernel], inputs(solver, rng, (5, 60)), rng.normal(size=(5, 60)))
    lengthscales, ratio = np.exp(rng.uniform(-9, 9, (2, 1, 43)))
    problems = rng.integers(0, 5, 43), rng.integers(1, 61, 43), lengthscales, ratio[0]
    alone = [np.vstack(built.terms(*(part[..., [i]] for part in problems))) for i in range(43)]
    np.testing.assert_array_equal(np.vstack(built.terms(*problems)), np.hstack(alone))


@pytest.mark.parametrize("kernel", PEERS)
@pytest.mark.parametrize("lengthscales", [[0.8], [0.5, 2, 9]])
def test_cholesky_takes_several_input_columns(kernel, lengthscales):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(1, 14, 3)), rng.normal(size=(1, 14))
    ours = one(Cholesky(KERNELS[kernel], y, x), 14, lengthscales, 0.3)
    theirs = scikit_learn(PEERS[kernel](lengthscales), 0.3, x[0], y[0])
    np.testing.assert_allclose(np.hstack(ours), np.hstack(theirs), rtol=1e-9)


@pytest.mark.parametrize(("dataset", "n"), [(1, 3), (-1, 3), (0, 4), (0, 0)])
def test_compiled_code_is_never_sent_outside_the_data(dataset, n):
    solver = Levinson(KERNELS["rbf"], np.ones((1, 3)))
    with pytest.raises(IndexError):
        solver.terms(np.array([dataset]), np.array([n]), np.ones((1, 1)), np.ones(1))


@pytest.mark.slow
def test_a_plain_processor_gets_the_same_answers():
    # Four lanes and no fused multiply-add, whatever this processor has.
    code = (
        "import sys, pytest; from llvmlite import binding;"
        "binding.get_host_cpu_name = lambda: 'generic';"
        "binding.get_host_cpu_features = binding.FeatureMap;"
        "from fitlimits.jit.lanes import WIDTH; assert WIDTH == 4;"
        "sys.exit(pytest.main([sys.argv[1], '-k', '(digits or bits) and (rbf or matern32)']))"
    )
    subprocess.run([sys.executable, "-c", code, __file__], check=True)


def test_what_a_config_reads_imports_only_numpy():
    code = (
        "import sys, fitlimits.gp.kernels, fitlimits.gp.local_fit, fitlimits.gp.solvers.choice;"
        "sys.exit(bool({'scipy', 'pandas', 'llvmlite'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
