"""Write all runs, their means, the estimate of p(μ), and the exceptions to the bounds."""

import pandas as pd

from fitlimits.oracle.simulation import Design
from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import join_csv
from fitlimits.studies.oracle.exceptions import exceptions_table
from fitlimits.studies.oracle.mu import mu_table
from fitlimits.studies.oracle.simulation import long_run_table, read_calibration, summary_table

with outputs(snakemake) as output:
    calibration = read_calibration(snakemake.input.calibration, snakemake.params.settings["models"])
    join_csv(snakemake.input.parts, output.runs, rows_a_replicate=len(calibration))
    runs, settings = pd.read_csv(output.runs), snakemake.params.settings
    summary_table(calibration, runs).to_csv(output.summary, index=False)
    long_run_table(calibration, runs).to_csv(output.long_run, index=False)
    design, seed = Design(**settings["design"]), settings["seed"]
    mu_table(calibration, design, seed).to_csv(output.mu, index=False)
    exceptions = exceptions_table(calibration, design, runs["run"].nunique(), seed)
    exceptions.to_csv(output.exceptions, index=False)
