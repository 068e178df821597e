"""The numbers and table of the report's section on averaging over lengthscales."""

from fitlimits.studies.reporting import Table, fixed, listed, percent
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
    """Return every estimator's performance, averaged over the truths and the small sizes."""
    table = results("extensions/estimators.csv")
    small = table[table["n"] <= max(SMALL_N[1], table["n"].min())]
    means = small.assign(bias=small["bias"].abs()).groupby("estimator").mean()
    limits = sorted(config["extensions"]["estimators"]["uniform_ranges"])
    uniform = {
        f"uniform_{limit:g}_{summary}": f"Uniform up to {limit:g}, {summary}"
        for limit in limits
        for summary in ("median", "mean")
    }
    names = {"local_ml": "The paper's fit"} | uniform | _OTHERS
    caption = (
        f"All estimators on the same datasets, averaged over the truths and over up to "
        f"{small['n'].max()} points. The bias and the typical (root mean square) error are in log "
        "length-scale. The forecast error is the continuous ranked probability score of the next "
        "three points, where lower is better."
    )
    rows = [
        [
            names[row.Index],
            fixed(row.bias, 2),
            fixed(row.rmse, 2),
            percent(row.coverage, 0),
            fixed(row.held_out_crps, 2),
        ]
        for row in means.loc[list(names)].itertuples()
    ]
    headings = [
        "Estimator",
        "Size of bias",
        "Typical error",
        "Truth in 95% interval",
        "Forecast error",
    ]
    return {"estimators_table": Table(caption, headings, rows)}
