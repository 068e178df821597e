"""Measure `lengthscale` with no option given, on simulated series of ordinary kinds.

    python benchmarks/series.py [intervals] [others] [aside] [maps] [predict] [short] [gross]

Each part prints a table, from `--runs` series a row. The exit status is 1 if any target is missed.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from fitlimits import InputError, lengthscale
from fitlimits.gp import GaussianProcess
from fitlimits.gp.kernels import Kernel, as_kernel
from fitlimits.lengthscales.gross_errors import gross_errors

DESCRIBED = ["plain", "trend", "cycle", "both", "rough", "gross errors"]
TARGETED = [*DESCRIBED, "jump", "damped cycle", "skewed noise"]
OTHERS = [
    *("two instruments", "mixed instruments", "close instruments", "several jumps"),
    *("curved trend", "steep growth", "logistic growth", "hump", "bent trend"),
    *("slow cycle", "two cycles", "growing cycle"),
    *("heavy tails", "growing noise", "clipped", "changing scale"),
]
# These played no part in the development of the method.
KEPT_ASIDE = ["fairly rough", "rational quadratic", "two scales", "rounded", "three cycles"]
MAPS = ["plain map", "sloping map", "map with a bowl", "map with a step", "map by two instruments"]
KNOWN_MODEL = {"kernel": "rbf", "trend": "none", "period": "none", "keep_outliers": True}
NEW_POINTS, SEED = 10, 100  # the constants of the method were set on other seeds


def shaped(correlation: Callable[[np.ndarray], np.ndarray]) -> Kernel:
    """Return a kernel to draw from, given its correlation at a distance."""
    return Kernel(lambda r2: correlation(np.sqrt(r2)), np.zeros_like)


def oscillator(damping: float) -> Kernel:
    """Return the kernel of a damped oscillator, of which an AR(2) series is nearly a sample."""
    pole = complex(-damping, np.sqrt(1 - damping**2))
    return shaped(lambda r: ((1 - 1j * damping / pole.imag) * np.exp(pole * r)).real)


def halved_at(kernel: str | Kernel) -> float:
    """Return the half distance in lengthscales."""
    return brentq(lambda r: as_kernel(kernel).correlation(np.array(r * r)) - 0.5, 1e-6, 3)


OTHER_KERNELS: dict[str, str | Kernel] = {
    "fairly rough": "matern32",
    "rational quadratic": shaped(lambda r: 1 / (1 + r**2 / 2)),
    "two scales": shaped(lambda r: 0.7 * np.exp(-(r**2) / 2) + 0.3 * np.exp(-((5 * r) ** 2) / 2)),
}


def simulate(
    kind: str, n: int, even: bool, rng: np.random.Generator
) -> tuple[pd.DataFrame, float, float]:
    """Return `n` readings and then NEW_POINTS more, the true half distance, and any period.

    The columns are x, the reading y and the noise-free function f. The mean gap of x is 1, and the
    process has a standard deviation of 1. The new points reach a tenth of the span past the end.
    """

    def between(low: float, high: float) -> float:
        return float(np.exp(rng.uniform(*sorted(np.log([low, high])))))

    seen = np.arange(float(n)) if even else np.sort(rng.uniform(0, n, n))
    x = np.append(seen, rng.uniform(0, 1.1 * n, NEW_POINTS))
    kernel, half = "matern12" if kind == "rough" else "rbf", between(2, max(n / 6, 4))
    along = x
    if kind == "damped cycle":
        kernel = oscillator(between(0.05, 0.5))
        half = between(1, max(n / 20, 2))  # about a sixth of the period
    kernel = OTHER_KERNELS.get(kind, kernel)
    if kind == "changing scale":  # half as long as `half` on one side, and twice on the other
        along = np.interp(x, [0, n / 2, 2 * n], [0, n, 1.75 * n])
    f = GaussianProcess(half / halved_at(kernel), 1, 1e-5, 20, kernel).sample(along, rng)
    noise, period = rng.normal(0, between(0.05, 0.5), len(x)), np.nan
    if kind in ("trend", "both"):
        f += rng.choice([-1, 1]) * between(2, 15) * x / n
    if kind in ("cycle", "both", "two cycles", "three cycles", "growing cycle"):
        period = between(4, n / 4)
        phase = 2 * np.pi * (x / period + rng.random())
        size = between(0.7, 3) * (2 * x / n if kind == "growing cycle" else 1)
        f += size * (np.sin(phase) + rng.choice([0, 0.4]) * np.sin(2 * phase + 1))
    if kind == "gross errors":
        for row in rng.choice(n, rng.integers(1, 3), replace=False):
            noise[row] = rng.choice([-999, 10 * f[row], f[row] / 10]) - f[row]
    elif kind in ("two instruments", "close instruments"):  # they take turns of 2 to 10 readings
        offset = between(4, 20) if kind == "two instruments" else between(1, 4)
        f += offset * (np.searchsorted(rng.uniform(2, 10, n).cumsum(), x) % 2)
    elif kind == "mixed instruments":
        f += between(4, 20) * (rng.random(len(x)) < rng.uniform(0.2, 0.5))
    elif kind in ("jump", "several jumps"):
        for _ in range(1 if kind == "jump" else 3):
            f += rng.choice([-1, 1]) * between(3, 10) * (x > n * rng.uniform(0.2, 0.8))
    elif kind == "curved trend":
        f += between(4, 15) * (2 * x / n - 1) ** 2
    elif kind == "steep growth":
        f += between(10, 100) * np.exp(4 * (x / n - 1))
    elif kind == "logistic growth":
        f += between(4, 30) / (1 + np.exp((rng.uniform(0.3, 0.7) - x / n) / between(0.04, 0.12)))
    elif kind == "hump":
        f += between(4, 20) * np.exp(-(((rng.uniform(0.3, 0.7) - x / n) / between(0.1, 0.3)) ** 2))
    elif kind == "bent trend":
        f += between(8, 40) * np.maximum(x / n - rng.uniform(0.3, 0.7), 0)
    elif kind == "slow cycle":  # seen between once and twice
        f += between(2, 10) * np.sin(2 * np.pi * (rng.uniform(1, 2) * x / n + rng.random()))
    elif kind in ("two cycles", "three cycles"):
        for _ in range(1 if kind == "two cycles" else 2):
            f += between(0.7, 3) * np.sin(2 * np.pi * (x / between(4, n / 4) + rng.random()))
    elif kind == "skewed noise":  # log-normal, with a skewness of 3.7
        skewed = rng.lognormal(0, 0.8, len(x))
        noise = noise.std() * (skewed - skewed.mean()) / skewed.std()
    elif kind == "rounded":  # to half the standard deviation of the process
        noise = np.round(2 * (f + noise)) / 2 - f
    elif kind == "clipped":  # a sensor's range ends within a standard deviation of the mean
        reading, f = np.minimum([f + noise, f], 20 + rng.random())
        noise = reading - f
    elif kind == "heavy tails":
        noise = noise.std() * rng.standard_t(3, len(x))
    elif kind == "growing noise":
        noise *= 0.3 + 2 * x / n
    return pd.DataFrame({"x": x, "y": f + noise, "f": f}), half, period


def simulate_map(
    kind: str, n: int, even: bool, rng: np.random.Generator
) -> tuple[pd.DataFrame, np.ndarray]:
    """Return readings y at `n` points (x, z) of a unit square, and both true half distances.

    `n` is a square number. The process has a standard deviation of 1.
    """
    side = int(np.sqrt(n))
    x, z = np.divmod(np.arange(n), side) / np.float64(side - 1) if even else rng.random((2, n))
    half = np.exp(rng.uniform(*np.log([0.12, 0.3]), 2))
    process = GaussianProcess(half / halved_at("rbf"), 1, rng.uniform(0.05, 0.4))
    shape = {
        "plain map": 0,
        "sloping map": x - z / 2,
        "map with a bowl": 3 * ((x - 0.5) ** 2 + (z - 0.4) ** 2),
        "map with a step": rng.choice([x, z]) > rng.uniform(0.3, 0.7),
        "map by two instruments": rng.random(n) < 0.4,
    }[kind]
    y = process.sample(np.column_stack([x, z]), rng) + rng.uniform(4, 12) * shape
    return pd.DataFrame({"x": x, "z": z, "y": y}), half


def fitted(kind: str, n: int, runs: int) -> Iterator[dict[str, float]]:
    """Fit so many series of one kind, half of them at even x, and yield what came of each."""
    for number in range(runs):
        run, even = number // 2, number % 2 == 0
        rng = np.random.default_rng([SEED, *kind.encode(), n, even, run])
        if kind in MAPS:
            (table, half), period = simulate_map(kind, n, even, rng), np.nan
        else:
            table, half, period = simulate(kind, n, even, rng)
        try:
            results = lengthscale(table[:n], x=["x", "z"] if kind in MAPS else "x", y="y")
        except InputError:
            yield {"given": False, "covered": False}
            continue
        fit = results[0]
        outcome = {"given": bool(fit["interval"]), "ok": fit["status"] == "ok", "covered": 0}
        outcome |= {"line": bool(fit["trend"]), "cycle": bool(fit["period"])}
        outcome |= {"rbf": fit["kernel"] == "rbf"}
        if fit["period"] and period > 0:
            outcome["right period"] = abs(fit["period"] / period - 1) < 0.05
        if fit["interval"]:
            low, high = np.transpose(fit["half_distance_interval"])
            outcome["covered"] = np.mean((low < half) & (half < high))
            outcome["factor"] = np.mean(high / low)
            outcome["error"] = np.log(np.divide(fit["half_distance"], half)).mean()
        if n <= 30:
            band, f = results.predict(table["x"][n:]), table["f"][n:].to_numpy()
            outcome["band covers"] = ((band["low"] < f) & (f < band["high"])).mean()
            outcome["band width"] = (band["high"] - band["low"]).median()
        yield outcome


def summary(kinds: list[str], sizes: list[int], runs: int) -> pd.DataFrame:
    """Return the rates for each kind and size.

    `covered` counts a withheld interval as a miss. `factor` is the median ratio of the interval's
    ends, and `error` the median error of the log half distance.
    """
    rows = {}
    for kind in kinds:
        for n in sizes:
            found = pd.DataFrame(fitted(kind, n, runs)).astype(float)
            medians = found.filter(["factor", "error", "band width"]).median()
            rows[kind, n] = found.mean().to_dict() | medians.to_dict()
    table = pd.DataFrame(rows).T
    print(table.round(2).to_string(), flush=True)
    return table


def intervals(runs: int) -> bool:
    """Where a model describes the series, at least 88% get an interval that covers."""
    return summary(TARGETED, [14, 30, 100], runs)["covered"].min() >= 0.88


def others(runs: int) -> bool:
    """Further terms, and series that no model describes. There is no target."""
    return not summary(OTHERS, [30, 100], runs).empty


def aside(runs: int) -> bool:
    """Kinds that were kept aside while the method was developed. There is no target."""
    return not summary(KEPT_ASIDE, [30, 100], runs).empty


def maps(runs: int) -> bool:
    """With two x columns, at least 88% of intervals cover."""
    return summary(MAPS, [64], runs)["covered"].min() >= 0.88


def predict(runs: int) -> bool:
    """The band covers at least 88% of the function, from 5 points up."""
    return summary(["plain", "trend", "rough"], [5, 10, 20], runs)["band covers"].min() >= 0.88


def short(runs: int) -> bool:
    """On short RBF series, choosing the model adds at most 5% to the log lengthscale's RMSE."""
    rows = {}
    for n in 5, 7, 10, 20:
        x, scales, rng = (
            np.arange(float(n)),
            np.repeat([1, 2, 4, 8], runs),
            np.random.default_rng([SEED, n]),
        )
        draws = [GaussianProcess(scale, 1, 0.2).sample(x, rng) for scale in scales]
        table = pd.concat(pd.DataFrame({"x": x, "y": y, "run": k}) for k, y in enumerate(draws))
        for name, options in ("chosen", {}), ("known", KNOWN_MODEL):
            found = lengthscale(table, x="x", y="y", by="run", **options).to_frame()
            rows[n, name] = np.sqrt((np.log(found["lengthscale"] / scales) ** 2).mean())
    rmse = pd.Series(rows).unstack().eval("ratio = chosen / known")
    print(rmse.round(3).to_string(), flush=True)
    return rmse["ratio"].max() <= 1.05


