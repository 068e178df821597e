"""The study as one cell of a scenario, whose settings come from `settings.scenario_cell`."""

from typing import Any

import pandas as pd

from fitlimits.studies.gp.summary import summary_table
from fitlimits.studies.sweep import Sweep


def simulate(settings: dict[str, Any], datasets: range) -> pd.DataFrame:
    """Return the fits of the numbered datasets, with only the columns that `summarise` needs."""
    fits = Sweep(**settings["sweep"]).fits(datasets, settings["sizes"])
    small = {"dataset": "int32", "n": "int16", "log_lengthscale": "float64", "status": "category"}
    return fits[list(small)].astype(small)


def summarise(settings: dict[str, Any], fits: pd.DataFrame) -> pd.DataFrame:
    """Return the table gp/summary.csv."""
    return summary_table([fits], settings["datasets"])
