"""Write a row for each design, kind of length-scales and number of points."""

from fitlimits.gp.process import GaussianProcess
from fitlimits.pipeline.outputs import outputs
from fitlimits.studies.dimensions.simulation import dimensions_table

with outputs(snakemake) as output:
    settings = dict(snakemake.params.settings)
    truth, dimension = GaussianProcess(**settings.pop("truth")), int(snakemake.wildcards.dimension)
    dimensions_table(truth, dimension=dimension, **settings).to_parquet(output.rows, index=False)