def gross(runs: int) -> bool:
    """Under 1 in 200 series of each kind and size loses a point, if it has no gross error."""
    rates = {}
    for kind in [*DESCRIBED, "heavy tails", "jump", "skewed noise"]:
        for n in 17, 30, 100:
            rng = np.random.default_rng([SEED, *kind.encode(), n])
            tables = (simulate(kind, n, run % 2 == 0, rng)[0][:n] for run in range(20 * runs))
            found = [gross_errors(t["x"].to_numpy(), t["y"].to_numpy()).any() for t in tables]
            rates[kind, n] = np.mean(found)
    table = pd.Series(rates).unstack()
    print(table.round(4).to_string(), flush=True)
    return table.drop("gross errors").max(axis=None) < 1 / 200


PARTS: list[Callable[[int], bool]] = [intervals, others, aside, maps, predict, short, gross]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=[part.__name__ for part in PARTS])
    parser.add_argument("--runs", type=int, default=100, help="series for each row")
    arguments, missed = parser.parse_args(), False
    # The bootstrap of maximum likelihood plays no part here, and would take much of the time.
    with patch(
        "fitlimits.lengthscales.assessment.refit_draws",
        lambda surface, *_: np.zeros((surface.x.shape[1], 2)),
    ):
        for part in (part for part in PARTS if part.__name__ in arguments.parts):
            print(f"\n{part.__doc__}", flush=True)
            met = part(arguments.runs)
            print("Met." if met else "MISSED.")
            missed |= not met
    sys.exit(int(missed))
