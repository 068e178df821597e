"""Find a file's header, and follow the columns through any later header, as in joined files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fitlimits.errors import InputError
from fitlimits.tables.columns import Columns, fold, listed, locate, named, present, quoted

HEADER_ROWS = 100  # how far down the header may be
MAX_ROWS = 5_000_000
MARK = "\ufeff"  # the byte-order mark, which each of several joined files may start with
TEXT = pd.StringDtype("pyarrow", na_value=np.nan)  # "str", without looking it up for every file

_NUMBER = re.compile(r"[-+]?\d+([.,]\d*)?")


@dataclass(frozen=True)
class Request:
    """What to read from a file. An entry of `needed` or `optional` may name several columns."""

    needed: list[str]
    optional: list[str]
    names: Columns = None  # of all the columns of a file without a header
    encoding: str | None = None
    sheet: str | None = None
    prefixes: Sequence[str] = ()  # every column that starts with one of these is read too
    warnings: list[str] = field(default_factory=list)

    def given_header(self) -> list[str]:
        """Return `names` as a row of cells."""
        return self.names.split(",") if isinstance(self.names, str) else list(self.names or ())

    def needed_in(self, header: Sequence[str]) -> list[str]:
        """Return the columns that this header must have. `file` can be made from the path."""
        names = [name for entry in self.needed for name in named(header, entry)]
        return [name for name in listed(names) if fold(name) != "file"]

    def columns(self, header: Sequence[str]) -> list[str]:
        """Return the columns to read from a file that has this header."""
        asked = [name for entry in self.needed + self.optional for name in named(header, entry)]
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


def unmarked(row: Sequence[str]) -> list[str]:
    """Return the cells without a byte-order mark, and without the quotes that it hid."""
    return [cell[1:].strip('"') if cell.startswith(MARK) else cell for cell in row]


class Layout:
    """Where the requested columns are, from one header down to the next."""

    def __init__(self, header: list[str], request: Request, is_first_row: bool) -> None:
        self.columns = request.columns(header)
        self._header = header
        self._places = [locate(header, name) for name in self.columns]
        words = {fold(cell) for cell in header if not _NUMBER.fullmatch(cell.strip())} - {""}
        self._words = pa.array(sorted(words), pa.large_string())
        self._numeric = all(_NUMBER.fullmatch(name) for name in self.columns)
        if self._numeric and not words and not request.names:
            doubt = (
                f"The header, {quoted(header)}, looks like data. If the file has no header, "
                "name its columns with --columns."
            )
            if not is_first_row:
                raise InputError(doubt)
            request.warnings.append(doubt)

    def take(self, cells: list[pa.Array], first_row: int) -> pd.DataFrame:
        """Return the requested columns of these rows, without headers and empty rows.

        `cells` has every column as text. `first_row` is the number of their first row in the file.
        """
        parts, start = [], 0
        for row in self._rows_with_names(cells):
            header = unmarked([column[row].as_py() for column in cells])
            if self._is_header(header):
                parts.append(self._rows(cells, start, row))
                try:
                    self._places = [locate(header, name) for name in self.columns]
                except InputError as error:
                    raise InputError(f"Row {first_row + row} is another header. {error}") from None
                self._header, start = header, row + 1
        parts.append(self._rows(cells, start, len(cells[0])))
        tables, rows = zip(*parts, strict=True)
        whole, index = pa.concat_tables(tables), pd.Index(first_row + np.concatenate(rows))
        text = {name: pd.arrays.ArrowStringArray(whole[name], dtype=TEXT) for name in self.columns}
        return pd.DataFrame(text, index, copy=False)

    def _rows_with_names(self, cells: list[pa.Array]) -> list[int]:
        """Return the few rows that hold enough of the header's names to deserve a closer look."""
        every = pc.utf8_lower(pc.utf8_trim(pa.concat_arrays(cells), f' \t"{MARK}'))
        known = pc.is_in(pc.replace_substring(every, "_", " "), self._words)
        counts = known.to_numpy(zero_copy_only=False).reshape(len(cells), -1).sum(0)
        enough = max(2, min(len(self.columns), len(self._words) // 2 + 1))
        return np.flatnonzero(counts >= enough).tolist()

    def _is_header(self, row: list[str]) -> bool:
        """A value may happen to be a column's name, as `left` is, but not most of a row's."""
        names = set(map(fold, self._header)) - {""}
        if 2 * len(names & set(map(fold, row))) > len(names):
            return True
        return present(row, self.columns) == self.columns and not any(map(_NUMBER.fullmatch, row))

    def _rows(self, cells: list[pa.Array], start: int, end: int) -> tuple[pa.Table, np.ndarray]:
        columns = [pc.utf8_trim_whitespace(cells[place][start:end]) for place in self._places]
        filled, differs = np.zeros(end - start, bool), np.full(end - start, self._numeric)
        for column, place in zip(columns, self._places, strict=True):
            filled |= is_filled(column)
            name = pa.scalar(self._header[place].strip(), column.type)
            differs |= pc.not_equal(column, name).to_numpy(zero_copy_only=False)
        table, kept = pa.table(columns, self.columns), filled & differs
        return table if kept.all() else table.filter(kept), start + np.flatnonzero(kept)


def is_filled(column: pa.Array) -> np.ndarray:
    """Mark the cells that are not empty."""
    return pc.binary_length(column).to_numpy() > 0


def text_columns(rows: pd.DataFrame) -> list[pa.Array]:
    """Return the columns of a table of text, in the form that `Layout.take` needs."""
    arrays = (pa.array(column.array, pa.large_string()) for _, column in rows.items())
    return [a.combine_chunks() if isinstance(a, pa.ChunkedArray) else a for a in arrays]
