"""Many more datasets than the paper's, fitted only at small n, where fits are cheap.

The bias is largely made by rare fits that run away, so the paper's 1000 datasets leave several
claims to chance. The datasets here are numbered as in the main study, and so begin with its own.
"""

import numpy as np
import pandas as pd

from fitlimits.studies.gp.simulation import Sweep
from fitlimits.studies.gp.summary import summary_table

FEW, MANY = 100, 1000  # the numbers of datasets whose mean curves the paper compares


def large_sample_tables(sweep: Sweep, datasets: int, max_n: int) -> dict[str, pd.DataFrame]:
    """Return `large_sample`, which has the columns of gp/summary.csv, and `hundreds`."""
    kept = ["dataset", "n", "log_lengthscale", "status"]
    fits = pd.concat(
        sweep.fits(range(first, min(first + MANY, datasets)), max_n)[kept]
        for first in range(0, datasets, MANY)
    )
    curves = fits["log_lengthscale"].to_numpy().reshape(datasets, max_n)
    return {"large_sample": summary_table([fits], [datasets]), "hundreds": hundreds_table(curves)}


def hundreds_table(curves: np.ndarray) -> pd.DataFrame:
    """Repeat the paper's comparison of 100 datasets with 1000 that include them.

    `curves` holds the fitted log lengthscales, datasets × sizes n from 1. Every whole thousand
    datasets is cut into ten hundreds. A row has a hundred's `first_dataset`, the largest absolute
    `gap` between its mean curve and its thousand's, and the `n` at which that gap is.
    """
    thousands, sizes = len(curves) // MANY, curves.shape[1]
    means = curves[: thousands * MANY].reshape(thousands, MANY // FEW, FEW, sizes).mean(axis=2)
    gaps = np.abs(means - means.mean(axis=1, keepdims=True)).reshape(-1, sizes)
    first = FEW * np.arange(len(gaps))
    return pd.DataFrame({"first_dataset": first, "n": gaps.argmax(1) + 1, "gap": gaps.max(1)})
