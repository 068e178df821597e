"""Write some studies' and scenarios' tables and figures for a manuscript."""

import json
import shutil
from pathlib import Path

from fitlimits.pipeline.latex import booktabs
from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import table_reader
from fitlimits.pipeline.report import numbers_and_tables
from fitlimits.studies.scenario_tables import scenario_table

with outputs(snakemake) as output:
    record = Path(snakemake.input.provenance)
    folder, config = record.parent, json.loads(record.read_bytes())["config"]
    results = table_reader(folder, snakemake.input)
    _, tables = numbers_and_tables(snakemake.params.studies, results, config)
    drafts = {draft.stem: draft for draft in output.tables}
    if unlisted := set(tables) ^ set(drafts):
        raise KeyError(f"TABLES in catalogue.py and the studies disagree about {unlisted}")
    for name, table in tables.items():
        drafts[name].write_text(booktabs(table), "utf-8")
    for draft in output.figures:
        shutil.copyfile(folder / "figures" / draft.name, draft)
    for draft in getattr(output, "scenarios", ()):
        if draft.suffix == ".pdf":
            shutil.copyfile(folder / "scenarios" / draft.stem / "figure.pdf", draft)
        else:
            summary = results(f"scenarios/{draft.stem}/summary.csv")
            table = scenario_table(summary, **snakemake.params.scenarios[draft.stem])
            draft.write_text(booktabs(table), "utf-8")
    if hasattr(output, "mark"):
        output.mark.touch()
