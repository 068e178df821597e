"""The numbers and tables of the report's section on under-fitting."""

import numpy as np
import pandas as pd

from fitlimits.studies.gp.summary import bias_by_size
from fitlimits.studies.reporting import Table, counted, fixed, how_many, listed, percent, plus_minus
from fitlimits.studies.verdict import Config, Tables

FEW_POINTS = 5  # as in the supplement's Figure 2
SHOWN_SIZES = (*range(1, 11), 12, 20, 21, 24, 30, 50)


def numbers(results: Tables, config: Config) -> dict[str, str]:
    """Return the design, and the fitted lengthscale with few points and with the most."""
    own, sizes = config["gp"], _sizes(results, config)
    values = {
        **{key: f"{own[key]:g}" for key in ("lengthscale", "signal_sd", "noise_sd", "max_n")},
        "log_lengthscale": fixed(np.log(own["lengthscale"]), 2),
        "upper_bound": f"{own['lengthscale_bounds'][1]:,.12g}",
        "datasets": str(max(own["datasets"])),
        "large_sample": f"{own['diagnostics']['large_sample']:,}",
        "large_sample_max_n": str(max(results("gp/large_sample.csv")["n"], default=0)),
    }
    few = sizes.index[np.abs(sizes.index - FEW_POINTS).argmin()]
    for name, n in ("few", few), ("many", sizes.index[-1]):
        values |= {
            f"{name}_points": str(n),
            f"{name}_geometric_mean": fixed(np.exp(sizes.loc[n, "mean_log_lengthscale"]), 1),
            f"{name}_median": fixed(np.exp(sizes.loc[n, "median_log_lengthscale"]), 1),
            f"{name}_runaways": percent(sizes.loc[n, "runaway_share"], 0),
            f"{name}_only_noise": percent(sizes.loc[n, "no_signal_share"], 0),
        }
    return values


def tables(results: Tables, config: Config) -> dict[str, Table]:
    """Return the section's tables by name."""
    own, modes = config["gp"], results("gp/modes.csv")["mode"]
    n, profiled = own["diagnostics"]["profile_n"], len(modes)
    return {
        "bias": _bias(_sizes(results, config)),
        "hundreds": _hundreds(results("gp/hundreds.csv")["gap"]),
        "bound_sensitivity": _refits(
            results("gp/bound_sensitivity.csv"), own["lengthscale"], profiled
        ),
        "modes": Table(
            f"The share of the likelihood's mass that is below its mode, at n = {n}. Each row "
            "averages the datasets whose mode is within the measured range. Of all datasets, "
            f"{percent(modes.isna().mean())} show only noise and have no mode. "
            f"{how_many((modes > own['lengthscale']).sum(), modes.count(), 'mode')} lie above the "
            "truth.",
            ["Measured up to", "Modes in that range", "Mass below the mode, %"],
            [
                [
                    f"{row.range:g} × the truth",
                    percent(row.datasets / profiled),
                    plus_minus(100 * row.mass_left, 100 * row.mass_left_se, 1),
                ]
                for row in results("gp/mass.csv").itertuples()
            ],
        ),
        "degeneracy": Table(
            f"The kernel's covariance matrix for {n} points, as the length-scale grows. The free "
            "estimate is the covariance of one dataset with no kernel assumed, and has rank 1.",
            ["Length-scale", "Effective rank", "Cosine with the free estimate"],
            [
                [f"{row.lengthscale:g}", fixed(row.effective_rank, 2), fixed(row.alignment, 2)]
                for row in results("gp/degeneracy.csv").iloc[[0, 1, 2, 3, 4, 5, -1]].itertuples()
            ],
        ),
    }


def _sizes(results: Tables, config: Config) -> pd.DataFrame:
    summaries = results("gp/summary.csv"), results("gp/large_sample.csv")
    return bias_by_size(*summaries, config["gp"]["lengthscale"])


def _bias(sizes: pd.DataFrame) -> Table:
    # The claims also quote the sizes at which the sd, and the bias past 20 points, are largest.
    largest = [sizes["sd_log_lengthscale"].loc[3:], sizes["bias"].abs().loc[21:]]
    quoted = [n for column in largest for n in column.nlargest(1).index]
    wanted = sizes.index.isin([*SHOWN_SIZES, *quoted, sizes.index[-1]])
    shown = sizes[wanted | (len(sizes) <= len(SHOWN_SIZES))]
    samples = shown.reset_index().groupby("datasets", sort=False)["n"].max()
    counts = listed(f"{counted(count, 'dataset')} up to n = {n}" for count, n in samples.items())
    return Table(
        f"The fitted log length-scale less the truth's, over {counts}. The mean, median and sd "
        "leave out the fits that find only noise, which have no length-scale.",
        ["Points, n", "Mean, or bias", "Median", "Sd", "Run away", "Only noise"],
        [
            [
                str(row.Index),
                plus_minus(row.bias, row.mean_se, 3),
                fixed(row.median_bias, 2),
                fixed(row.sd_log_lengthscale, 2),
                percent(row.runaway_share),
                percent(row.no_signal_share),
            ]
            for row in shown.itertuples()
        ],
    )


def _hundreds(gaps: pd.Series) -> Table:
    levels = 0.1, 0.25, 0.5, 0.75, 0.9
    return Table(
        "The largest gap, from three points on, between the mean log length-scale of 100 datasets "
        f"and that of 1000 which include them, in {counted(len(gaps), 'set')} of 100.",
        ["Share of the sets", *(percent(level, 0) for level in levels)],
        [["Their gap is at most", *(fixed(gaps.quantile(level), 2) for level in levels)]]
        * (len(gaps) > 0),
    )


def _refits(refits: pd.DataFrame, lengthscale: float, datasets: int) -> Table:
    rows = []
    for (upper, lower), own in refits.groupby(["upper_bound", "lower_bound"]):
        entries = [
            f"{fixed(at.mean_log_lengthscale - np.log(lengthscale), 2)} "
            f"({fixed(at.sd_log_lengthscale, 1)}; {percent(at.no_signal_share, 0)})"
            for at in own.itertuples()
        ]
        rows.append([f"{np.format_float_positional(lower, trim='-')} to {upper:,.12g}", *entries])
    return Table(
        f"Refits of {counted(datasets, 'dataset')} under other bounds on the length-scale. Each "
        "entry is the bias. In brackets are the sd of the fitted log length-scale, and the share "
        "of fits that find only noise and are left out.",
        ["Bounds", *(f"n = {n}" for n in refits["n"].unique())],
        rows,
    )
