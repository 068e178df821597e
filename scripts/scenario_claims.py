"""Write the table claims.csv under a cell's config, with its key in the column `cell`."""

from fitlimits.pipeline.claims import claims_table
from fitlimits.pipeline.outputs import outputs
from fitlimits.studies.catalogue import DEFAULT
from fitlimits.studies.tables import result_tables

with outputs(snakemake) as output:
    ((key, config, _),) = snakemake.params.cells
    claims = claims_table(DEFAULT, result_tables(config).__getitem__, config)
    claims.assign(cell=key).to_parquet(output.table, index=False)
