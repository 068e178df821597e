"""Find a file's header, and follow the columns through any later header, as in joined files."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pandas as pd

from fitlimits.errors import InputError
from fitlimits.tables.columns import Columns, fold, listed, locate, named, present, quoted

HEADER_ROWS = 100  # how far down the header may be
MAX_ROWS = 5_000_000
MARK = "\ufeff"  # the byte-order mark, which each of several joined files may start with

_is_number = re.compile(r" *[-+]?\d+([.,]\d*)? *").fullmatch


@dataclass(frozen=True)
class Request:
    """What to read from a file. An entry of `needed` or `optional` may name several columns."""

    needed: list[str]
    optional: list[str]
    names: Columns = None  # of all the columns of a file without a header
    encoding: str | None = None
    sheet: str | None = None
    decimal: str | None = None
    prefixes: Sequence[str] = ()  # every column that starts with one of these is read too
    warnings: list[str] = field(default_factory=list)

    def given_header(self) -> list[str]:
        """Return `names` as a row of cells."""
        return self.names.split(",") if isinstance(self.names, str) else list(self.names or ())

    def needed_in(self, header: Sequence[str]) -> list[str]:
        """Return the columns that this header must have. `file` can be made from the path."""
        return [name for name in named(header, self.needed) if fold(name) != "file"]

    def columns(self, header: Sequence[str]) -> list[str]:
        """Return the columns to read from a file that has this header."""
        asked = named(header, self.needed + self.optional)
        starts = tuple(prefix.casefold() for prefix in self.prefixes)
        prefixed = [cell.strip() for cell in header if cell.strip().casefold().startswith(starts)]
        return listed(self.needed_in(header) + present(header, asked) + prefixed)

    def fitness(self, row: Sequence[str]) -> tuple[bool, int, int]:
        """Rank a row as a header: by whether it has every name, or else how many, then by width."""
        held = len(present(row, needed := self.needed_in(row)))
        if held == len(needed):
            return True, 0, 0
        return False, held, sum(bool(cell.strip()) for cell in row)


def refuse_over(amount: int, limit: int, unit: str) -> None:
    """Raise InputError if the amount is over the limit."""
    if amount > limit:
        raise InputError(f"The data are over the limit of {limit:,} {unit}. Split them by group.")


def take_columns(
    header: list[str], chunks: Iterable[np.ndarray], request: Request, first_row: int
) -> pd.DataFrame:
    """Return the requested columns, by row number, without later headers and empty rows.

    Each chunk is a (rows, columns) array of text. `first_row` is the number of the row under the
    header.
    """
    columns = request.columns(header)
    places, tables = [locate(header, name) for name in columns], []
    if not request.names and all(map(_is_number, filter(None, header))):
        doubt = (
            f"The header, {quoted(header)}, looks like data. If the file has no header, "
            "name its columns with --columns."
        )
        if first_row > 2:  # it was picked from among the data
            raise InputError(doubt)
        request.warnings.append(doubt)
    for cells in chunks:
        later, taken = _later_headers(cells, header, columns), cells[:, places]
        for (row, names), (end, _) in pairwise([*later.items(), (len(cells), [])]):
            try:
                places = [locate(names, name) for name in columns]
            except InputError as error:
                raise InputError(f"Row {first_row + row} is another header. {error}") from None
            header, taken[row], taken[row + 1 : end] = names, "", cells[row + 1 : end, places]
        taken = np.frompyfunc(str.strip, 1, 1)(taken)
        filled = np.flatnonzero(taken.astype(bool).any(axis=1))
        tables.append(pd.DataFrame(taken[filled], first_row + filled, columns, dtype="str"))
        first_row += len(cells)
    return pd.concat(tables)


def _later_headers(cells: np.ndarray, header: list[str], asked: list[str]) -> dict[int, list[str]]:
    """Return the rows that are headers, by their position among `cells`.

    A value may happen to be a column's name, as `left` is. So a header must have most of the names
    of the first, or else have all of the several that are `asked` for, and no number.
    """
    names, found = {fold(cell) for cell in header if not _is_number(cell)} - {""}, {}
    every = pd.Series(cells.ravel(), dtype="str").str.strip(f' \t"{MARK}').str.lower()
    known = every.str.replace("_", " ").isin(names)
    counts = known.to_numpy().reshape(cells.shape).sum(axis=1)  # few rows need a closer look
    for position in np.flatnonzero(counts >= (2 if len(names) > 1 else 1)):
        row = [cell.strip(f'"{MARK}') for cell in cells[position]]
        most = 2 * len(names & set(map(fold, row))) > len(names)
        if most or (len(present(row, asked)) == len(asked) > 1 and not any(map(_is_number, row))):
            found[int(position)] = row
    return found
