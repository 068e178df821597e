"""Write a row for each run of each observer in the chunk."""

import pandas as pd

from fitlimits.oracle.simulation import Design
from fitlimits.pipeline.outputs import chunk, outputs
from fitlimits.studies.oracle.simulation import runs_table

with outputs(snakemake) as output:
    settings, calibration = snakemake.params.settings, pd.read_csv(snakemake.input.calibration)
    runs = runs_table(calibration, Design(**settings["design"]), chunk(snakemake), settings["seed"])
    runs.to_csv(output.runs, index=False)
