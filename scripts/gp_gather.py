"""Write all fits, and their summary, without holding them in memory at once."""

from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import fits_by_size, join_parquet
from fitlimits.studies.gp.summary import summary_table

with outputs(snakemake) as output:
    datasets, sizes = snakemake.params.datasets, snakemake.params.settings["sizes"]
    join_parquet(snakemake.input.parts, output.fits)
    summary = summary_table(fits_by_size(output.fits, max(datasets), sizes), datasets)
    summary.to_csv(output.summary, index=False)
