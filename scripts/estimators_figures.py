"""Save the study's figure."""

import pandas as pd

from fitlimits.pipeline.outputs import outputs
from fitlimits.plotting import save_for_report
from fitlimits.studies.estimators.figures import gp_estimators

with outputs(snakemake) as output:
    save_for_report(gp_estimators(pd.read_csv(snakemake.input.table)), *output.gp_estimators)
