"""Save the figures of the paper on the oracle."""

import pandas as pd

from fitlimits.pipeline.outputs import outputs
from fitlimits.plotting import save
from fitlimits.studies.oracle.figures import oracle_deviance, oracle_errors

with outputs(snakemake) as output:
    summary, runs = pd.read_csv(snakemake.input.summary), pd.read_csv(snakemake.input.runs)
    save(oracle_deviance(summary, snakemake.params.names), *output.oracle_deviance)
    save(oracle_errors(summary, runs, snakemake.params.names), *output.oracle_errors)
