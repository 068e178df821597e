"""Time one Matérn likelihood beside celerite2's, and `lengthscale` on more points or known errors.

celerite2 has the Matérn 1/2 kernel exactly, and 3/2 as the limit of an oscillator.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import celerite2
import numpy as np
import pandas as pd
from measure import FITLIMITS, cost, cpu_cost, judge
from threadpoolctl import threadpool_limits

from fitlimits.gp import GaussianProcess
from fitlimits.gp.solvers.choice import series_solver_for
from fitlimits.gp.solvers.interface import SeriesSolver

POINTS, LENGTHSCALE, NOISE_SD, SETTINGS = 100_000, 10.0, 0.2, 16
TERMS = {
    "matern12": celerite2.terms.RealTerm(a=1.0, c=1 / LENGTHSCALE),
    "matern32": celerite2.terms.Matern32Term(sigma=1.0, rho=LENGTHSCALE, eps=1e-5),
}
GIVEN = "--trend none --period none --kernel"
WITH_ERRORS = [  # points, x columns and options
    *((n, 1, options) for n in (100, 1000) for options in ("", f"{GIVEN} rbf")),
    *((50_000, 1, options) for options in ("", f"{GIVEN} matern32")),
    *((n, 2, "") for n in (100, 500)),
]
rng = np.random.default_rng(1)


def solver(kernel: str, x: np.ndarray) -> SeriesSolver:
    return series_solver_for(kernel, x[:, None], np.zeros(len(x)), np.empty((len(x), 0)))


def draw(kernel: str, n: int) -> tuple[np.ndarray, np.ndarray]:
    x = np.sort(rng.uniform(0, n, n))
    setting = np.array([LENGTHSCALE]), np.full(n, NOISE_SD**2)
    return x, solver(kernel, x).colour(*setting, rng.normal(size=(n, 1)))[:, 0]


def least_seconds(*calls: Callable[[], object]) -> np.ndarray:
    """Return each call's least CPU time in 20 turns, the first of which compiles."""
    seconds = np.empty((20, len(calls)))
    for turn, which in np.ndindex(seconds.shape):
        start = time.process_time()
        calls[which]()
        seconds[turn, which] = time.process_time() - start
    return seconds.min(0)


def likelihood(kernel: str) -> bool:
    x, y = draw(kernel, POINTS)

    def ours(count: int = 1) -> float:
        settings = np.full((count, 1), LENGTHSCALE), np.full(count, NOISE_SD**2), np.zeros(count)
        log_determinant, _, squares = solver(kernel, x).products(*settings, y[:, None])
        return -(log_determinant[0] + squares[0, 0] + POINTS * np.log(2 * np.pi)) / 2

    def peer() -> float:
        return celerite2.GaussianProcess(TERMS[kernel], x, yerr=NOISE_SD).log_likelihood(y)

    alone, together, theirs = 1000 * least_seconds(ours, lambda: ours(SETTINGS), peer)
    gap = abs(ours() / peer() - 1)
    met = alone <= theirs and gap < 1e-6
    print(
        f"{kernel}: {alone:.1f} ms, or {together / SETTINGS:.1f} each for {SETTINGS} settings   "
        f"celerite2 {theirs:.1f} ms   ratio {alone / theirs:.2f} of at most 1   "
        f"relative gap {gap:.0e}{'' if met else '   MISSED'}",
        flush=True,
    )
    return met


def growth(kernel: str, file: Path) -> bool:
    """The peer is the same command on a quarter of the points."""
    costs = []
    for n in POINTS, POINTS // 4:
        pd.DataFrame(np.transpose(draw(kernel, n)), columns=["x", "y"]).to_csv(file, index=False)
        costs.append(cost(*FITLIMITS, "lengthscale", file, "--x=x", "--y=y", "--kernel", kernel))
    return judge(f"lengthscale: {POINTS:,} points, {kernel}", *costs, most=5)


def known_errors(n: int, columns: int, options: str, file: Path) -> bool:
    """The peer is the same command without --y-error. Both are in CPU seconds."""
    if columns == 1:
        x, y = draw("matern32", n)
    else:
        x = rng.uniform(0, n ** (1 / columns), (n, columns))
        y = GaussianProcess(3, 1, NOISE_SD).sample(x, rng)
    table, errors = pd.DataFrame(x).add_prefix("x"), NOISE_SD * rng.lognormal(0, 0.5, n)
    table.assign(y=rng.normal(y, errors), e=errors).to_csv(file, index=False)
    command = [*FITLIMITS, "lengthscale", file, "--x", ",".join(table), "--y=y", *options.split()]
    name = f"--y-error: {n:,} × {columns}{', a given model' * bool(options)}"
    return judge(name, cpu_cost(*command, "--y-error=e"), cpu_cost(*command), most=3)


if __name__ == "__main__":
    with threadpool_limits(1), TemporaryDirectory() as folder:
        met = [likelihood(kernel) for kernel in TERMS]
        met += [growth(kernel, Path(folder, "data.csv")) for kernel in ("matern12", "matern52")]
        met += [known_errors(*case, Path(folder, "data.csv")) for case in WITH_ERRORS]
    sys.exit(not all(met))
