"""Compare `lengthscale`'s forecasts on small designs with BoTorch's and scikit-learn's.

Each design is a Latin hypercube on a standard test function for optimisation or for emulation, with
or without simulated noise.
 All three forecast the noise-free function at random points. Only this benchmark
needs PyTorch: run `pip install botorch` first.
"""

import sys
import time
import warnings
from collections.abc import Iterator
from itertools import chain, product

import numpy as np
import pandas as pd
import torch
from botorch import test_functions
from botorch.fit import fit_gpytorch_mll
from botorch.models import SingleTaskGP
from emulators import EMULATION, Function
from gpytorch.mlls import ExactMarginalLogLikelihood
from scipy.stats import gmean, qmc
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from threadpoolctl import threadpool_limits

import fitlimits
from fitlimits.lengthscales.gross_errors import gross_errors

OPTIMISATION = [
    test_functions.SixHumpCamel(),
    test_functions.Beale(),
    test_functions.Hartmann(3),
    test_functions.Shekel(),
    test_functions.StyblinskiTang(5),
    test_functions.Griewank(6),
    test_functions.Cosine8(),
    test_functions.Michalewicz(10),
    test_functions.Powell(12),
    test_functions.Levy(16),
    test_functions.DixonPrice(20),
]
POINTS_AN_INPUT, NOISE_SDS, NEW_POINTS = (2, 5, 10), (0, 0.1), 300  # noise in sds of the function
SEED, Z = 1, 1.96
MOST = {"score": 0.7, "rmse": 1.0}  # of either peer's
LEAST_COVERAGE, MOST_TIME = 0.9, 2.0  # the second of BoTorch's

Band = tuple[np.ndarray, np.ndarray, np.ndarray]  # the mean, and the ends of the 95% band


def ours(x: np.ndarray, y: np.ndarray, new: np.ndarray) -> Band:
    names = [f"x{k}" for k in range(x.shape[1])]
    table = pd.DataFrame(x, columns=names).assign(y=y)
    forecast = fitlimits.lengthscale(table, x=names, y="y").predict(new)
    return tuple(forecast[["mean", "low", "high"]].to_numpy().T)


def botorch(x: np.ndarray, y: np.ndarray, new: np.ndarray) -> Band:
    model = SingleTaskGP(torch.tensor(x), torch.tensor(y[:, None]))
    fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
    with torch.no_grad():
        posterior = model.posterior(torch.tensor(new))
        mean, sd = posterior.mean.numpy()[:, 0], posterior.variance.sqrt().numpy()[:, 0]
    return mean, mean - Z * sd, mean + Z * sd


def scikit_learn(x: np.ndarray, y: np.ndarray, new: np.ndarray) -> Band:
    """Fit Matérn 5/2 with a lengthscale for each input, and white noise that the band omits."""
    kernel = ConstantKernel() * Matern(np.ones(x.shape[1]), nu=2.5) + WhiteKernel(0.01, (1e-10, 10))
    model = GaussianProcessRegressor(kernel, normalize_y=True).fit(x, y)
    mean, sd = model.predict(new, return_std=True)
    sd = np.sqrt((sd**2 - model.kernel_.k2.noise_level * y.var()).clip(0))
    return mean, mean - Z * sd, mean + Z * sd


def from_botorch(function) -> Function:
    def formula(*columns: np.ndarray) -> np.ndarray:
        return function(torch.tensor(np.column_stack(columns))).numpy()

    return Function(type(function).__name__, function.bounds.T.tolist(), formula)


def designs(functions: list[Function], seed: int) -> Iterator[tuple[dict, tuple]]:
    """Yield each design's label, and x, y, the new x and the function there, in its own sds."""
    rng = np.random.default_rng(seed)
    for function, each, noise_sd in product(functions, POINTS_AN_INPUT, NOISE_SDS):
        low, high = np.transpose(function.bounds)
        n, inputs = each * len(low), len(low)
        x = qmc.LatinHypercube(inputs, rng=rng).random(n)
        new = rng.random((NEW_POINTS, inputs))
        values = function.formula(*(low + (high - low) * np.vstack([x, new])).T)
        values /= values[n:].std()
        label = {"function": function.name, "inputs": inputs, "each": each, "noise": noise_sd}
        yield label, (x, values[:n] + noise_sd * rng.standard_normal(n), new, values[n:])


def scores(method, x: np.ndarray, y: np.ndarray, new: np.ndarray, truth: np.ndarray) -> dict:
    """Return the band's coverage and interval score, the RMSE, and the CPU seconds."""
    start = time.process_time()
    mean, low, high = method(x, y, new)
    seconds, miss = time.process_time() - start, np.maximum(low - truth, truth - high).clip(0)
    return {
        "method": method.__name__,
        "coverage": np.mean(miss == 0),
        "score": np.mean(high - low + 40 * miss),
        "rmse": np.sqrt(np.mean((mean - truth) ** 2)),
        "seconds": seconds,
    }


def lost_points(functions: list[Function], rng: np.random.Generator, runs: int = 300) -> bool:
    """Print how often a clean design loses a point, and return whether it is under 1 in 200."""
    rates = {}
    for function, each in product(functions, POINTS_AN_INPUT):
        low, high = np.transpose(function.bounds)
        x = rng.uniform(low, high, (runs, each * len(low), len(low)))
        y = function.formula(*x.reshape(-1, len(low)).T).reshape(runs, -1)
        rates[function.name, each] = np.mean(
            [gross_errors(*d).any() for d in zip(x, y, strict=True)]
        )
    worst, rate = max(rates, key=rates.get), np.mean(list(rates.values()))
    print(f"Designs that lose a point: {rate:.3%}; at most {rates[worst]:.2%}, for {worst}")
    return rate < 1 / 200


def report(rows: list[dict]) -> bool:
    """Print the coverages and the geometric means of ratios, and return whether all are met."""
    table = pd.DataFrame(rows).pivot(
        index=["function", "inputs", "each", "noise"], columns="method"
    )
    print(table["coverage"].groupby("each").mean().round(3), table["coverage"].mean(), sep="\n")
    met = table["coverage", "ours"].mean() >= LEAST_COVERAGE
    targets = [(name, peer, MOST[name]) for name in MOST for peer in ("botorch", "scikit_learn")]
    for name, peer, most in [*targets, ("seconds", "botorch", MOST_TIME)]:
        ratios = table[name, "ours"] / table[name, peer]
        ratio, by_size = gmean(ratios), ratios.groupby("each").agg(gmean).round(2).to_dict()
        verdict = "" if ratio <= most else "   MISSED"
        print(f"{name:8} to {peer:13}{ratio:5.2f} of at most {most:g}   {by_size}{verdict}")
        met &= ratio <= most
    return met


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # the peers' optimisers often reach a bound
    torch.set_num_threads(1)
    torch.manual_seed(SEED)
    families = {"Optimisation": list(map(from_botorch, OPTIMISATION)), "Emulation": EMULATION}
    every = []
    for family, functions in families.items():
        with threadpool_limits(1):
            rows = [
                label | scores(method, *design)
                for label, design in designs(functions, SEED)
                for method in (ours, botorch, scikit_learn)
            ]
        print(f"\n{family}, by points an input")
        report(rows)
        every += rows
    print("\nAll designs, on which the targets are judged")
    met = report(every)
    met &= lost_points([*chain(*families.values())], np.random.default_rng(SEED))
    sys.exit(not met)
