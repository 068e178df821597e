"""Write the report."""

from pathlib import Path

from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import table_reader
from fitlimits.pipeline.report import render_report

with outputs(snakemake) as output:
    folder = Path(snakemake.output.page).parent
    page = render_report(folder, table_reader(folder, snakemake.input), snakemake.params.studies)
    output.page.write_text(page, "utf-8")
