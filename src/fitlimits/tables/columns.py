"""Find the columns that a user names, whatever their letter case, spaces or underscores."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

import pandas as pd

from fitlimits.errors import InputError
from fitlimits.tables.rows import Sources

# Several column names, as a list or separated by commas.
Columns = str | Sequence[str] | None


def listed(names: Columns) -> list[str]:
    """Return the names as a list, each once."""
    if isinstance(names, str):
        names = [name.strip() for name in names.split(",") if name.strip()]
    return list(dict.fromkeys(() if names is None else names))


def entries(names: Columns) -> list[str]:
    """Return the names as a list, but leave text uncut until `named` has a header to cut it by."""
    return [names] if isinstance(names, str) else list(map(str, listed(names)))


def fold(name: object) -> str:
    """Return the form in which names are compared."""
    return " ".join(str(name).replace("_", " ").split()).casefold()


def locate(header: Sequence[object], name: str) -> int:
    """Return the position of a column. An exact match wins over one that differs in case."""
    found = [i for i, cell in enumerate(header) if str(cell).strip() == name]
    found = found or [i for i, cell in enumerate(header) if fold(cell) == fold(name)]
    if len(found) > 1:
        raise InputError(f"{len(found)} columns are named {name!r}. Rename all but one.")
    if not found:
        names = [str(cell) for cell in header if str(cell).strip()]
        close = get_close_matches(str(name), names, n=1)
        hint = f" Did you mean {close[0]!r}?" if close else ""
        if any(cell.strip().lstrip("-").replace(".", "", 1).isdecimal() for cell in names[:3]):
            hint += " If the file has no header, name its columns with --columns."
        raise InputError(f"There is no column {name!r}.{hint} The columns are {quoted(names, 30)}.")
    return found[0]


def present(header: Iterable[object], names: Iterable[str]) -> list[str]:
    """Return those of the names that the header has."""
    folded = set(map(fold, header))
    return [name for name in names if fold(name) in folded]


def named(header: Iterable[object], names: Columns) -> list[str]:
    """Return the names as a list. An entry is cut at its commas, unless it is a column's name."""
    cut = ([e] if "," in e and present(header, [e]) else listed(e) for e in entries(names))
    return listed([name for entry in cut for name in entry])


def select(table: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """Return the named columns, under the names that were asked for."""
    wanted = list(dict.fromkeys(names))
    chosen = table.iloc[:, [locate(list(table.columns), name) for name in wanted]]
    if chosen.empty:
        raise InputError("The table has no rows of data.")
    # The index names rows in messages. Its own name must not be taken for a column's.
    plain = chosen.index.is_unique and chosen.index.nlevels == 1
    files = chosen.attrs.pop("files", None)
    sources = Sources(list(files), list(files.values())) if isinstance(files, dict) else None
    rows = chosen.index.rename(sources) if plain else pd.RangeIndex(len(chosen))
    return chosen.set_axis(wanted, axis=1).set_axis(rows)


def is_among(selected: pd.DataFrame, name: str, others: Iterable[str]) -> bool:
    """Return whether one of `others` is the same column, perhaps under another spelling."""
    return any(fold(o) == fold(name) and selected[o].equals(selected[name]) for o in others)


def quoted(values: Iterable[object], limit: int = 6) -> str:
    """List values for a message."""
    shown = [repr(str(value)[:60]) for value in values]
    more = f" and {len(shown) - limit} more" if len(shown) > limit else ""
    return ", ".join(shown[:limit]) + more
