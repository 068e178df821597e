"""Many more datasets than the paper's, fitted only at small n, where fits are cheap.

Fits that run away make the mean so noisy that the paper's 1000 datasets leave several claims to
chance. The datasets here are numbered as in the main study, and so begin with its own.
"""

import pandas as pd

from fitlimits.studies.gp.summary import summary_table
from fitlimits.studies.sweep import Sweep
from fitlimits.studies.verdict import SMALL_N

FEW, MANY = 100, 1000  # the numbers of datasets whose mean curves the paper compares


def large_sample_tables(sweep: Sweep, datasets: int, sizes: list[int]) -> dict[str, pd.DataFrame]:
    """Return `large_sample`, which has the columns of gp/summary.csv, and `hundreds`.

    Both are empty without `sizes`.
    """
    kept = {"dataset": int, "n": int, "log_lengthscale": float, "status": str}
    blocks = [range(first, min(first + MANY, datasets)) for first in range(0, datasets, MANY)]
    parts = [sweep.fits(block, sizes)[list(kept)] for block in blocks if sizes]
    fits = (
        pd.concat(parts, ignore_index=True)
        if parts
        else pd.DataFrame(columns=list(kept)).astype(kept)
    )
    return {"large_sample": summary_table([fits], [datasets]), "hundreds": hundreds_table(fits)}


def hundreds_table(fits: pd.DataFrame) -> pd.DataFrame:
    """Repeat the paper's comparison of 100 datasets with 1000 that include them.

    `fits` has the `log_lengthscale` of each `dataset` and `n`. Every whole thousand datasets is cut
    into ten hundreds. A row has a hundred's `first_dataset`, the largest absolute `gap` between its
    mean curve and its thousand's from three points on, and the `n` at which that gap is.
    """
    whole = (fits["dataset"].max() + 1) // MANY * MANY
    fits = fits[(fits["dataset"] < whole) & (fits["n"] >= SMALL_N[0])]
    values, first = fits["log_lengthscale"], fits["dataset"] // FEW * FEW
    errors = values - values.groupby([first // MANY, fits["n"]]).transform("mean")
    gaps = errors.groupby([first.rename("first_dataset"), fits["n"]]).mean().abs().dropna()
    return gaps[gaps.groupby("first_dataset").idxmax()].rename("gap").reset_index()
