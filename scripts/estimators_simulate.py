"""Write a row for each estimator and number of points, and the precise bias of the paper's fit."""

import pandas as pd

from fitlimits.pipeline.outputs import outputs
from fitlimits.studies.estimators.local_bias import MORE_DATASETS, local_bias_table
from fitlimits.studies.estimators.simulation import estimators_table
from fitlimits.studies.sweep import Sweep

with outputs(snakemake) as output:
    settings, rows, local = snakemake.params.settings, [], []
    sizes, ranges, datasets = (settings[key] for key in ("sizes", "ranges", "datasets"))
    for lengthscale in snakemake.wildcards.lengthscales.split("_"):
        sweep = Sweep(**settings["sweep"], lengthscale=float(lengthscale))
        rows.append(estimators_table(sweep, sizes, ranges, datasets))
        local.append(local_bias_table(sweep, ranges, MORE_DATASETS * datasets))
    pd.concat(rows).to_parquet(output.rows, index=False)
    pd.concat(local).to_parquet(output.local_bias, index=False)
