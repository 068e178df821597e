"""The steps of workflow/rules/power.smk."""

from typing import Any

import pandas as pd

from fitlimits.pipeline.job import Job


def cell(settings: dict[str, Any], runs: range) -> pd.DataFrame:
    from fitlimits.studies.power.simulation import power_runs

    return power_runs(settings["stimuli"], settings["passes"], runs, settings["seed"])


def cell_summary(_: dict[str, Any], runs: pd.DataFrame) -> pd.DataFrame:
    from fitlimits.studies.power.simulation import power_table

    return power_table(runs)


def figures(job: Job) -> None:
    from fitlimits.plotting import save
    from fitlimits.studies.power.figures import oracle_power

    save(oracle_power(job.table("table")), *job.outputs["oracle_power"])
