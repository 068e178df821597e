"""Keep or drop rows by conditions such as phase=test, key!=None or year>=1900."""

import operator
import re
from collections.abc import Sequence

import pandas as pd

from fitlimits.errors import InputError
from fitlimits.tables.cells import is_missing, label, labels, numbers, refuse, text, with_point
from fitlimits.tables.columns import quoted

Condition = tuple[str, str, str]  # a column, a relation such as "!=", and its values

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ISO_DATE = r"\d{4}-\d\d(-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?)?)?"
_TIME_ZONE = r"(?<=:\d\d)(\.\d+)? ?(Z|[-+]\d\d:?\d\d)$"


def conditions(where: str | Sequence[str] | None) -> list[Condition]:
    """Read each of COL=A,B or COL!=A,B, or a range such as COL<A."""
    if not isinstance(where, str | list | tuple | None):
        raise InputError("`where` must be text such as 'phase=test', or a list of such texts.")
    found = []
    for words in [where] if isinstance(where, str) else where or ():
        parts = re.fullmatch(
            r"(?s)(.*?)([!<>]?=)(.*)" if "=" in words else r"(.*)([<>])(.*)", words
        )
        if not (parts and parts[1].strip()):
            raise InputError(f"--where is {words!r}. Write it as COL=A,B, COL!=A,B or 'COL<A'.")
        found.append((parts[1].strip(), parts[2], parts[3]))
    return found


def rows_where(table: pd.DataFrame, wanted: list[Condition], warnings: list[str]) -> pd.DataFrame:
    """Return the rows that meet every condition. Values are compared as labels are."""
    kept = pd.Series(True, table.index)
    # Ranges come last, so that the other conditions can first drop a row of units.
    for column, relation, values in sorted(wanted, key=lambda condition: condition[1] in _ORDERS):
        if relation in _ORDERS:
            kept[kept] = _in_range(table.loc[kept, column], relation, values.strip())
            continue
        cells, matches, keeps = text(table[column]), [], relation == "="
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


def _in_range(column: pd.Series, relation: str, limit: str) -> pd.Series:
    """Compare numbers, or ISO dates by the clock as it is written. A missing cell is in no range.

    A limit stands for all of its year, month, day or minute, so <=2020-12-31 keeps that evening.
    """
    cells = text(column)[~is_missing(column)].astype(object)
    cells = cells.str.replace(_TIME_ZONE, r"\1", regex=True)
    dated, number = cells.str.fullmatch(_ISO_DATE), with_point(pd.Series([limit]), ".")[0]
    if not dated.any() and isinstance(number, str) and "," not in limit:
        return _ORDERS[relation](numbers(column, "a number or an ISO date"), float(number))
    try:
        period = pd.Period(re.fullmatch(rf"\d{{4}}|{_ISO_DATE}", limit)[0])  # type: ignore[index]
    except (TypeError, ValueError):
        wanted = "an ISO date, such as 2020-01-31" if dated.any() else "a number, such as 1.5"
        raise InputError(
            f"--where compares {column.name!r} with {limit!r}. Give {wanted}."
        ) from None
    times = pd.to_datetime(cells.where(dated), format="ISO8601", errors="coerce")
    if times.hasnans:
        refuse(cells, times.isna(), "--where compares dates only in ISO form, such as 2020-01-31.")
    end = period.end_time if relation in ("<=", ">") else period.start_time
    return _ORDERS[relation](times, end).reindex(column.index, fill_value=False)
