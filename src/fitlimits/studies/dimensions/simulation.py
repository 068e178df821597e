"""Does under-fitting grow with dimension? The paper's local fit, on scattered inputs."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
import pandas as pd

from fitlimits.gp.likelihood import Likelihood
from fitlimits.gp.local_fit import STATUSES
from fitlimits.gp.process import GaussianProcess
from fitlimits.gp.solvers.choice import solver_for
from fitlimits.gp.solvers.interface import Solver
from fitlimits.seeds import generator

# Inputs are uniform in a cube. No one side keeps everything equal across dimensions, so there are
# two designs, each of side n in one dimension.
SIDES: dict[str, Callable[[int, int], float]] = {
    "same_density": lambda n, dimension: n ** (1 / dimension),  # one point in a unit volume
    "same_distances": lambda n, dimension: n / dimension**0.5,  # mean squared distance n²/6
}
BLOCK = 200  # datasets whose inputs are drawn together; changing it changes the datasets
TOGETHER = 5 * BLOCK  # datasets in memory at once
ENTRIES_IN_CACHE = 50_000  # of the covariance matrices that are factorised in one call


def dimensions_table(
    truth: GaussianProcess,
    bounds: tuple[float, float],
    dimension: int,
    sizes: Sequence[int],
    datasets: int,
    seed: int,
) -> pd.DataFrame:
    """Return the rows of extensions/dimensions.csv for one number of input dimensions.

    For each design in SIDES and each n in `sizes`, so many `datasets` are drawn from the `truth`.
    Each is fitted from the truth twice, within the lengthscale's `bounds`: with one shared
    lengthscale, and with a separate one for each dimension (automatic relevance determination).
    A fit's bias is its mean over lengthscales of log(fitted / true). Fits that find only noise have
    none, and count in the statuses' shares alone.
    """
    runs = []
    for (design, side), n in product(SIDES.items(), sizes):
        rng = generator(seed, "dimensions", design, dimension, n)
        for first in range(0, datasets, TOGETHER):
            last = min(first + TOGETHER, datasets)
            shapes = [(min(BLOCK, last - at), n, dimension) for at in range(first, last, BLOCK)]
            blocks = [_draw(truth, side(n, dimension), shape, rng) for shape in shapes]
            x, y = map(np.concatenate, zip(*blocks, strict=True))
            solver = solver_for(truth.kernel, y, x)
            shared = _fit(solver, truth, bounds, scales=1)
            separate = _fit(solver, truth, bounds, dimension) if dimension > 1 else shared
            for kind, columns in ("shared", shared), ("separate", separate):
                setting = {"design": design, "lengthscales": kind, "dimension": dimension, "n": n}
                runs.append(pd.DataFrame(setting | columns))
    grouped = pd.concat(runs).groupby(["design", "lengthscales", "dimension", "n"])
    bias = grouped["bias"]
    return grouped.mean().assign(bias_se=bias.sem(), median_bias=bias.median()).reset_index()


def _draw(
    truth: GaussianProcess, side: float, shape: tuple[int, int, int], rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return x, datasets × points × dimensions in a cube, and y at those inputs."""
    x = rng.uniform(0, side, shape)
    normals = rng.standard_normal(shape[:2])
    y, step = np.empty_like(normals), max(1, ENTRIES_IN_CACHE // shape[1] ** 2)
    for first in range(0, len(x), step):
        part = slice(first, first + step)
        covariance = truth.covariance(x[part], x[part]) + truth.noise_sd**2 * np.eye(shape[1])
        y[part] = (np.linalg.cholesky(covariance) @ normals[part, :, None])[..., 0]
    return x, truth.mean + y


def _fit(
    solver: Solver, truth: GaussianProcess, bounds: tuple[float, float], scales: int
) -> dict[str, np.ndarray]:
    """Fit so many lengthscales to each dataset; return its entries in the table's columns."""
    datasets, n = solver.y.shape
    start = np.log([*np.full(scales, truth.lengthscale), truth.noise_sd / truth.signal_sd])
    guess = np.eye(scales + 1)[:, :, None] * np.ones(datasets) / np.sqrt(n)
    fits, _ = Likelihood(solver, np.arange(datasets), np.full(datasets, n)).fit(
        start, guess, bounds
    )
    errors = fits.position[:-1] - start[0]
    return {
        "bias": errors.mean(0),
        "too_long_share": np.heaviside(errors, 0).mean(0),
        **{
            f"{status}_share": fits.status == STATUSES.index(status)
            for status in ("runaway", "no_signal", "not_converged")
        },
    }
