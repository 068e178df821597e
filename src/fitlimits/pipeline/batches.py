"""Share the cells of the scenarios among jobs.

A job's file is named for a hash of its cells' settings, so no order of the cells matters, and a
cell that two small scenarios share is computed once.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from math import ceil
from typing import Any

from fitlimits.pipeline.digests import fingerprint
from fitlimits.studies.cell import Cell
from fitlimits.studies.own_functions import own_hashes

JOB_SECONDS = 10  # starting Python takes about one
MAX_SINGLE_CELLS = 60  # up to here a cell has its own job, so a new value computes only new cells


class Plan:
    """The jobs that compute `grids`, which holds the cells of each scenario by its name.

    Attributes:
        batches: The key, settings and replicates of the small cells in each job, by the job's key.
        large: The cells that are cut into chunks, by their keys, with `chunk_size` filled in.
        files: For each scenario, the files under results/cells that hold its cells.
        labels: For each scenario, the key and the labels of each cell, in the table's order.
        jobs: The number of jobs that simulate.
    """

    def __init__(self, grids: dict[str, list[Cell]]) -> None:
        self.grids = grids
        self.batches: dict[str, list[tuple[str, dict[str, Any], int]]] = {}
        self.large: dict[str, Cell] = {}
        self.files = {name: list(self._add(cells)) for name, cells in grids.items()}
        self.labels = {name: [(_key(c), c.labels) for c in cells] for name, cells in grids.items()}
        chunks = sum(ceil(cell.replicates / _chunk_size(cell)) for cell in self.large.values())
        self.jobs = len(self.batches) + chunks

    def _add(self, cells: list[Cell]) -> Iterator[str]:
        """Plan the jobs of one grid, and yield their files."""
        study, small = cells[0].study, []
        for key, cell in {_key(cell): cell for cell in cells}.items():
            if _chunk_size(cell) < cell.replicates:
                self.large[key] = replace(cell, chunk_size=_chunk_size(cell))
                yield f"{study}/large/{key}.parquet"
            else:
                small.append(cell)
        shared = len(cells) > MAX_SINGLE_CELLS and study != "claims"
        for batch in _batches(small) if shared else [[cell] for cell in small]:
            key = fingerprint([_key(cell) for cell in batch])
            self.batches[key] = [(_key(cell), cell.settings, cell.replicates) for cell in batch]
            yield f"{study}/batches/{key}.parquet"


def _key(cell: Cell) -> str:
    return fingerprint([cell.study, cell.settings, cell.replicates, own_hashes(cell.settings)])


def _chunk_size(cell: Cell) -> int:
    """Return the number of a cell's replicates in one job."""
    return cell.chunk_size or ceil(cell.replicates / max(1, round(cell.seconds / JOB_SECONDS)))


def _batches(cells: list[Cell]) -> list[list[Cell]]:
    """Group small cells into jobs of about JOB_SECONDS."""
    batches, room = list[list[Cell]](), 0.0
    for cell in sorted(cells, key=lambda cell: json.dumps(cell.settings, sort_keys=True)):
        if cell.seconds >= room:
            batches.append([])
            room = JOB_SECONDS
        batches[-1].append(cell)
        room -= cell.seconds
    return batches
