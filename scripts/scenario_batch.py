"""Write the summary of each cell, with its key in the column `cell`."""

from importlib import import_module

import pandas as pd

from fitlimits.pipeline.outputs import outputs

with outputs(snakemake) as output:
    study = import_module(f"fitlimits.studies.{snakemake.wildcards.study}.scenario")
    tables = [
        study.summarise(settings, study.simulate(settings, range(replicates))).assign(cell=key)
        for key, settings, replicates in snakemake.params.cells
    ]
    pd.concat(tables).to_parquet(output.table, index=False)
