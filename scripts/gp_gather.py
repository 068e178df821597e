"""Write all fits, and their summary, without holding them in memory at once."""

from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import fits_by_size, join_parquet
from fitlimits.studies.gp.summary import summary_table

with outputs(snakemake) as output:
    datasets, max_n = snakemake.params.datasets, snakemake.params.settings["max_n"]
    join_parquet(snakemake.input.parts, output.fits)
    summary = summary_table(fits_by_size(output.fits, max(datasets), max_n), datasets)
    summary.to_csv(output.summary, index=False)
