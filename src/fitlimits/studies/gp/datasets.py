"""The simulated series behind gp/fits.parquet, with one row a point."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitlimits.studies.sweep import SIDES, Sweep

AT_A_TIME = 500  # datasets


def dataset_tables(sweep: Sweep, datasets: int, sizes: list[int]) -> Iterator[pd.DataFrame]:
    """Yield the `dataset` (from 0), `point` (from 1), `x` and `y` of some datasets at a time.

    In a cube each size has its own points, so there is also `n`. Several dimensions are in `x1`,
    `x2` and so on.
    """
    names = [f"x{k + 1}" for k in range(sweep.dimensions)] if sweep.dimensions > 1 else ["x"]
    for first in range(0, datasets, AT_A_TIME):
        numbers = range(first, min(first + AT_A_TIME, datasets))
        for sample, (*_, n) in sweep.samples(numbers, sizes):
            yield pd.DataFrame(
                {
                    "dataset": np.repeat(numbers, n),
                    **({"n": n} if sweep.inputs in SIDES else {}),
                    "point": np.tile(np.arange(1, n + 1), len(numbers)),
                    **dict(zip(names, sample.inputs.reshape(-1, len(names)).T, strict=True)),
                    "y": sample.y.ravel(),
                }
            )
