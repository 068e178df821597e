"""The numbers and tables of the report's section on the oracle."""

import numpy as np
import pandas as pd

from fitlimits.studies.oracle.settings import observer_names
from fitlimits.studies.reporting import Table, fixed, listed, percent
from fitlimits.studies.verdict import Config, Tables


def numbers(results: Tables, config: Config) -> dict[str, str]:
    """Return the design, and the size of the deviances and of the estimates' errors."""
    own, means = config["oracle"], results("oracle/long_run.csv")
    exact = means["expected_deviance"]
    trials = own["single_trials"] + own["repeated_stimuli"] * own["passes"]
    variances = results("oracle/runs.csv").groupby(["model", "target_consistency"])["beta"].var()
    mu = results("oracle/mu.csv")
    misplaced = (
        (mu["estimated"] - mu["true"]).abs().groupby([mu["model"], mu["target_consistency"]])
    )
    distances = misplaced.sum() / 2  # the total variation distance over bins
    return {
        **{key: str(own[key]) for key in ("runs", "single_trials", "repeated_stimuli", "passes")},
        "observers": str(len(own["models"])),
        "consistencies": listed(own["consistencies"]),
        "trials": str(trials),
        "chance_deviance": fixed(2 * np.log(2) * trials),
        "lowest_deviance": fixed(exact.min()),
        "highest_deviance": fixed(exact.max()),
        "bounds_width": fixed((means["upper"] - means["lower"]).mean()),
        "beta_bias": fixed((means["beta"] - exact).abs().mean()),
        "midline_bias": fixed((means["midline"] - exact).abs().mean()),
        "beta_sd": fixed(variances.mean() ** 0.5),
        "least_misplaced": percent(distances.min(), 0),
        "most_misplaced": percent(distances.max(), 0),
    }


def tables(results: Tables, config: Config) -> dict[str, Table]:
    """Return the section's tables by name."""
    return {
        "long_run": _long_run(results("oracle/long_run.csv"), observer_names(config)),
        "beta_outside": _beta_outside(results("oracle/runs.csv")),
        "sampling_range": Table(
            "The middle 95% of experiments with 400 stimuli shown twice, if the consistency is "
            "truly 0.75.",
            ["Percentile", "Measured consistency", "Lower bound for 2000 trials"],
            [
                [f"{100 * end.quantile:g}", fixed(end.consistency, 4), fixed(end.lower)]
                for end in results("oracle/sampling_range.csv").itertuples()
            ],
        ),
        "bounds": _bounds(results("oracle/bounds.csv")),
        "prior": Table(
            "The beta estimate of one trial's deviance, from answers with a consistency of exactly "
            "0.75. The usual prior keeps a + b from 0.001 to 1000, and the wider one from a "
            "millionth to a million.",
            ["Repeated stimuli", "Usual prior", "Wider prior", "No prior"],
            [
                [str(stimuli), *(fixed(estimate, 4) for estimate in estimates)]
                for stimuli, *estimates in results("oracle/prior.csv").itertuples(index=False)
            ],
        ),
    }


def _long_run(means: pd.DataFrame, names: list[str]) -> Table:
    columns = ["lower", "expected_deviance", "beta", "upper"]
    largest_error = means[["lower_se", "beta_se", "upper_se"]].max(axis=None)
    return Table(
        "The exact deviance, and the long-run means of its estimates. No standard error is over "
        f"{fixed(largest_error, 1)}.",
        ["Observer", "Consistency", "Lower bound", "Exact", "Beta", "Upper bound"],
        [
            [names[row["model"] - 1], f"{row['target_consistency']:g}"]
            + [fixed(row[column]) for column in columns]
            for row in means.sort_values(["target_consistency", "model"]).to_dict("records")
        ],
    )


def _beta_outside(runs: pd.DataFrame) -> Table:
    rows = []
    for consistency, own in runs.groupby("target_consistency"):
        under, over = own["lower"] - own["beta"], own["beta"] - own["upper"]
        counts = len(own), (under > 0).sum(), (over > 0).sum()
        rows.append([f"{consistency:g}", *map(str, counts), fixed(max(*under, *over, 0), 1)])
    return Table(
        "Single runs in which the beta estimate is outside that run's own bounds.",
        ["Consistency", "Runs", "Under the lower", "Over the upper", "Furthest outside"],
        rows,
    )


def _bounds(bounds: pd.DataFrame) -> Table:
    columns = ["lower", "lower_law_deviance", "upper", "upper_law_deviance"]
    return Table(
        "The bounds on the deviance of one trial, each beside that of its extreme observer. One "
        "is either certain or tossing a coin, and the other is equally unsure of every stimulus.",
        ["Consistency", "Lower bound", "Certain or tossing", "Upper bound", "Equally unsure"],
        [
            [fixed(row["consistency"], 1), *(fixed(row[column], 3) for column in columns)]
            for row in bounds[::10].to_dict("records")
        ],
    )
