"""Does under-fitting grow with dimension? The paper's local fit, on scattered inputs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from fitlimits.studies.sweep import SIDES, Sweep

TOGETHER = 1000  # datasets in memory at once


def dimensions_table(
    sweep: Sweep, dimension: int, sizes: Sequence[int], datasets: int
) -> pd.DataFrame:
    """Return the rows of extensions/dimensions.csv for one number of input dimensions.

    In each design of SIDES, the `sweep` draws so many `datasets` at each of the `sizes`. Each is
    fitted twice: with one shared lengthscale, and with a separate one for each dimension (automatic
    relevance determination). A fit's bias is its mean over lengthscales of log(fitted / true). Fits
    that find only noise have none, and count in the statuses' shares alone.
    """
    runs = []
    for design in SIDES:
        own = replace(sweep, inputs=design, dimensions=dimension, stream=(design, dimension))
        for kind, fits in _fits(own, sizes, datasets):
            logs = fits.filter(
                regex=r"log_lengthscale_\d" if "log_lengthscale_1" in fits else "log_lengthscale"
            )
            errors = logs.to_numpy() - np.log(sweep.lengthscale)
            columns = {
                **{"design": design, "lengthscales": kind, "dimension": dimension, "n": fits["n"]},
                "bias": errors.mean(1),
                "too_long_share": np.heaviside(errors, 0).mean(1),
                **{
                    f"{status}_share": fits["status"] == status
                    for status in ("runaway", "no_signal", "not_converged")
                },
            }
            runs.append(pd.DataFrame(columns))
    grouped = pd.concat(runs).groupby(["design", "lengthscales", "dimension", "n"])
    bias = grouped["bias"]
    return grouped.mean().assign(bias_se=bias.sem(), median_bias=bias.median()).reset_index()


def _fits(sweep: Sweep, sizes: Sequence[int], datasets: int) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield the shared and the separate fits of the same datasets."""
    separate = replace(sweep, lengthscales="separate")
    for first in range(0, datasets, TOGETHER):
        for sample in sweep.samples(range(first, min(first + TOGETHER, datasets)), sizes):
            yield "shared", (shared := sweep.fit(*sample))
            yield "separate", separate.fit(*sample) if sweep.dimensions > 1 else shared
