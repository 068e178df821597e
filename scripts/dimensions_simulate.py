"""Write a row for each dimension, design, kind of length-scales and number of points."""

import pandas as pd

from fitlimits.pipeline.outputs import outputs
from fitlimits.studies.dimensions.simulation import dimensions_table
from fitlimits.studies.sweep import Sweep

with outputs(snakemake) as output:
    settings = dict(snakemake.params.settings)
    sweep = Sweep(**settings.pop("sweep"))
    dimensions = map(int, snakemake.wildcards.dimensions.split("_"))
    tables = [dimensions_table(sweep, dimension, **settings) for dimension in dimensions]
    pd.concat(tables).to_parquet(output.rows, index=False)
