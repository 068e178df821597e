"""Write a row for each size of each dataset in the chunk."""

from fitlimits.pipeline.outputs import chunk, outputs
from fitlimits.studies.sweep import Sweep

with outputs(snakemake) as output:
    settings = snakemake.params.settings
    fits = Sweep(**settings["sweep"]).fits(chunk(snakemake), settings["sizes"])
    fits.to_parquet(output.fits, index=False)
