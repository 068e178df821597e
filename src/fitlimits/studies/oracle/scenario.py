"""The study as one cell of a scenario, whose settings come from `settings.scenario_cell`."""

from typing import Any

import pandas as pd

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


def _calibration(settings: dict[str, Any]) -> pd.DataFrame:
    design = Design(**settings["design"])
    return calibration_table(settings["models"], settings["consistencies"], design)
