"""Write every simulated series of the study of under-fitting."""

from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import write_parquet
from fitlimits.studies.gp.datasets import dataset_tables
from fitlimits.studies.sweep import Sweep

with outputs(snakemake) as output:
    settings = snakemake.params.settings
    series = dataset_tables(
        Sweep(**settings["sweep"]), snakemake.params.datasets, settings["sizes"]
    )
    write_parquet(series, output.datasets)
