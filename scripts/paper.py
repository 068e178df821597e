"""Write the report's numbers, tables and figures for a manuscript."""

import json
import shutil
from pathlib import Path

from fitlimits.pipeline.latex import booktabs, macros
from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import table_reader
from fitlimits.pipeline.report import caption, numbers_and_tables

with outputs(snakemake) as output:
    record = Path(snakemake.input.provenance)
    provenance = json.loads(record.read_bytes())
    results, config = table_reader(record.parent, snakemake.input), provenance["config"]
    numbers, tables = numbers_and_tables(snakemake.params.studies, results, config)

    texts = {"run seed": str(config["seed"]), "run version": provenance["versions"]["fitlimits"]}
    for study, own in numbers.items():
        texts |= {f"{study} {name}": number for name, number in own.items()}
    for claim in results("claims.csv").fillna("").to_dict("records"):
        texts[f"claim {claim['id']}"] = claim["claim"]
        for column in "verdict", "measured", "reason", "settings":
            texts[f"claim {claim['id']} {column}"] = claim[column]
    output.tables.mkdir()
    for name, table in tables.items():
        (output.tables / f"{name}.tex").write_text(booktabs(table), "utf-8")
        texts[f"caption of table {name}"] = table.caption
    output.figures.mkdir()
    for figure in map(Path, snakemake.input.figures):
        shutil.copyfile(figure, output.figures / figure.name)
        texts[f"caption of figure {figure.stem}"] = caption(figure.stem)
    output.numbers.write_text(macros(texts), "utf-8")
