"""Write a row for each estimator and number of points."""

from fitlimits.pipeline.outputs import outputs
from fitlimits.studies.estimators.simulation import estimators_table

with outputs(snakemake) as output:
    settings = dict(snakemake.params.settings)
    truth = settings.pop("sds") | {"lengthscale": float(snakemake.wildcards.lengthscale)}
    estimators_table(truth, **settings).to_parquet(output.rows, index=False)
