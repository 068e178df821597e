"""The steps of workflow/rules/dimensions.smk."""

from typing import Any

import pandas as pd

from fitlimits.pipeline.job import Job


def cell(settings: dict[str, Any], _: range) -> pd.DataFrame:
    from fitlimits.gp.process import GaussianProcess
    from fitlimits.studies.dimensions.simulation import dimensions_table

    settings = settings | {"truth": GaussianProcess(**settings["truth"])}
    return dimensions_table(**settings)


def figures(job: Job) -> None:
    from fitlimits.plotting import save
    from fitlimits.studies.dimensions.figures import gp_dimensions

    save(gp_dimensions(job.table("table")), *job.outputs["gp_dimensions"])
