"""The one reader of users' files: delimited text, Excel and Parquet."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from warnings import warn

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from fitlimits.errors import InputError
from fitlimits.tables.cells import EXCEL_ERRORS, with_point
from fitlimits.tables.columns import Columns, entries, fold, locate, named, quoted
from fitlimits.tables.conditions import conditions, rows_where
from fitlimits.tables.delimited import read_text
from fitlimits.tables.headers import MAX_ROWS, Request, refuse_over
from fitlimits.tables.missing import Codes, without_codes
from fitlimits.tables.paths import Paths, find_files
from fitlimits.tables.workbooks import read_workbook

MAX_BYTES = 1_000_000_000

_OWN_COLUMN = "The files have a column 'file' of their own, which is used in place of their names."
_SAVE = "Save the table as CSV, .xlsx or Parquet."
_NOT_READ = {
    ".mat": "In MATLAB: load('data.mat'); writetable(table(stimulus, response), 'data.csv')",
    ".npy": "In Python: numpy.savetxt('data.csv', numpy.load('data.npy'), delimiter=','), "
    "and name its columns with --columns.",
    ".npz": "In Python: pandas.DataFrame(dict(numpy.load('data.npz'))).to_csv('data.csv')",
    ".json": "In Python: pandas.read_json('data.json', typ='series', convert_axes=False)"
    ".apply(pandas.Series).to_csv('data.csv', index_label='json_key')",
    **dict.fromkeys([".xls", ".ods", ".sav", ".gz", ".zip", ".psydat", ".edat2", ".edat3"], _SAVE),
}


def read_table(
    path: Paths,
    columns: Columns,
    optional: Columns = None,
    *,
    where: str | Sequence[str] | None = None,
    missing: Codes = None,
    encoding: str | None = None,
    names: Columns = None,
    sheet: str | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    """Read the named columns of one file, or of several, as the commands do.

    Cells of text and Excel files stay text, so "01" is not "1". The header is the first row that
    holds all the names, which also tells the separator. Titles above it and empty rows are
    skipped. The index is the row's number in the file, counted on through later files.

    Arguments:
        path: A file, a pattern such as "sessions/*.csv", or a list of either. Several files are
            joined by column name.
        columns: The columns to read. `file` is each file's name, unless it has such a column.
        optional: Further columns, read where they are there.
        where: Conditions that rows must meet, each as "COL=A,B", "COL!=A,B", or a range of
            numbers or ISO dates such as "COL<A" or "COL>=A".
        missing: Codes for no value. They are emptied in every column that is read.
        encoding: The encoding of text files, if it is not UTF-8.
        names: The names of all the columns of a file without a header, as `--columns` gives them.
        sheet: The sheet of an Excel workbook. By default it is the one that has the columns.
        decimal: The decimal mark, "," or ".". Numbers are then respelled, 1.234,5 as 1234.5.
    """
    if decimal not in (",", ".", None):
        raise InputError(f"`decimal` is {decimal!r}. It must be ',' or '.'.")
    request = Request(entries(columns), entries(optional), names, encoding, sheet, decimal)
    table, warnings = read_files(path, request, where)
    table = table.filter(named(table, request.needed + request.optional))
    for warning in warnings:
        warn(warning, stacklevel=2)
    table = table.apply(without_codes, missing=missing)
    return table.fillna(dict.fromkeys(table.select_dtypes("str"), ""))


def read_files(paths: Paths, request: Request, where: Columns) -> tuple[pd.DataFrame, list[str]]:
    """Return the columns of the request and of the conditions `where`, and any warnings."""
    files, wanted = find_files(paths), conditions(where)
    refuse_over(sum(file.stat().st_size for file in files), MAX_BYTES, "bytes")
    needed = request.needed + [column for column, _, _ in wanted]
    distinct = len({file.stem for file in files}) == len(files)  # or else go by the whole path
    parts, rows_before, warnings = dict[str, pd.DataFrame](), {}, []
    rows = kept = 0
    for file in files:
        name = file.name if distinct else str(file)
        try:
            part = _read(file, own := replace(request, needed=needed, warnings=[]))
            refuse_over(kept := kept + len(part), MAX_ROWS, "rows")
        except (InputError, OSError) as error:
            raise InputError(f"{name}: {getattr(error, 'strerror', None) or error}") from None
        warnings += [f"{name}: {warning}" for warning in own.warnings]
        for column in (column for column in named([], needed) if fold(column) == "file"):
            if column not in part:
                part[column] = file.stem if distinct else name
            elif len(files) > 1 and _OWN_COLUMN not in warnings:
                warnings.append(_OWN_COLUMN)
        parts[name], rows_before[name] = part.set_axis(part.index + rows), rows
        rows += int(part.index[-1]) if len(part) else 0
    table, warnings = pd.concat(parts.values()), warnings + _uneven(parts)
    for column, cells in table.select_dtypes("str").items():
        if (errors := cells.isin(EXCEL_ERRORS)).any():
            table[column] = cells.mask(errors, "")
            warnings.append(f"Excel errors such as #N/A are empty: {errors.sum()} in {column!r}.")
    table = rows_where(table, wanted, warnings) if wanted else table
    table.attrs["files"] = rows_before  # for messages; see rows.py
    return table, warnings


def _read(path: Path, request: Request) -> pd.DataFrame:
    suffix = path.suffix.lower()
    if suffix in _NOT_READ:
        remedy = _NOT_READ[suffix].replace(f"'data{suffix}'", repr(str(path)))
        raise InputError(f"{suffix} files are not read. {remedy}")
    if suffix in (".parquet", ".pq"):
        return _read_parquet(path, request)
    if suffix in (".xlsx", ".xlsm"):
        return read_workbook(path, request)
    table, mark = read_text(path, request), request.decimal
    return table.apply(lambda cells: with_point(cells, mark).fillna(cells)) if mark else table


def _read_parquet(path: Path, request: Request) -> pd.DataFrame:
    if request.names:
        raise InputError("A Parquet file names its own columns. Leave out --columns.")
    try:
        with pq.ParquetFile(path) as file:
            refuse_over(file.metadata.num_rows, MAX_ROWS, "rows")
            header = file.schema_arrow.names
            names = request.columns(header)
            stored = [header[locate(header, name)] for name in names]
            table = file.read(stored).to_pandas(ignore_metadata=True, integer_object_nulls=True)
    except (pa.ArrowException, UnicodeError) as error:
        raise InputError(f"It cannot be read as Parquet: {error}") from None
    return table[stored].set_axis(names, axis=1).set_axis(table.index + 1).dropna(how="all")


def _uneven(parts: dict[str, pd.DataFrame]) -> list[str]:
    """Warn of files without rows, and of columns that only some of the files have."""
    empty = [file for file, part in parts.items() if not len(part)]
    warnings = [f"There are no rows in {quoted(empty)}."] if 0 < len(empty) < len(parts) else []
    for column in dict.fromkeys(column for part in parts.values() for column in part):
        if lacking := [file for file, part in parts.items() if column not in part]:
            warnings.append(f"Column {column!r} is not in {quoted(lacking)}, and is empty there.")
    return warnings
