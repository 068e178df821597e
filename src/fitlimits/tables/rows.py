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


def origin(index: pd.Index, row: Any) -> tuple[Any, str | None]:
    """Return a row's number in its own file, and that file's name if it came from one."""
    if not isinstance(sources := index.name, Sources) or not pd.api.types.is_integer(row):
        return row, None
    file = max(bisect_left(sources.rows_before, row) - 1, 0)
    return row - sources.rows_before[file], sources.names[file]


def row_name(index: pd.Index, row: Any) -> str:
    """Return words for a message, such as "row 12 of session3.csv". `row` is a label of `index`."""
    number, file = origin(index, row)
    return f"row {number} of {file}" if file else f"row {number}"
