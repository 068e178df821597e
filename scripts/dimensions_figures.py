"""Save the study's figure."""

import pandas as pd

from fitlimits.pipeline.outputs import outputs
from fitlimits.plotting import save_for_report
from fitlimits.studies.dimensions.figures import gp_dimensions

with outputs(snakemake) as output:
    save_for_report(gp_dimensions(pd.read_csv(snakemake.input.table)), *output.gp_dimensions)
