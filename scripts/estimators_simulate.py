"""Write a row for each estimator and number of points, and the precise bias of the paper's fit."""

import pandas as pd

from fitlimits.gp.process import GaussianProcess
from fitlimits.pipeline.outputs import outputs
from fitlimits.studies.estimators.local_bias import local_bias_table
from fitlimits.studies.estimators.simulation import estimators_table

with outputs(snakemake) as output:
    settings = dict(snakemake.params.settings)
    sds, rows, local = settings.pop("sds"), [], []
    needed = {key: settings[key] for key in ("bounds", "datasets", "seed")}
    for lengthscale in snakemake.wildcards.lengthscales.split("_"):
        truth = sds | {"lengthscale": float(lengthscale)}
        rows.append(estimators_table(truth, **settings))
        local.append(local_bias_table(GaussianProcess(**truth), **needed))
    pd.concat(rows).to_parquet(output.rows, index=False)
    pd.concat(local).to_parquet(output.local_bias, index=False)
