"""Keep or drop rows by conditions such as phase=test or key!=None."""

from collections.abc import Sequence

import pandas as pd

from fitlimits.errors import InputError
from fitlimits.tables.cells import label, labels, text
from fitlimits.tables.columns import quoted

Condition = tuple[str, str, bool]  # a column, its values, and whether their rows are kept


def conditions(where: str | Sequence[str] | None) -> list[Condition]:
    """Read each of COL=A,B or COL!=A,B."""
    if not isinstance(where, str | list | tuple | None):
        raise InputError("`where` must be text such as 'phase=test', or a list of such texts.")
    found = []
    for words in [where] if isinstance(where, str) else where or ():
        column, equals, values = words.partition("=")
        if not (equals and column.strip(" !")) or column.endswith(("<", ">")):
            raise InputError(f"--where is {words!r}. Write it as COL=A,B or COL!=A,B.")
        found.append((column.removesuffix("!").strip(), values, column[-1] != "!"))
    return found


def rows_where(table: pd.DataFrame, wanted: list[Condition], warnings: list[str]) -> pd.DataFrame:
    """Return the rows that meet every condition. Values are compared as labels are."""
    kept = pd.Series(True, table.index)
    for column, values, keeps in wanted:
        cells, matches = text(table[column]), []
        names = labels(distinct := cells.drop_duplicates())
        for value in [values] if (distinct == values).any() else values.split(","):
            matches += (found := list(distinct[names == label(value)]))
            if not found and (value or keeps):
                holds = f"column {column!r}, which holds {quoted(distinct)}"
                warnings.append(f"--where: no row has {value!r} in {holds}.")
            elif len(found) > 1:
                warnings.append(f"--where takes {quoted(found)} in column {column!r} as the same.")
        kept &= cells.isin(matches) == keeps
    if len(table) and not kept.any():
        raise InputError(" ".join(["--where leaves no rows.", *warnings]))
    return table[kept]
