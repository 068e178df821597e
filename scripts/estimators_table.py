"""Write each of the study's two tables from its parts."""

from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import read_parts

with outputs(snakemake) as output:
    read_parts(snakemake.input.parts).to_csv(output.table, index=False)
    read_parts(snakemake.input.local_bias).to_csv(output.local_bias, index=False)
