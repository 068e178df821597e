"""Write a row for each run of each observer in the chunk."""

from fitlimits.pipeline.outputs import chunk, outputs
from fitlimits.studies.observers import calibrate_all
from fitlimits.studies.passes.simulation import passes_runs

with outputs(snakemake) as output:
    settings, passes = snakemake.params.settings, int(snakemake.wildcards.passes)
    observers = calibrate_all(**settings["observers"])
    runs = passes_runs(observers, settings["trials"], passes, chunk(snakemake), settings["seed"])
    runs.to_parquet(output.rows, index=False)
