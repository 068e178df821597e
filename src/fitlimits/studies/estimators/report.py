"""The numbers and tables of the report's section on averaging over lengthscales."""

import pandas as pd

from fitlimits.studies.estimators.local_bias import uniform_against_local
from fitlimits.studies.reporting import Table, fixed, listed, percent, plus_minus
from fitlimits.studies.verdict import SMALL_N, Config, Tables

_OTHERS = {
    "global_ml": "Highest maximum",
    "log_uniform_median": "Log-uniform prior",
    "global_ml_free_mean": "Highest maximum, level unknown",
    "recommended": "Recommended, level unknown",
}


def numbers(results: Tables, config: Config) -> dict[str, str]:
    """Return the design."""
    own = config["extensions"]["estimators"]
    return {
        "datasets": str(own["datasets"]),
        "lengthscales": listed(f"{true:g}" for true in sorted(own["lengthscales"])),
        "limits": listed(f"{limit:g}" for limit in sorted(own["uniform_ranges"])),
    }


def tables(results: Tables, config: Config) -> dict[str, Table]:
    """Return the section's tables by name."""
    table, local = results("extensions/estimators.csv"), results("extensions/local_bias.csv")
    limits = sorted(config["extensions"]["estimators"]["uniform_ranges"])
    return {"uniform_priors": _priors(table, local), "estimators_table": _all(table, limits)}


def _priors(table: pd.DataFrame, local: pd.DataFrame) -> Table:
    left_out = local.loc[local["n"].between(*SMALL_N) & local["n"].isin(table["n"])]
    return Table(
        "The mean size of the bias, over the truths and the sizes from 3 to 10 points. The paper's "
        f"fit is stopped at the prior's limit. It is noisier, so it gets "
        f"{local['datasets'].max():,} datasets. Its fits that find only noise are left out.",
        ["Uniform prior", "The posterior's bias", "The paper's fit's", "Only noise"],
        [
            [
                f"Up to {row.limit:g}, {row.summary}",
                plus_minus(row.size, row.size_se, 2),
                plus_minus(row.local, row.local_se, 2),
                percent(left_out["no_signal_share"].mean(), 0),
            ]
            for row in uniform_against_local(table, local).itertuples()
        ],
    )


def _all(table: pd.DataFrame, limits: list[float]) -> Table:
    """Return every estimator's performance, averaged over the truths and the small sizes."""
    small = table[table["n"] <= max(SMALL_N[1], table["n"].min())]
    means = small.assign(bias=small["bias"].abs()).groupby("estimator").mean()
    uniform = {
        f"uniform_{limit:g}_{summary}": f"Uniform up to {limit:g}, {summary}"
        for limit in limits
        for summary in ("median", "mean")
    }
    names = {"local_ml": "The paper's fit"} | uniform | _OTHERS
    caption = (
        f"All estimators on the same datasets, averaged over the truths and over up to "
        f"{small['n'].max()} points. The bias and the typical (root mean square) error are in log "
        "length-scale, without the fits that find only noise. The forecast error is the continuous "
        "ranked probability score of the next three points, where lower is better."
    )
    rows = [
        [
            names[row.Index],
            fixed(row.bias, 2),
            fixed(row.rmse, 2),
            percent(row.no_signal_share, 0),
            percent(row.coverage, 0),
            fixed(row.held_out_crps, 2),
        ]
        for row in means.loc[list(names)].itertuples()
    ]
    headings = [
        "Estimator",
        "Size of bias",
        "Typical error",
        "Only noise",
        "Truth in 95% interval",
        "Forecast error",
    ]
    return Table(caption, headings, rows)
