"""Save the figures of the paper on the oracle."""

import pandas as pd

from fitlimits.pipeline.outputs import outputs
from fitlimits.plotting import save_for_report
from fitlimits.studies.oracle.figures import oracle_deviance, oracle_errors, oracle_mu

with outputs(snakemake) as output:
    tables, names = snakemake.input, snakemake.params.names
    save_for_report(oracle_deviance(pd.read_csv(tables.summary), names), *output.oracle_deviance)
    save_for_report(oracle_errors(pd.read_csv(tables.long_run), names), *output.oracle_errors)
    save_for_report(oracle_mu(pd.read_csv(tables.mu), names), *output.oracle_mu)
