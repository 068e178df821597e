"""Write a row for each claim, with its verdict."""

from pathlib import Path

from fitlimits.pipeline.claims import claims_table
from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import table_reader
from fitlimits.studies.catalogue import DEFAULT

with outputs(snakemake) as output:
    tables = table_reader(Path(snakemake.output.claims).parent, snakemake.input)
    claims_table(DEFAULT, tables, snakemake.params.config).to_csv(output.claims, index=False)
