"""Share the cells of a grid among jobs.

Starting Python takes about a second, so small cells go together in batches, and a large one is cut
into chunks. Files are named for a hash of what they hold, so no order of the cells matters.
"""

import json
from collections.abc import Sequence
from math import ceil
from typing import Any

from fitlimits.errors import stop
from fitlimits.pipeline.run import MAX_JOBS, Run, chunks
from fitlimits.pipeline.sources import fingerprint, step_hash
from fitlimits.studies.cell import Cell

JOB_SECONDS = 10


def grid_inputs(
    run: Run, name: str, cells: Sequence[Cell], order: Sequence[str] = ()
) -> dict[str, Any]:
    """Declare the jobs that compute the cells; return the inputs of the rule that joins them.

    The joined rows follow the cells, unless `order` names columns to sort them by.
    """
    if sum(ceil(cell.replicates / _chunk_size(cell)) for cell in cells) > MAX_JOBS:
        stop(f"{name} needs over {MAX_JOBS:,} jobs. Make it smaller.")
    tasks = [_task(cell) for cell in cells]
    files, batches, room = [], [], 0.0
    distinct = {task["key"]: (task, cell) for task, cell in zip(tasks, cells, strict=True)}
    for key in sorted(distinct, key=lambda key: json.dumps(distinct[key][0], sort_keys=True)):
        task, cell = distinct[key]
        if _chunk_size(cell) < cell.replicates:
            run.settings(f"cells.chunk.{key}", **task)
            run.settings(f"cells.summary.{key}", **task, chunk_size=_chunk_size(cell))
            files.append(run.results / f"cells/large/{key}.csv")
            continue
        if cell.seconds >= room:
            batches.append(list[dict[str, Any]]())
            room = JOB_SECONDS
        batches[-1].append(task)
        room -= cell.seconds
    for batch in batches:
        key = fingerprint([task["key"] for task in batch])
        run.settings(f"cells.batch.{key}", tasks=batch)
        files.append(run.results / f"cells/batches/{key}.csv")
    labels = [[task["key"], cell.labels] for task, cell in zip(tasks, cells, strict=True)]
    return {
        "settings": run.settings(f"cells.join.{name}", labels=labels, order=order),
        "cells": files,
    }


def chunks_of(run: Run, key: str) -> list[str]:
    """Return the files of a large cell's chunks."""
    task = run.wanted(f"cells.summary.{key}")
    pattern = run.results / f"cells/chunks/{key}/{{first}}-{{last}}.parquet"
    return chunks(pattern, task["replicates"], task["chunk_size"], "chunk_size")


def _task(cell: Cell) -> dict[str, Any]:
    task = {"study": cell.study, "settings": cell.settings, "replicates": cell.replicates}
    task["code"] = step_hash(cell.study, "cell", "cell_summary")
    return task | {"key": f"{cell.study}-{fingerprint(task)}"}


def _chunk_size(cell: Cell) -> int:
    """Return the replicates in one job."""
    jobs = max(1, round(cell.seconds / JOB_SECONDS))
    return cell.chunk_size or ceil(cell.replicates / jobs)
