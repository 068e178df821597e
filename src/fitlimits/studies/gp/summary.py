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
    rows = []
    for n, group in fits.groupby("n"):
        values = group["log_lengthscale"].dropna()
        mean, sd, root = values.mean(), values.std(), np.sqrt(max(len(values), 1))
        squares = (values - mean) ** 2
        rows.append(
            {
                "n": n,
                "mean_log_lengthscale": mean,
                "median_log_lengthscale": values.median(),
                "sd_log_lengthscale": sd,
                "mean_se": sd / root,
                "sd_se": 0.0 if sd <= 1e-12 else squares.std(ddof=0) / root / (2 * sd),
                **{
                    f"{status}_share": (group["status"] == status).mean()
                    for status in ("runaway", "no_signal", "no_noise", "not_converged")
                },
            }
        )
    return pd.DataFrame(rows)


def bias_by_size(
    summary: pd.DataFrame, large_sample: pd.DataFrame, lengthscale: float
) -> pd.DataFrame:
    """Return the summary at each n (the index), from whichever table has most datasets there.

    The added columns `bias` and `median_bias` are the mean and median of log(fitted / true).
    """
    both = pd.concat([summary, large_sample])
    rows = both.sort_values(["n", "datasets"]).drop_duplicates("n", keep="last").set_index("n")
    truth = np.log(lengthscale)
    return rows.assign(
        bias=rows["mean_log_lengthscale"] - truth,
        median_bias=rows["median_log_lengthscale"] - truth,
    )
