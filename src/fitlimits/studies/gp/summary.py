"""How the fitted lengthscale is distributed over datasets, at each n."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

MASS_RANGE = 5  # true lengthscales; a likelihood has "mass" only within a finite range


def summary_table(blocks: Iterable[pd.DataFrame], counts: Sequence[int]) -> pd.DataFrame:
    """Summarise the first so many datasets, for each count. A block has all fits at some n."""
    table = pd.concat(
        summarise(block[block["dataset"] < count]).assign(datasets=count)
        for block in blocks
        for count in counts
    )
    return table.set_index(["datasets", "n"]).sort_index().reset_index()


def summarise(fits: pd.DataFrame) -> pd.DataFrame:
    """Return one row for each n. No fit is left out, whatever its status."""
    rows = []
    for n, group in fits.groupby("n"):
        values = group["log_lengthscale"].to_numpy()
        sd, root = group["log_lengthscale"].std(), np.sqrt(len(values))
        squares = (values - values.mean()) ** 2
        rows.append(
            {
                "n": n,
                "mean_log_lengthscale": values.mean(),
                "median_log_lengthscale": np.median(values),
                "sd_log_lengthscale": sd,
                "mean_se": sd / root,
                "sd_se": squares.std() / root / (2 * sd) if sd > 1e-12 else 0.0,
                **{
                    f"{status}_share": (group["status"] == status).mean()
                    for status in ("runaway", "no_signal", "no_noise", "not_converged")
                },
            }
        )
    return pd.DataFrame(rows)
