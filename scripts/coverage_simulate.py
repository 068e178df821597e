"""Write a row for each run under each distribution of μ."""

from fitlimits.oracle.simulation import Design
from fitlimits.pipeline.outputs import chunk, outputs
from fitlimits.studies.coverage.simulation import coverage_runs
from fitlimits.studies.observers import calibrate_all

with outputs(snakemake) as output:
    settings = snakemake.params.settings
    observers, design = calibrate_all(**settings["observers"]), Design(**settings["design"])
    runs = coverage_runs(observers, design, settings["passes"], chunk(snakemake), settings["seed"])
    runs.to_parquet(output.rows, index=False)
