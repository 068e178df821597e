"""The bias of the paper's own fit, measured precisely, as the yardstick of claim G6.

Its runaways make this fit noisier than a posterior's median, but it is far cheaper, so it gets
more datasets than the other estimators do.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from fitlimits.studies.sweep import Sweep
from fitlimits.studies.verdict import SMALL_N

MAX_N = SMALL_N[1]
MORE_DATASETS = 10  # times the study's own number


def local_bias_table(sweep: Sweep, ranges: Sequence[float], datasets: int) -> pd.DataFrame:
    """Return the `sweep`'s mean of log(fitted / true lengthscale), for each n up to MAX_N.

    For each limit in `ranges`, `bias_up_to_LIMIT` is the bias if the fit is stopped there, as a
    uniform prior is. Fits that find only noise are left out.
    """
    lengthscale = float(sweep.lengthscale)
    fits = replace(sweep, stream=("local_bias", lengthscale)).fits(
        range(datasets), range(1, MAX_N + 1)
    )
    logs = fits["log_lengthscale"]
    stopped = {f"bias_up_to_{limit:g}": logs.clip(upper=np.log(limit)) for limit in ranges}
    errors = (pd.DataFrame({"bias": logs, **stopped}) - np.log(lengthscale)).groupby(fits["n"])
    table = errors.mean().join(errors.sem().add_suffix("_se"))
    table.insert(0, "datasets", errors.size())
    table["no_signal_share"] = 1 - errors["bias"].count() / table["datasets"]
    table = table.reset_index()
    table.insert(0, "true_lengthscale", lengthscale)
    return table


def uniform_against_local(estimators: pd.DataFrame, local: pd.DataFrame) -> pd.DataFrame:
    """Set each uniform prior beside the paper's fit with the same limit, from 3 to 10 points.

    The arguments are estimators.csv and local_bias.csv. A row has a prior's `limit` and the
    posterior's `summary`, median or mean; their mean |bias| over truths and sizes, `size`; and the
    paper's fit's, `local`. Both have a standard error, in which truths are independent, and sizes,
    which share datasets, are taken as fully correlated.
    """

    def size(rows: pd.DataFrame, column: str) -> tuple[float, float]:
        errors = rows.groupby("true_lengthscale")[f"{column}_se"].mean()
        return rows[column].abs().mean(), float(np.linalg.norm(errors)) / len(errors)

    rows = []
    for name, own in uniform_priors(estimators).groupby("estimator"):
        _, limit, summary = str(name).split("_")
        paper = size(local[local["n"].isin(own["n"])], f"bias_up_to_{limit}")
        rows.append((float(limit), summary, *size(own, "bias"), *paper))
    columns = ["limit", "summary", "size", "size_se", "local", "local_se"]
    return pd.DataFrame(rows, columns=columns).sort_values(["limit", "summary"])


def uniform_priors(estimators: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of estimators.csv for a uniform prior and 3 to 10 points."""
    uniform = estimators["estimator"].str.startswith("uniform")
    return estimators[uniform & estimators["n"].between(*SMALL_N)]
