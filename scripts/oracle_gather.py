"""Write all runs, and their means."""

import pandas as pd

from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import join_csv
from fitlimits.studies.oracle.simulation import summary_table

with outputs(snakemake) as output:
    calibration = pd.read_csv(snakemake.input.calibration)
    join_csv(snakemake.input.parts, output.runs, rows_a_replicate=len(calibration))
    summary_table(calibration, pd.read_csv(output.runs)).to_csv(output.summary, index=False)
