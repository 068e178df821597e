"""Save the study's figure."""

import pandas as pd

from fitlimits.pipeline.outputs import outputs
from fitlimits.plotting import save_for_report
from fitlimits.studies.passes.figures import oracle_passes

with outputs(snakemake) as output:
    save_for_report(oracle_passes(pd.read_csv(snakemake.input.table)), *output.oracle_passes)
