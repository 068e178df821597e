"""Write a row for each model in each run of the chunk."""

from fitlimits.pipeline.outputs import chunk, outputs
from fitlimits.studies.power.simulation import power_runs

with outputs(snakemake) as output:
    stimuli, passes = int(snakemake.wildcards.stimuli), int(snakemake.wildcards.passes)
    runs = power_runs(stimuli, passes, chunk(snakemake), snakemake.params.settings["seed"])
    runs.to_parquet(output.rows, index=False)
