"""Write a row for each choice and claim."""

import pandas as pd

from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import read_parts

with outputs(snakemake) as output:
    ours, cells = (
        pd.read_csv(snakemake.input.claims, index_col="id"),
        read_parts(snakemake.input.cells),
    )
    tables = []
    for key, labels in snakemake.params.labels:
        judged = ours[["verdict", "reason"]].assign(**labels)
        judged.update(cells[cells["cell"] == key].set_index("id"))
        tables.append(judged[["choice", "verdict", "reason"]])
    pd.concat(tables).to_csv(output.table)
