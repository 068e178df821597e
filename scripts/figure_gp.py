import pandas as pd

from fitlimits.pipeline.job import current_job
from fitlimits.plotting import save
from fitlimits.studies.gp.figures import gp_likelihood_profile, gp_underfitting

MAX_CURVES = 100

with current_job() as job:
    summary, lengthscale = job.table("gp/summary.csv"), job.settings["lengthscale"]
    first = [("dataset", "<", min(MAX_CURVES, summary["datasets"].min()))]
    fits = pd.read_parquet(job.input("gp/fits.parquet"), filters=first)
    curves = fits.pivot(index="n", columns="dataset", values="log_lengthscale")
    save(gp_underfitting(curves, summary, lengthscale), *job.outputs[:2])
    save(gp_likelihood_profile(job.table("gp/profile.csv"), lengthscale), *job.outputs[2:])
