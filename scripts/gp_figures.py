"""Save the figures of the supplement."""

import pandas as pd

from fitlimits.pipeline.outputs import outputs
from fitlimits.plotting import save_for_report
from fitlimits.studies.gp.figures import MAX_CURVES, gp_likelihood_profile, gp_underfitting

with outputs(snakemake) as output:
    summary, profile = pd.read_csv(snakemake.input.summary), pd.read_csv(snakemake.input.profile)
    shown = [("dataset", "<", min(MAX_CURVES, summary["datasets"].min()))]
    fits = pd.read_parquet(snakemake.input.fits, filters=shown)
    curves = fits.pivot(index="n", columns="dataset", values="log_lengthscale")
    lengthscale = snakemake.params.lengthscale
    save_for_report(gp_underfitting(curves, summary, lengthscale), *output.gp_underfitting)
    save_for_report(gp_likelihood_profile(profile, lengthscale), *output.gp_likelihood_profile)
