"""Write the table claims.csv under a cell's config or choice, with its key in the column `cell`."""

from fitlimits.pipeline.claims import claims_anew
from fitlimits.pipeline.outputs import outputs

with outputs(snakemake) as output:
    ((key, settings, _),) = snakemake.params.cells
    claims_anew(settings).assign(cell=key).to_parquet(output.table, index=False)
