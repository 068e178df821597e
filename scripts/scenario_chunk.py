"""Write the rows of some of a cell's runs or datasets."""

from importlib import import_module

from fitlimits.pipeline.outputs import chunk, outputs

with outputs(snakemake) as output:
    study = import_module(f"fitlimits.studies.{snakemake.wildcards.study}.scenario")
    study.simulate(snakemake.params.settings, chunk(snakemake)).to_parquet(output.rows, index=False)
