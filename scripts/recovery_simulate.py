"""Write the error of the learned kernel, in one row."""

from fitlimits.pipeline.outputs import outputs
from fitlimits.studies.recovery.simulation import recovery_table

with outputs(snakemake) as output:
    family, people = snakemake.wildcards.family, int(snakemake.wildcards.people)
    recovery_table(family, people, **snakemake.params.settings).to_parquet(output.rows, index=False)
