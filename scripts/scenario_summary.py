"""Write the cells in the grid's order, each with its labels in front."""

import pandas as pd

from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.parts import read_parts

with outputs(snakemake) as output:
    cells = dict(list(read_parts(snakemake.input.cells).groupby("cell")))
    tables = []
    for key, labels in snakemake.params.labels:
        rows = cells[key].drop(columns="cell")
        new = {name: label for name, label in labels.items() if name not in rows}
        tables.append(rows.assign(**new)[[*new, *rows]])
    # Cells that differ only in their counts of datasets, as [5, 10] and [5, 20], share rows.
    pd.concat(tables).drop_duplicates().to_csv(output.table, index=False)
