"""Write every simulated trial of the oracle study."""

from fitlimits.oracle.simulation import Design
from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import write_parquet
from fitlimits.studies.oracle.simulation import read_calibration
from fitlimits.studies.oracle.trials import trial_tables

with outputs(snakemake) as output:
    settings = snakemake.params.settings
    calibration = read_calibration(snakemake.input.calibration, settings["models"])
    design = Design(**settings["design"])
    trials = trial_tables(calibration, design, snakemake.params.runs, settings["seed"])
    write_parquet(trials, output.trials)
