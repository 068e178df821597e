"""Save the study's figure."""

import pandas as pd

from fitlimits.pipeline.outputs import outputs
from fitlimits.plotting import save_for_report
from fitlimits.studies.recovery.figures import kernel_recovery

with outputs(snakemake) as output:
    save_for_report(kernel_recovery(pd.read_csv(snakemake.input.table)), *output.kernel_recovery)
