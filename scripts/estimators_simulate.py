"""Write a row for each estimator and number of points, and the precise bias of the paper's fit."""

import pandas as pd

from fitlimits.gp.process import GaussianProcess
from fitlimits.pipeline.outputs import outputs
from fitlimits.studies.estimators.local_bias import local_bias_table
from fitlimits.studies.estimators.simulation import estimators_table

with outputs(snakemake) as output:
    settings = dict(snakemake.params.settings)
    sds, sizes, bounds = (settings.pop(key) for key in ("sds", "sizes", "bounds"))
    rows, local = [], []
    for lengthscale in snakemake.wildcards.lengthscales.split("_"):
        truth = sds | {"lengthscale": float(lengthscale)}
        rows.append(estimators_table(truth, sizes, **settings))
        local.append(local_bias_table(GaussianProcess(**truth), bounds, **settings))
    pd.concat(rows).to_parquet(output.rows, index=False)
    pd.concat(local).to_parquet(output.local_bias, index=False)
