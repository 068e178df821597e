"""The steps of workflow/rules/estimators.smk."""

from typing import Any

import pandas as pd

from fitlimits.pipeline.job import Job


def cell(settings: dict[str, Any], _: range) -> pd.DataFrame:
    from fitlimits.studies.estimators.simulation import estimators_table

    return estimators_table(**settings)


def figures(job: Job) -> None:
    from fitlimits.plotting import save
    from fitlimits.studies.estimators.figures import gp_estimators

    save(gp_estimators(job.table("table")), *job.outputs["gp_estimators"])
