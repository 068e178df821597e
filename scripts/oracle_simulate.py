"""Write a row for each run of each observer in the chunk."""

from fitlimits.oracle.simulation import Design
from fitlimits.pipeline.outputs import chunk, outputs
from fitlimits.studies.oracle.simulation import read_calibration, runs_table

with outputs(snakemake) as output:
    settings = snakemake.params.settings
    calibration = read_calibration(snakemake.input.calibration, settings["models"])
    runs = runs_table(calibration, Design(**settings["design"]), chunk(snakemake), settings["seed"])
    runs.to_csv(output.runs, index=False)
