"""The numbers and tables of the report's section on the oracle."""

import numpy as np
import pandas as pd

from fitlimits.studies.oracle.criteria import explained_by_consistency, usable_means
from fitlimits.studies.oracle.settings import observer_names
from fitlimits.studies.oracle.simulation import CONDITION
from fitlimits.studies.reporting import Table, fixed, listed, percent
from fitlimits.studies.verdict import Config, Tables


def numbers(results: Tables, config: Config) -> dict[str, str]:
    """Return the design, and the size of the deviances and of the estimates' errors.

    A number that these runs cannot give is a dash.
    """
    own, plain, runs = config["oracle"], results("oracle/summary.csv"), results("oracle/runs.csv")
    exact, means = plain["expected_deviance"], usable_means(results)
    trials = own["single_trials"] + own["repeated_stimuli"] * own["passes"]
    mu = results("oracle/mu.csv").set_index(CONDITION)
    # The total variation distance over bins.
    distances = (mu["estimated"] - mu["true"]).abs().groupby(CONDITION).sum(min_count=1) / 2

    def bias(name: str) -> str:
        if means is None:
            return fixed(np.nan)
        return fixed((means[name] - means["expected_deviance"]).abs().mean())

    return {
        **{key: str(own[key]) for key in ("runs", "single_trials", "repeated_stimuli", "passes")},
        "observers": str(len(own["models"])),
        "consistencies": listed(own["consistencies"]),
        "trials": str(trials),
        "chance_deviance": fixed(2 * np.log(2) * trials),
        "lowest_deviance": fixed(exact.min()),
        "highest_deviance": fixed(exact.max()),
        "bounds_width": fixed((plain["upper"] - plain["lower"]).mean()),
        "beta_bias": bias("beta"),
        "midline_bias": bias("midline"),
        "beta_sd": fixed(_sd(runs, "beta")),
        "largest_recipe_gap": percent((runs["beta"] / runs["beta_exact"] - 1).abs().max(), 2),
        "least_misplaced": percent(distances.min(), 0),
        "most_misplaced": percent(distances.max(), 0),
    }


def tables(results: Tables, config: Config) -> dict[str, Table]:
    """Return the section's tables by name."""
    runs, prior = results("oracle/runs.csv"), results("oracle/prior.csv")
    return {
        "long_run": _long_run(results("oracle/long_run.csv"), observer_names(config)),
        "beta_outside": _outside(runs, "beta", "the beta estimate"),
        "beta_exceptions": Table(
            "The same in further runs, which are many so that rare exceptions show.",
            ["Consistency", "Runs", "With an estimate", "Outside the bounds"],
            [
                [f"{level:g}", *(f"{own[key].sum():,}" for key in ("runs", "estimated", "outside"))]
                for level, own in results("oracle/exceptions.csv").groupby("target_consistency")
            ],
        ),
        "beta_exact_outside": _outside(runs, "beta_exact", "the accurate integral"),
        "beta_noise": _noise(runs, correlations=usable_means(results) is not None),
        "sampling_range": Table(
            "The middle 95% of experiments with 400 stimuli shown twice, if the consistency is "
            "truly 0.75. The lower bound is for 2000 trials.",
            ["Percentile", "Measured consistency", "Lower bound", "Rounded", "Its lower bound"],
            [
                [
                    f"{100 * end.quantile:g}",
                    fixed(end.consistency, 4),
                    fixed(end.lower),
                    fixed(end.consistency, 2),
                    fixed(end.rounded_lower),
                ]
                for end in results("oracle/sampling_range.csv").itertuples()
            ],
        ),
        "bounds": _bounds(results("oracle/bounds.csv")),
        "beta_modes": Table(
            "The share of double-pass experiments in which a and b have no mode, if the observer "
            "is unbiased and the consistency is truly 0.75.",
            ["Repeated stimuli", "With the prior", "Without it"],
            [
                [
                    str(row.repeated_stimuli),
                    *map(percent, (row.no_mode_share, row.no_maximum_share), (2, 2)),
                ]
                for row in prior.itertuples()
            ],
        ),
        "prior": Table(
            "The beta estimate of one trial's deviance, from answers with a consistency of exactly "
            "0.75. A dash means that the recipe has no mode. The accurate integral keeps a + b "
            "from 0.001 to 1000, and the wider one from a millionth to a million.",
            ["Repeated stimuli", "The recipe", "No prior", "Accurate integral", "Wider integral"],
            [
                [str(stimuli), *(fixed(estimate, 4) for estimate in estimates)]
                for stimuli, *estimates in prior[
                    ["repeated_stimuli", "beta", "maximum_likelihood", "estimate", "wide_estimate"]
                ].itertuples(index=False)
            ],
        ),
    }


