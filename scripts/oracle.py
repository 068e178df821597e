"""The steps of workflow/rules/oracle.smk."""

from typing import Any

import pandas as pd

from fitlimits.oracle.simulation import Design
from fitlimits.pipeline.job import Job, read_result


def calibration(job: Job) -> None:
    from fitlimits.studies.oracle.theory import (
        bounds_table,
        calibration_table,
        sampling_range_table,
    )

    models, design = job.settings["models"], Design(**job.settings["design"])
    job.write(
        calibration=calibration_table(models, job.settings["consistencies"], design),
        bounds=bounds_table(),
        sampling_range=sampling_range_table(),
    )


def simulate(job: Job) -> None:
    from fitlimits.studies.oracle.simulation import runs_table

    design, seed = Design(**job.settings["design"]), job.settings["seed"]
    job.write(runs=runs_table(job.table("calibration"), design, job.chunk, seed))


def gather(job: Job) -> None:
    from fitlimits.pipeline.parts import join_csv
    from fitlimits.studies.oracle.simulation import summary_table

    join_csv(job.inputs["parts"], job.output("runs"))
    job.write(summary=summary_table(job.table("calibration"), read_result(job.output("runs"))))


def figures(job: Job) -> None:
    from fitlimits.plotting import save
    from fitlimits.studies.oracle.figures import oracle_deviance, oracle_errors

    summary, names = job.table("summary"), job.settings["names"]
    save(oracle_deviance(summary, names), *job.outputs["oracle_deviance"])
    save(oracle_errors(summary, job.table("runs"), names), *job.outputs["oracle_errors"])


def cell(settings: dict[str, Any], runs: range) -> pd.DataFrame:
    from fitlimits.studies.oracle.simulation import runs_table
    from fitlimits.studies.oracle.theory import calibration_table

    design = Design(**settings["design"])
    table = calibration_table(settings["models"], settings["consistencies"], design)
    return runs_table(table, design, runs, settings["seed"])


def cell_summary(settings: dict[str, Any], runs: pd.DataFrame) -> pd.DataFrame:
    from fitlimits.studies.oracle.simulation import summary_table
    from fitlimits.studies.oracle.theory import calibration_table

    design = Design(**settings["design"])
    table = calibration_table(settings["models"], settings["consistencies"], design)
    return summary_table(table, runs)


def scenario(job: Job) -> None:
    from fitlimits.plotting import save
    from fitlimits.studies.oracle.figures import scenario_figure

    save(scenario_figure(job.table("summary"), **job.settings), *job.outputs["figure"])
