"""How the fitted lengthscale is distributed over datasets, at each n."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

# The likelihood levels off above zero at long lengthscales, so it has a finite integral, or "mass",
# only over a finite range. That is from 0 to this many times the true lengthscale.
MASS_RANGE = 5


def summary_table(blocks: Iterable[pd.DataFrame], counts: Sequence[int]) -> pd.DataFrame:
    """Return gp/summary.csv: the rows of `summarise` for the first `count` datasets, by count.

    The fits come in `blocks` to save memory. Each block has every dataset's fit at some sizes n.
    """
    table = pd.concat(
        summarise(block[block["dataset"] < count]).assign(datasets=count)
        for block in blocks
        for count in counts
    )
    return table.set_index(["datasets", "n"]).sort_index().reset_index()


def summarise(fits: pd.DataFrame) -> pd.DataFrame:
    """Return the log lengthscale's mean, median and sd, and each status's share, for each n.

    The shares are of all fits. The rest is of those that have a lengthscale, which leaves out the
    ones that find only noise. The standard error of the sd is by the delta method,
    se(variance) / (2 sd), which does not assume a normal distribution.
    """
    values, n = fits["log_lengthscale"], fits["n"]
    grouped = values.groupby(n)
    sd, root = grouped.std(), grouped.count() ** 0.5
    squares = ((values - grouped.transform("mean")) ** 2).groupby(n)
    statuses = "runaway", "no_signal", "no_noise", "not_converged"
    columns = {
        "mean_log_lengthscale": grouped.mean(),
        "median_log_lengthscale": grouped.median(),
        "sd_log_lengthscale": sd,
        "mean_se": sd / root,
        "sd_se": (squares.std(ddof=0) / root / (2 * sd)).mask(sd <= 1e-12, 0.0),
        **{f"{name}_share": (fits["status"] == name).groupby(n).mean() for name in statuses},
    }
    return pd.DataFrame(columns).reset_index().astype({"n": int})


def bias_by_size(
    summary: pd.DataFrame, large_sample: pd.DataFrame, lengthscale: float
) -> pd.DataFrame:
    """Return the summary at each n (the index), from whichever table has most datasets there.

    The added columns `bias` and `median_bias` are the mean and median of log(fitted / true).
    """
    both = pd.concat([summary, large_sample]) if len(large_sample) else summary
    rows = both.sort_values(["n", "datasets"]).drop_duplicates("n", keep="last").set_index("n")
    truth = np.log(lengthscale)
    return rows.assign(
        bias=rows["mean_log_lengthscale"] - truth,
        median_bias=rows["median_log_lengthscale"] - truth,
    )
