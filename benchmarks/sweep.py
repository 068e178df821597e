"""Time `fit_prefixes` against its peers, on one thread each, and the Levinson solver against peak.

The peers are too slow to run on all 1000 datasets, so each fits every prefix of the first few and
its time is scaled up. Exits with 1 if a target is missed or the maxima differ.
"""

import runpy
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import GPy
import numpy as np
import pandas as pd
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from threadpoolctl import threadpool_limits

from fitlimits import lengthscale
from fitlimits.gp import GaussianProcess, fit_prefixes
from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.solvers.levinson import REACH, Levinson
from fitlimits.jit.batches import run
from fitlimits.jit.lanes import WIDTH, Variable, fma
from fitlimits.jit.tracing import loop
from fitlimits.studies.sweep import Sweep

DATASETS = 1000
TRUTH = {"lengthscale": 4.0, "signal_sd": 1.0, "noise_sd": 0.2}
SWEEP = Sweep(seed=1, **TRUTH, lengthscale_bounds=(1e-5, 1e5))
# With few points a likelihood may have several maxima, and two ascents may end on different ones.
# So the maxima must be equal, within SAME, in every fit from n = 50 on and in most of all fits.
SAME, LARGE_N, SHARE = 1e-4, 50, 0.98


@dataclass(frozen=True)
class Case:
    kernel: str
    inputs: str
    points: int
    target: int  # times the plain loop
    sample: int  # datasets that the plain loop fits


CASES = [
    Case("rbf", "even", 150, target=300, sample=12),
    Case("matern32", "even", 150, target=200, sample=12),
    Case("matern32", "random", 150, target=100, sample=12),
    Case("rbf", "random", 50, target=25, sample=40),
]


def plain_loop(kernel: str, x: np.ndarray, y: np.ndarray) -> float:
    """Cholesky, the analytic gradient and L-BFGS-B."""
    distances, identity = np.abs(x - x[:, None]), np.eye(len(y))
    squares = distances**2

    def rbf(scale: float) -> tuple[np.ndarray, np.ndarray]:
        r2 = squares / scale**2
        correlation = np.exp(-r2 / 2)
        return correlation, correlation * r2

    def matern32(scale: float) -> tuple[np.ndarray, np.ndarray]:
        s = distances * (3**0.5 / scale)
        decay = np.exp(-s)
        return (1 + s) * decay, s * s * decay

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        signal, noise = np.exp(2 * logs[1:])
        correlation, slope = {"rbf": rbf, "matern32": matern32}[kernel](np.exp(logs[0]))
        covariance = signal * correlation + noise * identity
        try:
            factor = cho_factor(covariance, lower=True, check_finite=False)
        except np.linalg.LinAlgError:
            return 1e10, np.zeros(3)
        inverse = cho_solve(factor, identity, check_finite=False)
        alpha = inverse @ y
        residual = inverse - np.outer(alpha, alpha)
        slopes = [signal * np.vdot(residual, slope) / 2, signal * np.vdot(residual, correlation)]
        value = y @ alpha / 2 + np.log(np.diag(factor[0])).sum()
        return value, np.array([*slopes, noise * np.trace(residual)])

    start, bounds = np.log(list(TRUTH.values())), [np.log([1e-5, 1e5])] * 3
    result = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds)
    return -result.fun - len(y) / 2 * np.log(2 * np.pi)


def scikit_learn(_: str, x: np.ndarray, y: np.ndarray) -> float:
    kernel = ConstantKernel(1.0) * RBF(4.0) + WhiteKernel(0.04)
    return GaussianProcessRegressor(kernel).fit(x[:, None], y).log_marginal_likelihood_value_


def gpy(_: str, x: np.ndarray, y: np.ndarray) -> float:
    kernel = GPy.kern.RBF(1, 1.0, 4.0)
    model = GPy.models.GPRegression(x[:, None], y[:, None], kernel, noise_var=0.04)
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


def compare(case: Case) -> bool:
    """Print a line for each peer; return whether the plain loop's ratio and maxima are as asked."""
    rng, even = np.random.default_rng(1), case.inputs == "even"
    shape, process = (DATASETS, case.points), GaussianProcess(**TRUTH, kernel=case.kernel)
    x = np.cumsum(np.ones(shape) if even else rng.exponential(size=shape), axis=1)
    y = np.array([process.sample(points, rng) for points in x])
    options = {**TRUTH, "kernel": case.kernel, "x": None if even else x}
    ours = fit_prefixes(y, **options)["log_likelihood"].to_numpy().reshape(shape)
    our_time = seconds(lambda: fit_prefixes(y, **options))
    print(f"{case.kernel}, {case.inputs} inputs, n <= {case.points}: {our_time:.2f} s")

    met = True
    others = [(scikit_learn, 3), (gpy, 2)] if case is CASES[0] else []
    for peer, count in [(plain_loop, case.sample), *others]:
        start = time.process_time()
        theirs = [
            [peer(case.kernel, x[i, :n], y[i, :n]) for n in range(1, case.points + 1)]
            for i in range(count)
        ]
        total = (time.process_time() - start) * DATASETS / count
        lead = ours[:count] - theirs
        gap, share = np.abs(lead[:, LARGE_N - 1 :]).max(), (lead > -SAME).mean()
        line = (
            f"  {peer.__name__:13}{total:6.0f} s  ratio {total / our_time:5.0f}"
            f"  largest gap at n >= {LARGE_N} {gap:.0e}  ours as high in {share:.1%}"
        )
        if peer is plain_loop:
            met = total / our_time >= case.target and gap < SAME and share >= SHARE
            line += f"  target {case.target}{'' if met else '  MISSED'}"
        print(line, flush=True)
    return met


