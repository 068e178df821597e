"""The steps of workflow/rules/coverage.smk."""

from typing import Any

import pandas as pd


def cell(settings: dict[str, Any], runs: range) -> pd.DataFrame:
    from fitlimits.oracle.calibration import calibrate_all
    from fitlimits.oracle.simulation import Design
    from fitlimits.studies.coverage.simulation import coverage_runs

    observers = calibrate_all(settings["models"], settings["consistencies"])
    design = Design(**settings["design"])
    return coverage_runs(observers, design, settings["passes"], runs, settings["seed"])


def cell_summary(_: dict[str, Any], runs: pd.DataFrame) -> pd.DataFrame:
    from fitlimits.studies.coverage.simulation import coverage_table

    return coverage_table(runs)
