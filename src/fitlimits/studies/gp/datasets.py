"""The simulated series behind gp/fits.parquet, with one row a point."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitlimits.studies.gp.simulation import Sweep

AT_A_TIME = 500  # datasets


def dataset_tables(sweep: Sweep, datasets: int, points: int) -> Iterator[pd.DataFrame]:
    """Yield the `dataset` (from 0), `point` (from 1), `x` and `y` of some datasets at a time."""
    for first in range(0, datasets, AT_A_TIME):
        numbers = range(first, min(first + AT_A_TIME, datasets))
        sample, point = sweep.draw(numbers, points), np.tile(np.arange(1, points + 1), len(numbers))
        yield pd.DataFrame(
            {
                "dataset": np.repeat(numbers, points),
                "point": point,
                "x": point.astype(float) if sample.x is None else sample.x.ravel(),
                "y": sample.y.ravel(),
            }
        )
