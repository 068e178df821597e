"""Write the rows of all parts as one table."""

from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import read_parts

with outputs(snakemake) as output:
    read_parts(snakemake.input.parts).to_csv(output.table, index=False)
