"""The summary tables that are compared, and the Monte Carlo error of each of their columns."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

FALSE_ALARMS = 0.01  # the chance that two honest runs with different seeds are said to differ


@dataclass(frozen=True)
class Summary:
    """How to read one table.

    Attributes:
        keys: The columns that name a row.
        replicates: Gives the runs or datasets behind each row, from the table and the config.
        errors: The column with the standard error of each estimate, where it is not NAME_se.
        medians: For each median, the column with the standard error of the same values' mean.
        flat: The share of fits whose likelihood is so flat that rounding decides where they stop.
        gaps: Whether an estimate can be missing under one seed, and not under another.
        added: The columns that an earlier release did not write, with the value that it used.

    A column called `coverage` or NAME_share is a share of the replicates. Any other that has no
    standard error does not depend on the seed.
    """

    keys: list[str]
    replicates: Callable[[pd.DataFrame, dict[str, Any]], Any]
    errors: dict[str, str] = field(default_factory=dict)
    medians: dict[str, str] = field(default_factory=dict)
    flat: float = 0
    gaps: bool = False
    added: dict[str, float] = field(default_factory=dict)

    def estimates(self, table: pd.DataFrame) -> list[str]:
        """Return the numeric columns that are neither keys nor standard errors."""
        numeric = table.drop(columns=self.keys).select_dtypes("number")
        return [column for column in numeric if not column.endswith("_se")]

    def rounding(self, table: pd.DataFrame, config: dict[str, Any]) -> Any:
        """Return how far another NumPy or CPU may move each row, relative to max(1, entry).

        The `flat` fits, of which there is then at least one, may each end with another status.
        """
        return 1e-6 + (self.flat and np.fmax(self.flat, 1 / self.replicates(table, config)))


_ORACLE = Summary(
    ["model", "target_consistency"], lambda _, config: config["oracle"]["runs"], gaps=True
)
_GP = Summary(
    ["datasets", "n"],
    lambda table, _: table["datasets"],
    errors={"mean_log_lengthscale": "mean_se", "sd_log_lengthscale": "sd_se"},
    medians={"median_log_lengthscale": "mean_se"},
    flat=1e-3,
)
SUMMARIES = {
    "oracle/calibration.csv": replace(_ORACLE, added={"sd_ratio": 1}),
    "oracle/summary.csv": _ORACLE,
    "oracle/long_run.csv": _ORACLE,
    "gp/summary.csv": _GP,
    "gp/large_sample.csv": _GP,
    "extensions/local_bias.csv": Summary(
        ["true_lengthscale", "n", "datasets"], lambda table, _: table["datasets"], flat=1e-3
    ),
    "extensions/estimators.csv": Summary(
        ["estimator", "true_lengthscale", "n"],
        lambda _, config: config["extensions"]["estimators"]["datasets"],
        medians={"median_bias": "bias_se"},
        flat=1e-3,
    ),
    "extensions/dimensions.csv": Summary(
        ["design", "lengthscales", "dimension", "n"],
        lambda _, config: config["extensions"]["dimensions"]["datasets"],
        medians={"median_bias": "bias_se"},
        flat=5e-3,  # some fits have more lengthscales than points
    ),
}


def monte_carlo_allowance(
    summary: Summary,
    column: str,
    runs: list[tuple[pd.DataFrame, dict[str, Any]]],
    comparisons: int,
) -> np.ndarray:
    """Return how far two independent runs may differ in each row of a column.

    `runs` holds the two tables, with the same rows, each beside its config. The allowance is a
    quantile of Student's t times the standard error of the difference. The t has the degrees of
    freedom of the smaller run, and Bonferroni's correction for the number of `comparisons`. A
    median lies within one sd of the mean, so it gets both sds besides.
    """
    tables = [table for table, _ in runs]
    n = np.array([np.broadcast_to(summary.replicates(*run), len(run[0])) for run in runs])
    error = summary.medians.get(column) or summary.errors.get(column, f"{column}_se")
    if column == "coverage" or column.endswith("_share"):
        pooled = (n * [table[column] for table in tables]).sum(0) / n.sum(0)
        errors = np.sqrt(pooled * (1 - pooled) / n)
    elif error in tables[0]:
        errors = np.array([table[error] for table in tables])
    else:
        return np.zeros(len(tables[0]))
    quantile = stdtrit(n.min(0) - 1, 1 - FALSE_ALARMS / 2 / comparisons)
    allowance = quantile * np.sqrt((errors**2).sum(0))
    if column in summary.medians:
        allowance += (errors * np.sqrt(n)).sum(0)
    return np.nan_to_num(allowance, nan=np.inf)  # one replicate says nothing of its own error
