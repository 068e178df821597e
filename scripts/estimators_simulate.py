"""Write a row for each estimator and number of points, and the precise bias of the paper's fit."""

from fitlimits.gp.process import GaussianProcess
from fitlimits.pipeline.outputs import outputs
from fitlimits.studies.estimators.local_bias import local_bias_table
from fitlimits.studies.estimators.simulation import estimators_table

with outputs(snakemake) as output:
    settings = dict(snakemake.params.settings)
    truth = settings.pop("sds") | {"lengthscale": float(snakemake.wildcards.lengthscale)}
    estimators_table(truth, **settings).to_parquet(output.rows, index=False)
    needed = {key: settings[key] for key in ("bounds", "datasets", "seed")}
    local_bias_table(GaussianProcess(**truth), **needed).to_parquet(output.local_bias, index=False)
