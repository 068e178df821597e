"""The steps of workflow/rules/passes.smk."""

from typing import Any

import pandas as pd

from fitlimits.pipeline.job import Job


def cell(settings: dict[str, Any], runs: range) -> pd.DataFrame:
    from fitlimits.oracle.calibration import calibrate_all
    from fitlimits.studies.passes.simulation import passes_runs

    observers = calibrate_all(settings["models"], settings["consistencies"])
    return passes_runs(observers, settings["trials"], settings["passes"], runs, settings["seed"])


def cell_summary(_: dict[str, Any], runs: pd.DataFrame) -> pd.DataFrame:
    from fitlimits.studies.passes.simulation import passes_table

    return passes_table(runs)


def figures(job: Job) -> None:
    from fitlimits.plotting import save
    from fitlimits.studies.passes.figures import oracle_passes

    save(oracle_passes(job.table("table")), *job.outputs["oracle_passes"])
