"""The study as one cell of a scenario, whose settings come from `settings.scenario_cell`."""

from typing import Any

import pandas as pd

from fitlimits.oracle.consistency import deviance_bounds
from fitlimits.oracle.simulation import Design
from fitlimits.studies.oracle.simulation import runs_table, summary_table
from fitlimits.studies.oracle.theory import calibration_table


def simulate(settings: dict[str, Any], runs: range) -> pd.DataFrame:
    """Return the numbered runs of every condition, as in oracle/runs.csv."""
    design = Design(**settings["design"])
    return runs_table(_calibration(settings), design, runs, settings["seed"])


def summarise(settings: dict[str, Any], runs: pd.DataFrame) -> pd.DataFrame:
    """Return the table oracle/summary.csv."""
    return summary_table(_calibration(settings), runs)


def per_trial(
    summary: pd.DataFrame, keys: list[str], first: dict[str, Any]
) -> tuple[pd.DataFrame, list[str]]:
    """Return a scenario's summary with the deviances of one trial, and the columns that vary.

    `lower` and `upper` become the bounds at the true consistency. Their means over a few runs can
    miss the exact deviance by chance. Settings that are not among the varied `keys` are those of
    the `first` cell.
    """
    design = {key: summary.get(key, value) for key, value in first["design"].items()}
    trials = design["single_trials"] + design["repeated_stimuli"] * design["passes"]
    table = summary.assign(**summary[["expected_deviance", "beta", "beta_se"]].div(trials, axis=0))
    table[["lower", "upper"]] = [deviance_bounds(level) for level in table["target_consistency"]]
    varied = [*(key for key in keys if key != "consistencies"), "target_consistency"]
    return table.drop_duplicates([*varied, "model"]), varied


def _calibration(settings: dict[str, Any]) -> pd.DataFrame:
    design = Design(**settings["design"])
    return calibration_table(settings["models"], settings["consistencies"], design)
