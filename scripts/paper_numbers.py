"""Write the report's numbers and captions for a manuscript."""

import json
from pathlib import Path

from fitlimits.pipeline.latex import macros
from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import table_reader
from fitlimits.pipeline.report import caption, numbers_and_tables
from fitlimits.studies.scenario_tables import FIGURE_CAPTIONS, scenario_table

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
    texts |= {f"caption of table {name}": table.caption for name, table in tables.items()}
    texts |= {f"caption of figure {name}": caption(name) for name in snakemake.params.figures}
    for name, scenario in snakemake.params.scenarios.items():
        table = scenario_table(results(f"scenarios/{name}/summary.csv"), **scenario)
        texts[f"caption of table scenario {name}"] = table.caption
        texts[f"caption of figure scenario {name}"] = FIGURE_CAPTIONS[scenario["study"]]
    output.numbers.write_text(macros(texts, config["paper"]["prefix"]), "utf-8")
