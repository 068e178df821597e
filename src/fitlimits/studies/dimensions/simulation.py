"""Does under-fitting grow with dimension? The paper's local fit, on scattered inputs."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
import pandas as pd

from fitlimits.gp.local_fit import STATUSES
from fitlimits.gp.process import GaussianProcess
from fitlimits.gp.solvers.lapack import Datasets, squared_differences
from fitlimits.seeds import generator

# Inputs are uniform in a cube. No one side keeps everything equal across dimensions, so there are
# two designs, each of side n in one dimension.
SIDES: dict[str, Callable[[int, int], float]] = {
    "same_density": lambda n, dimension: n ** (1 / dimension),  # one point in a unit volume
    "same_distances": lambda n, dimension: n / dimension**0.5,  # mean squared distance n²/6
}
BLOCK = 200


def dimensions_table(
    truth: GaussianProcess,
    bounds: tuple[float, float],
    dimension: int,
    sizes: Sequence[int],
    datasets: int,
    seed: int,
) -> pd.DataFrame:
    """Fit one shared lengthscale, and one for each dimension, starting from the truth."""
    runs = []
    for (design, side), n in product(SIDES.items(), sizes):
        rng = generator(seed, "dimensions", design, dimension, n)
        for first in range(0, datasets, BLOCK):
            x = rng.uniform(0, side(n, dimension), (min(BLOCK, datasets - first), n, dimension))
            y, squares = (
                np.array([truth.sample(points, rng) for points in x]),
                squared_differences(x),
            )
            for kind, parts in ("shared", squares.sum(1, keepdims=True)), ("separate", squares):
                start = np.log(
                    [*np.full(parts.shape[1], truth.lengthscale), truth.noise_sd / truth.signal_sd]
                )
                fits = Datasets(parts, y).fit(np.tile(start[:, None], len(y)), bounds)
                errors = fits.position[:-1] - start[0]
                columns = {
                    "design": design,
                    "lengthscales": kind,
                    "dimension": dimension,
                    "n": n,
                    "bias": errors.mean(0),
                    "too_long_share": (errors > 0).mean(0),
                    **{
                        f"{status}_share": fits.status == STATUSES.index(status)
                        for status in ("runaway", "no_signal", "not_converged")
                    },
                }
                runs.append(pd.DataFrame(columns))
    grouped = pd.concat(runs).groupby(["design", "lengthscales", "dimension", "n"])
    bias = grouped["bias"]
    return grouped.mean().assign(bias_se=bias.sem(), median_bias=bias.median()).reset_index()
