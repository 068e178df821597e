"""Name a row by its file and its number in that file."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True, eq=False)
class Sources:
    """The files that a table came from, and how many rows came before each.

    It travels as the name of the table's index, which pandas passes on to all that is made from it.
    """

    names: list[str]
    rows_before: list[int]


def row_name(index: pd.Index, row: Any, column: object = None) -> str:
    """Name a label of `index` for a message: "row 2 of a.csv", "row 2 of column 'x' in a.csv"."""
    within = [] if column is None else [f"column {column!r}"]
    if isinstance(sources := index.name, Sources) and pd.api.types.is_integer(row):
        file = max(bisect_left(sources.rows_before, row) - 1, 0)
        row -= sources.rows_before[file]
        within.append(sources.names[file])
    return f"row {row} of {' in '.join(within)}" if within else f"row {row}"
