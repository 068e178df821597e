"""Compute the cells of any grid, with the functions `cell` and `cell_summary` of its study."""

from typing import Any

import pandas as pd

from fitlimits.pipeline.job import Job, read_result, steps, summarised
from fitlimits.writing import whole_file


def _rows(task: dict[str, Any], replicates: range) -> pd.DataFrame:
    return steps(task["study"])["cell"](task["settings"], replicates)


def _summary(task: dict[str, Any], rows: pd.DataFrame) -> pd.DataFrame:
    return summarised(task["study"], task["settings"], rows).assign(cell=task["key"])


def batch(job: Job) -> None:
    """Compute those of several small cells that no earlier batch has."""
    remembered = job.results / "cells" / "small" / job.stamp
    remembered.mkdir(parents=True, exist_ok=True)
    paths = [remembered / f"{task['key']}.csv" for task in job.settings["tasks"]]
    new = [pair for pair in zip(job.settings["tasks"], paths, strict=True) if not pair[1].exists()]
    print(f"Cells to compute: {len(new)}. Remembered: {len(paths) - len(new)}.")
    for task, path in new:
        with whole_file(path, job.results / ".drafts") as draft:
            _summary(task, _rows(task, range(task["replicates"]))).to_csv(draft, index=False)
    job.write(table=pd.concat(map(read_result, paths)))


def chunk(job: Job) -> None:
    _rows(job.settings, job.chunk).to_parquet(job.output("rows"), index=False)


def summary(job: Job) -> None:
    rows = pd.concat(map(pd.read_parquet, job.inputs["chunks"]), ignore_index=True)
    job.write(table=_summary(job.settings, rows))


def join(job: Job) -> None:
    """Put the cells in the grid's order, each with its labels in front."""
    tables = [read_result(path) for path in job.inputs["cells"]]
    cells = dict(list(pd.concat(tables).groupby("cell")))
    parts = []
    for key, labels in job.settings["labels"]:
        rows = cells[key].drop(columns="cell")
        new = {name: label for name, label in labels.items() if name not in rows}
        parts.append(rows.assign(**new)[[*new, *rows]])
    job.write(table=pd.concat(parts).sort_values(job.settings["order"], kind="stable"))
