"""The one reader of users' files: delimited text, Excel and Parquet."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from warnings import warn

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from fitlimits.errors import InputError
from fitlimits.tables import headers
from fitlimits.tables.cells import EXCEL_ERRORS
from fitlimits.tables.columns import Columns, entries, fold, listed, locate, named, quoted
from fitlimits.tables.conditions import conditions, rows_where
from fitlimits.tables.delimited import read_text
from fitlimits.tables.headers import Request, refuse_over
from fitlimits.tables.missing import Codes, without_codes
from fitlimits.tables.paths import Paths, find_files
from fitlimits.tables.workbooks import read_workbook

MAX_BYTES = 1_000_000_000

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
        where: Conditions that rows must meet, each as "COL=A,B" or "COL!=A,B".
        missing: Codes for no value. They are emptied in every column that is read.
        encoding: The encoding of text files, if it is not UTF-8.
        names: The names of all the columns of a file without a header, as `--columns` gives them.
        sheet: The sheet of an Excel workbook. By default it is the one that has the columns.
    """
    request = Request(entries(columns), entries(optional), names, encoding, sheet)
    table, warnings = read_files(path, request, where)
    asked = listed(named(table, columns) + named(table, optional))
    table = table[[name for name in asked if name in table]]
    for warning in warnings:
        warn(warning, stacklevel=2)
    if missing is not None:
        for name, column in table.items():
            emptied = without_codes(column, missing)
            table[name] = emptied.fillna("") if column.dtype == "str" else emptied
    return table


def read_files(paths: Paths, request: Request, where: Columns) -> tuple[pd.DataFrame, list[str]]:
    """Return the columns of the request and of the conditions `where`, and any warnings."""
    files, wanted = _files(paths), conditions(where)
    try:
        "".encode(encoding := request.encoding or "utf-8")
    except (LookupError, UnicodeError):
        raise InputError(f"--encoding {encoding!r} is not known. Try cp1252 or utf-16.") from None
    needed = request.needed + [condition.column for condition in wanted]
    own_name = [name for entry in needed for name in listed(entry) if fold(name) == "file"]
    parts, rows_before, warnings, rows, kept = [], {}, [], 0, 0
    for file, name in files.items():
        try:
            part = _read(file, own := replace(request, needed=needed, warnings=[]))
            refuse_over(kept := kept + len(part), headers.MAX_ROWS, "rows")
        except (InputError, OSError) as error:
            raise InputError(f"{name}: {getattr(error, 'strerror', None) or error}") from None
        warnings += [f"{name}: {warning}" for warning in own.warnings]
        rows_before[name] = rows
        parts.append(part)
        rows += int(part.index[-1]) if len(part) else 0
    warnings += _add_names(parts, list(files), own_name) + _uneven(parts, list(files.values()))
    table = pd.concat(parts) if len(parts) > 1 else parts[0]
    table.index += np.repeat(list(rows_before.values()), list(map(len, parts)))
    for name, cells in table.select_dtypes("str").items():
        if errors := cells.isin(EXCEL_ERRORS).sum():
            table[name] = cells.mask(cells.isin(EXCEL_ERRORS), "")
            warnings.append(f"Excel errors such as #DIV/0! count as empty: {errors} in {name!r}.")
    table = rows_where(table, wanted, warnings) if wanted else table
    table.attrs["files"] = rows_before  # for messages; see rows.py
    return table, warnings


def _files(paths: Paths) -> dict[Path, str]:
    """Return each file with the name that messages call it by."""
    files = find_files(paths)
    refuse_over(sum(file.stat().st_size for file in files), MAX_BYTES, "bytes")
    distinct = len({file.name for file in files}) == len(files)
    return {file: file.name if distinct else str(file) for file in files}


def _read(path: Path, request: Request) -> pd.DataFrame:
    suffix = path.suffix.lower()
    if suffix in _NOT_READ:
        remedy = _NOT_READ[suffix].replace(f"'data{suffix}'", repr(str(path)))
        raise InputError(f"{suffix} files are not read. {remedy}")
    if suffix in (".parquet", ".pq"):
        return _read_parquet(path, request)
    return (read_workbook if suffix in (".xlsx", ".xlsm") else read_text)(path, request)


def _read_parquet(path: Path, request: Request) -> pd.DataFrame:
    if request.names:
        raise InputError("A Parquet file names its own columns. Leave out --columns.")
    try:
        with pq.ParquetFile(path) as file:
            refuse_over(file.metadata.num_rows, headers.MAX_ROWS, "rows")
            header = file.schema_arrow.names
            names = request.columns(header)
            stored = [header[locate(header, name)] for name in names]
            table = file.read(stored).to_pandas(ignore_metadata=True, integer_object_nulls=True)
    except (pa.ArrowException, UnicodeError) as error:
        raise InputError(f"It cannot be read as Parquet: {error}") from None
    return table[stored].set_axis(names, axis=1).set_axis(table.index + 1).dropna(how="all")


def _add_names(parts: list[pd.DataFrame], files: list[Path], columns: list[str]) -> list[str]:
    """Give the column `file` each file's name, unless the files have such a column."""
    if columns and any(columns[0] in part for part in parts):
        own = "The files have a column 'file' of their own, which is used in place of their names."
        return [own] if len(files) > 1 else []
    stems = pd.Index([file.stem for file in files])
    if columns and stems.has_duplicates:
        raise InputError(
            f"Several files are named {stems[stems.duplicated()][0]!r}, so the column 'file' "
            "would not tell them apart. Rename them."
        )
    for part, stem in zip(parts, stems, strict=True):
        for column in columns:
            part[column] = stem
    return []


def _uneven(parts: list[pd.DataFrame], files: list[str]) -> list[str]:
    """Warn of files without rows, and of columns that only some of the files have."""
    pairs = list(zip(parts, files, strict=True))
    empty = [file for part, file in pairs if not len(part)]
    warnings = [f"There are no rows in {quoted(empty)}."] if 0 < len(empty) < len(files) else []
    for column in dict.fromkeys(column for part in parts for column in part):
        if lacking := [file for part, file in pairs if column not in part]:
            warnings.append(f"Column {column!r} is not in {quoted(lacking)}, and is empty there.")
    return warnings
