"""Write the summary of a large cell, with its key in the column `cell`."""

from importlib import import_module

from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import read_parts

with outputs(snakemake) as output:
    study = import_module(f"fitlimits.studies.{snakemake.wildcards.study}.scenario")
    table = study.summarise(snakemake.params.settings, read_parts(snakemake.input.parts))
    table.assign(cell=snakemake.wildcards.key).to_parquet(output.table, index=False)
