"""Write each diagnostic table to the output of its name."""

from fitlimits.pipeline.outputs import outputs
from fitlimits.studies.gp.diagnostics import diagnostic_tables
from fitlimits.studies.sweep import Sweep

with outputs(snakemake) as output:
    tables = diagnostic_tables(Sweep(**snakemake.params.sweep), **snakemake.params.diagnostics)
    for name, table in tables.items():
        table.to_csv(getattr(output, name), index=False)
