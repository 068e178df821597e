"""Write the summary of all runs."""

from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import read_parts
from fitlimits.studies.coverage.simulation import coverage_table

with outputs(snakemake) as output:
    coverage_table(read_parts(snakemake.input.parts)).to_csv(output.table, index=False)
