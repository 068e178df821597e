"""Write a row for each prefix of each dataset in the chunk."""

from fitlimits.pipeline.outputs import chunk, outputs
from fitlimits.studies.gp.simulation import Sweep

with outputs(snakemake) as output:
    settings = snakemake.params.settings
    fits = Sweep(**settings["sweep"]).fits(chunk(snakemake), settings["max_n"])
    fits.to_parquet(output.fits, index=False)
