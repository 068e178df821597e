"""One point of a grid of settings, which the workflow computes once and then remembers."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Cell:
    """The `settings` that the function `cell` of the study's script turns into a table.

    `seconds` is a rough guess at the work, which decides only how cells are shared among jobs.
    A cell of several `replicates` can be cut into chunks, and the script's `cell_summary` then gets
    all their rows. `labels` become the first columns of the cell's rows in the grid's table.
    """

    study: str
    settings: dict[str, Any]
    seconds: float
    replicates: int = 1
    labels: dict[str, Any] = field(default_factory=dict)
    chunk_size: int | None = None
