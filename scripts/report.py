"""Write the report."""

from pathlib import Path

from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import table_reader
from fitlimits.pipeline.report import render_report

with outputs(snakemake) as output:
    results, params = Path(snakemake.output.page).parent, snakemake.params
    tables = table_reader(results, snakemake.input)
    output.page.write_text(
        render_report(results, tables, params.studies, params.observers), "utf-8"
    )