def against(name: str, ours: float, theirs: float, target: float) -> bool:
    met = theirs / ours >= target
    print(f"{name}: {ours:.2f} s, the loop {theirs:.1f} s, ratio {theirs / ours:.2f}", end="")
    print(f"  target {target:.3g}{'' if met else '  MISSED'}", flush=True)
    return met


def separate_lengthscales(sample: int = 25) -> bool:
    """Four dimensions with a lengthscale for each, at every n up to 50."""
    cube = {"inputs": "same_distances", "dimensions": 4, "lengthscales": "separate"}
    sweep, sizes = replace(SWEEP, **cube), range(1, 51)
    sweep.fits(range(1), sizes)
    ours = seconds(lambda: sweep.fits(range(DATASETS), sizes))
    plain = seconds(lambda: replace(sweep, estimator="plain_scipy").fits(range(sample), sizes))
    return against("four separate length-scales, n <= 50", ours, plain * DATASETS / sample, 25)


def recommended(sample: int = 10) -> bool:
    sweep, sizes = replace(SWEEP, estimator="recommended"), [5, 10, 20, 50, 150]
    given = {"kernel": "rbf", "trend": "none", "period": "none"}
    tables = [
        pd.DataFrame({"x": range(n), "y": y[:n]})
        for y in sweep.draw(range(sample), 150).y
        for n in sizes
    ]
    looped = seconds(lambda: [lengthscale(table, x="x", y="y", **given) for table in tables])
    ours = seconds(lambda: sweep.fits(range(DATASETS), sizes))
    return against("recommended, even inputs", ours, looped * DATASETS / sample, 20)


def own_estimator(datasets: int = 200) -> bool:
    """The sweep, drawing included, against bare calls of the example on the same data."""
    file = Path(__file__).parents[1] / "examples/estimator.py"
    sweep, sizes = replace(SWEEP, estimator=f"{file}:lbfgs"), [3, 5, 10, 20]
    function, data = runpy.run_path(file)["lbfgs"], sweep.draw(range(datasets), 20)
    pairs = [(x[:n], y[:n]) for x, y in zip(data.inputs, data.y, strict=True) for n in sizes]
    bare = seconds(lambda: [function(*pair, TRUTH) for pair in pairs])
    return against(
        "a user's estimator", seconds(lambda: sweep.fits(range(datasets), sizes)), bare, 1 / 1.1
    )


def multiply_adds(problem, result, _, rounds) -> None:
    """Twelve independent chains in registers, which is as fast as the processor can go."""
    half, chains = problem[0], [Variable(float(chain)) for chain in range(12)]
    for _ in loop(0, rounds):
        for chain in chains:
            chain.set(fma(chain, half, half))
    result[0] = sum(chains)


def report_peak(points: int = 150, rounds: int = 50_000_000) -> None:
    spin = seconds(lambda: run(multiply_adds, (), [np.array([0.5])], [rounds], results=1))
    peak = 2 * 12 * WIDTH * rounds / spin
    solver = Levinson(KERNELS["rbf"], np.random.default_rng(1).normal(size=(DATASETS, points)))
    n, dataset = np.repeat(np.arange(1, points + 1), DATASETS), np.tile(range(DATASETS), points)
    at = np.full((1, len(n)), 4.0), np.full(len(n), 0.2)
    # The recursion takes 2n² multiply-adds, and each entry of a summed diagonal six operations.
    lags = np.minimum(n, int(REACH * 4 + 1))
    operations = (4 * n**2 + 6 * lags * (n - (lags - 1) / 2)).sum()
    rate = operations / seconds(lambda: solver.terms(dataset, n, *at))
    print(f"Levinson: {rate / 1e9:.1f} GFLOP/s, {rate / peak:.0%} of the peak of {peak / 1e9:.1f}")


def main() -> None:
    warnings.simplefilter("ignore")  # the peers warn about every runaway
    met = [*map(compare, CASES), separate_lengthscales(), recommended(), own_estimator()]
    report_peak()
    if not all(met):
        raise SystemExit("missed a target")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
