"""Write the summary of all runs."""

from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import read_parts
from fitlimits.studies.power.simulation import power_table

with outputs(snakemake) as output:
    power_table(read_parts(snakemake.input.parts)).to_csv(output.table, index=False)
