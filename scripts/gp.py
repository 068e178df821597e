"""The steps of workflow/rules/gp.smk."""

from typing import Any

import pandas as pd

from fitlimits.pipeline.job import Job


def fit(job: Job) -> None:
    from fitlimits.studies.gp.simulation import Sweep

    fits = Sweep(**job.settings["sweep"]).fits(job.chunk, job.settings["max_n"])
    fits.to_parquet(job.output("fits"), index=False)


def gather(job: Job) -> None:
    from fitlimits.pipeline.parts import fits_by_size, join_parquet
    from fitlimits.studies.gp.summary import summary_table

    counts, max_n = job.settings["datasets"], job.settings["max_n"]
    join_parquet(job.inputs["parts"], job.output("fits"))
    job.write(summary=summary_table(fits_by_size(job.output("fits"), max(counts), max_n), counts))


def diagnostics(job: Job) -> None:
    from fitlimits.studies.gp.diagnostics import diagnostic_tables
    from fitlimits.studies.gp.simulation import Sweep

    job.write(**diagnostic_tables(Sweep(**job.settings.pop("sweep")), **job.settings))


def figures(job: Job) -> None:
    from fitlimits.plotting import save
    from fitlimits.studies.gp.figures import MAX_CURVES, gp_likelihood_profile, gp_underfitting

    summary, lengthscale = job.table("summary"), job.settings["lengthscale"]
    first = [("dataset", "<", min(MAX_CURVES, summary["datasets"].min()))]
    fits = pd.read_parquet(job.input("fits"), filters=first)
    curves = fits.pivot(index="n", columns="dataset", values="log_lengthscale")
    save(gp_underfitting(curves, summary, lengthscale), *job.outputs["gp_underfitting"])
    profile = gp_likelihood_profile(job.table("profile"), lengthscale)
    save(profile, *job.outputs["gp_likelihood_profile"])


def cell(settings: dict[str, Any], datasets: range) -> pd.DataFrame:
    from fitlimits.studies.gp.simulation import Sweep

    fits = Sweep(**settings["sweep"]).fits(datasets, settings["max_n"])
    small = {"dataset": "int32", "n": "int16", "log_lengthscale": "float64", "status": "category"}
    return fits[list(small)].astype(small)


def cell_summary(settings: dict[str, Any], fits: pd.DataFrame) -> pd.DataFrame:
    from fitlimits.studies.gp.summary import summary_table

    return summary_table([fits], settings["datasets"])


def scenario(job: Job) -> None:
    from fitlimits.plotting import save
    from fitlimits.studies.gp.figures import scenario_figure

    save(scenario_figure(job.table("summary"), **job.settings), *job.outputs["figure"])
