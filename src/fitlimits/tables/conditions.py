"""Keep or drop rows by conditions such as phase=test or key!=None."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from fitlimits.errors import InputError
from fitlimits.tables.cells import label, text
from fitlimits.tables.columns import quoted


class Condition(NamedTuple):
    """Rows whose `column` holds one of the `values` are kept, or else dropped."""

    column: str
    values: str
    keeps: bool


def conditions(where: str | Sequence[str] | None) -> list[Condition]:
    """Read each of COL=A,B or COL!=A,B."""
    if not isinstance(where, str | list | tuple | None):
        raise InputError("`where` must be text such as 'phase=test', or a list of such texts.")
    found = []
    for words in [where] if isinstance(where, str) else where or ():
        column, equals, values = words.partition("=")
        if not (equals and column.strip(" !")) or column.endswith(("<", ">")):
            raise InputError(f"--where is {words!r}. Write it as COL=A,B or COL!=A,B.")
        found.append(Condition(column.removesuffix("!").strip(), values, column[-1] != "!"))
    return found


def rows_where(table: pd.DataFrame, wanted: list[Condition], warnings: list[str]) -> pd.DataFrame:
    """Return the rows that meet every condition. Values are compared as labels are."""
    kept = pd.Series(True, table.index)
    for column, values, keeps in wanted:
        cells, spellings = text(table[column]), dict[str, list[str]]()
        for cell in (distinct := cells.unique().tolist()):
            spellings.setdefault(label(cell), []).append(cell)
        matches = []
        for value in [values] if values in distinct else values.split(","):
            matches += (found := spellings.get(label(value), []))
            if not found and (value or keeps):
                warnings.append(
                    f"--where: no row has {value!r} in column {column!r}, which holds "
                    f"{quoted(distinct)}."
                )
            elif len(found) > 1:
                warnings.append(f"--where takes {quoted(found)} in column {column!r} as the same.")
        kept &= cells.isin(matches) == keeps
    if len(table) and not kept.any():
        raise InputError(" ".join(["--where leaves no rows.", *warnings]))
    return table[kept]
