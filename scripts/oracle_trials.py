"""Write every simulated trial of the oracle study."""

import pandas as pd

from fitlimits.oracle.simulation import Design
from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import write_parquet
from fitlimits.studies.oracle.trials import trial_tables

with outputs(snakemake) as output:
    settings, calibration = snakemake.params.settings, pd.read_csv(snakemake.input.calibration)
    design = Design(**settings["design"])
    trials = trial_tables(calibration, design, snakemake.params.runs, settings["seed"])
    write_parquet(trials, output.trials)