def _sd(runs: pd.DataFrame, column: str) -> float:
    """Return a column's sd from run to run, pooled over conditions, or NaN if any run lacks it."""
    variance = runs.groupby(CONDITION)[column].var().mean()
    return variance**0.5 if runs[column].notna().all() else np.nan


def _long_run(means: pd.DataFrame, names: list[str]) -> Table:
    columns = ["lower", "expected_deviance", "beta", "midline", "upper"]
    caption = "The exact deviance, and the long-run means of its estimates."
    if means["lower"].notna().any():
        largest = means[["lower_se", "beta_se", "upper_se"]].max(axis=None)
        caption += f" The largest standard error is {fixed(largest, 1)}."
    if means[columns].isna().any(axis=None):
        caption += (
            " A dash means that the runs measured fewer than three different consistencies, or "
            "that one of them has no beta estimate."
        )
    return Table(
        caption,
        ["Observer", "Consistency", "Lower bound", "Exact", "Beta", "Midline", "Upper bound"],
        [
            [names[row["model"] - 1], f"{row['target_consistency']:g}"]
            + [fixed(row[column], 1) for column in columns]
            for row in means.sort_values(["target_consistency", "model"]).to_dict("records")
        ],
    )


def _outside(runs: pd.DataFrame, column: str, name: str) -> Table:
    rows = []
    for consistency, own in runs.groupby("target_consistency"):
        beyond = np.array([own["lower"] - own[column], own[column] - own["upper"]])
        counts = len(own), own[column].isna().sum(), *(beyond > 0).sum(axis=1)
        furthest = max(beyond[beyond > 0], default=np.nan)
        rows.append([f"{consistency:g}", *map(str, counts), fixed(furthest, 1)])
    return Table(
        f"Single runs in which {name} is outside that run's own bounds.",
        ["Consistency", "Runs", "No estimate", "Under the lower", "Over the upper", "Furthest out"],
        rows,
    )


def _noise(runs: pd.DataFrame, correlations: bool) -> Table:
    """Tabulate the estimates' sds and, if there are runs enough for `correlations`, their cause."""
    runs = runs.assign(midline=(runs["lower"] + runs["upper"]) / 2)
    levels = [(f"{level:g}", own) for level, own in runs.groupby("target_consistency")]
    return Table(
        "The standard deviation (sd) from run to run within a condition, and the share of the beta "
        "estimate's variance that the measured consistency explains. A dash means that the runs "
        "are too few or too alike, or that one of them has no beta estimate.",
        ["Consistency", "Sd of the consistency", "Sd of the midline", "Sd of beta", "Explained"],
        [
            [
                name,
                fixed(_sd(own, "consistency"), 4),
                fixed(_sd(own, "midline"), 1),
                fixed(_sd(own, "beta"), 1),
                percent(
                    np.tanh(explained_by_consistency(own)[0]) ** 2 if correlations else np.nan, 2
                ),
            ]
            for name, own in [*levels, ("All", runs)]
        ],
    )


def _bounds(bounds: pd.DataFrame) -> Table:
    sums = "{}", "{}_law_deviance", "{}_law_model_consistency"
    columns = [name.format(side) for side in ("lower", "upper") for name in sums]
    return Table(
        "The bounds on the deviance of one trial. Beside each are the deviance of its extreme "
        "observer, and how often the best model agrees with that observer.",
        [
            "Consistency",
            *("Lower bound", "Certain or tossing", "Agreement"),
            *("Upper bound", "Equally unsure", "Agreement"),
        ],
        [
            [fixed(row["consistency"], 1), *(fixed(row[column], 3) for column in columns)]
            for row in bounds[::10].to_dict("records")
        ],
    )
