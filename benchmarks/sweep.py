"""Time `fit_prefixes` against its peers, on one thread each, and the kernel against peak.

The peers are too slow to run on all 1000 datasets, so each fits every prefix of the first few and
its time is scaled up. Exits with 1 if the target is missed.
"""

import time
import warnings
from collections.abc import Callable

import GPy
import numpy as np
from numba import njit
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from threadpoolctl import threadpool_limits

from fitlimits.gp import GaussianProcess, fit_prefixes
from fitlimits.gp.solvers.lanes import WIDTH, fill, fma, store
from fitlimits.gp.solvers.levinson import REACH, toeplitz_terms

TARGET = 200  # times the plain loop
DATASETS, POINTS = 1000, 150
TRUTH = {"lengthscale": 4.0, "signal_sd": 1.0, "noise_sd": 0.2}


def plain_loop(x: np.ndarray, y: np.ndarray) -> float:
    """Cholesky, the analytic gradient and L-BFGS-B."""
    distances, identity = (x - x.T) ** 2, np.eye(len(y))

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        scale, signal, noise = np.exp(2 * logs)
        kernel = signal * np.exp(-distances / (2 * scale))
        try:
            factor = cho_factor(kernel + noise * identity, lower=True, check_finite=False)
        except np.linalg.LinAlgError:
            return 1e10, np.zeros(3)
        inverse = cho_solve(factor, identity, check_finite=False)
        alpha = inverse @ y
        residual = inverse - np.outer(alpha, alpha)
        weighted = residual * kernel
        slopes = [np.vdot(weighted, distances) / (2 * scale), weighted.sum()]
        value = y @ alpha / 2 + np.log(np.diag(factor[0])).sum()
        return value, np.array([*slopes, noise * np.trace(residual)])

    start, bounds = np.log(list(TRUTH.values())), [np.log([1e-5, 1e5])] * 3
    result = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds)
    return -result.fun - len(y) / 2 * np.log(2 * np.pi)


def scikit_learn(x: np.ndarray, y: np.ndarray) -> float:
    kernel = ConstantKernel(1.0) * RBF(4.0) + WhiteKernel(0.04)
    return GaussianProcessRegressor(kernel).fit(x, y).log_marginal_likelihood_value_


def gpy(x: np.ndarray, y: np.ndarray) -> float:
    model = GPy.models.GPRegression(x, y[:, None], GPy.kern.RBF(1, 1.0, 4.0), noise_var=0.04)
    model.optimize()
    return float(model.log_likelihood())


def seconds(work: Callable[[], object]) -> float:
    """Return the median CPU time of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return float(np.median(times))


@njit
def multiply_adds(rounds: int, out: np.ndarray) -> None:
    """Ten independent chains in registers, which is as fast as the processor can go."""
    half = fill(0.5)
    a, b, c, d, e = fill(2.0), fill(3.0), fill(4.0), fill(5.0), fill(6.0)
    f, g, h, i, j = fill(7.0), fill(8.0), fill(9.0), fill(10.0), fill(11.0)
    for _ in range(rounds):
        a, b, c = fma(a, half, half), fma(b, half, half), fma(c, half, half)
        d, e, f = fma(d, half, half), fma(e, half, half), fma(f, half, half)
        g, h, i = fma(g, half, half), fma(h, half, half), fma(i, half, half)
        j = fma(j, half, half)
    store(out, 0, a + b + c + d + e + f + g + h + i + j)


def report_peak(data: np.ndarray) -> None:
    rounds = 50_000_000
    peak = 2 * 10 * WIDTH * rounds / seconds(lambda: multiply_adds(rounds, np.empty((1, WIDTH))))
    n = np.repeat(np.arange(1, POINTS + 1), DATASETS)
    dataset = np.tile(np.arange(DATASETS), POINTS)
    at = np.full(len(n), 4.0), np.full(len(n), 0.2)
    # The recursion takes 2n² multiply-adds, and each entry of a summed diagonal six operations.
    lags = np.minimum(n, int(REACH * 4 + 1))
    operations = (4 * n**2 + 6 * lags * (n - (lags - 1) / 2)).sum()
    rate = operations / seconds(lambda: toeplitz_terms(data, dataset, n, *at))
    print(f"kernel: {rate / 1e9:.1f} GFLOP/s, {rate / peak:.0%} of the peak of {peak / 1e9:.1f}")


def main() -> None:
    warnings.simplefilter("ignore")  # the peers warn about every runaway
    x = np.arange(1.0, POINTS + 1)[:, None]
    data = GaussianProcess(**TRUTH).sample(x, np.random.default_rng(1), DATASETS)
    ours = fit_prefixes(data, **TRUTH)["log_likelihood"].to_numpy().reshape(data.shape)
    our_time = seconds(lambda: fit_prefixes(data, **TRUTH))
    print(f"{'':14}{'datasets':>9}{'sweep, s':>10}{'ratio':>7}  largest gap at n >= 50")
    print(f"{'fit_prefixes':14}{DATASETS:9}{our_time:10.2f}{1:7}")
    ratios = {}
    for peer, count in ((plain_loop, 30), (scikit_learn, 8), (gpy, 4)):
        start = time.process_time()
        theirs = [[peer(x[:n], y[:n]) for n in range(1, POINTS + 1)] for y in data[:count]]
        total = (time.process_time() - start) * DATASETS / count
        gap = np.abs(ours[:count] - theirs)[:, 49:].max()
        ratios[peer] = total / our_time
        print(f"{peer.__name__:14}{count:9}{total:10.0f}{ratios[peer]:7.0f}  {gap:.0e}")
    report_peak(data)
    if ratios[plain_loop] < TARGET:
        raise SystemExit(f"missed the target of {TARGET} times the plain loop")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
