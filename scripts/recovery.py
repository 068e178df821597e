"""The steps of workflow/rules/recovery.smk."""

from typing import Any

import pandas as pd

from fitlimits.pipeline.job import Job


def cell(settings: dict[str, Any], _: range) -> pd.DataFrame:
    from fitlimits.studies.recovery.simulation import recovery_table

    return recovery_table(**settings)


def figures(job: Job) -> None:
    from fitlimits.plotting import save
    from fitlimits.studies.recovery.figures import kernel_recovery

    save(kernel_recovery(job.table("table")), *job.outputs["kernel_recovery"])
