"""One combination of the settings that a scenario varies."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Cell:
    """The `settings` from which studies/STUDY/scenario.py makes that study's summary table.

    `seconds` is a rough guess at the work, which decides only how cells are shared among jobs.
    The `replicates`, which are runs or datasets, may be cut into jobs of `chunk_size`. `labels` are
    the varied values, and become the first columns of the cell's rows in the scenario's table.
    """

    study: str
    settings: dict[str, Any]
    seconds: float = 0.0
    replicates: int = 1
    labels: dict[str, Any] = field(default_factory=dict)
    chunk_size: int | None = None
