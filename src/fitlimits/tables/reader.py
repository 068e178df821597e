"""The one reader of users' files: CSV, TSV, Excel and Parquet."""

import csv
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import ParseError

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from fitlimits.errors import InputError
from fitlimits.tables.columns import Columns, listed, locate, present

MAX_ROWS = 5_000_000
MAX_BYTES = 1_000_000_000
MAX_EXCEL_BYTES = 300_000_000  # unzipped; about a million rows of six columns
HEADER_ROWS = 100  # how far down the header may be
SEPARATORS = ",\t;|"
CELLS_IN_MEMORY = 2_000_000


def read_table(path: str | Path, columns: Columns, optional: Columns = None) -> pd.DataFrame:
    """Read the named columns, and the `optional` ones that are there.

    Cells of text and Excel files stay text, so "01" is not "1". The header is the first row that
    holds all the names, which also tells the separator. Titles above it and empty rows are
    skipped. The index is the row's number in the file.
    """
    path, names = Path(path), listed(columns)
    if not path.is_file():
        raise InputError(f"There is no file {str(path)!r}.")
    _refuse_over(path.stat().st_size, MAX_BYTES, "bytes")
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".mat", ".sav", ".gz", ".zip", ".json"):
        raise InputError(f"{suffix} files are not read. Save the table as CSV, .xlsx or Parquet.")
    read = {".xlsx": _excel, ".xlsm": _excel, ".parquet": _parquet, ".pq": _parquet}
    try:
        return read.get(suffix, _text)(path, names, [n for n in listed(optional) if n not in names])
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text. Save it as CSV UTF-8.") from None
    except (
        csv.Error,
        pd.errors.ParserError,
        pa.ArrowException,
        zipfile.BadZipFile,
        ParseError,
    ) as error:
        cause = str(error).removeprefix("Error tokenizing data. C error: ").strip()
        raise InputError(f"{path.name} cannot be read: {cause}") from None


def _refuse_over(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise InputError(f"The file is over the limit of {limit:,} {unit}. Split it by group.")


def _fitness(row: Sequence[object], names: list[str]) -> tuple[int, int]:
    """Rank a row as a header: by the names it holds, and if some are lacking by its width."""
    held = len(present(row, names))
    return held, 0 if held == len(names) else sum(bool(str(cell).strip()) for cell in row)


def _text(path: Path, names: list[str], optional: list[str]) -> pd.DataFrame:
    with path.open(encoding="utf-8-sig") as file:
        lines = list(islice(iter(lambda: file.readline(1_000_000), ""), HEADER_ROWS))
    if not any(line.strip() for line in lines):
        raise InputError(f"{path.name} is empty.")
    if any("\0" in line for line in lines):
        raise InputError(f"{path.name} is not UTF-8 text. Save it as CSV UTF-8.")
    candidates = []
    for separator in SEPARATORS:
        with suppress(csv.Error):  # a wrong separator can leave a quote open
            for above, row in enumerate(
                csv.reader(lines, delimiter=separator, skipinitialspace=True)
            ):
                candidates.append((row, above, separator))
    header, above, separator = max(
        candidates, key=lambda found: _fitness(found[0], names), default=([], 0, ",")
    )
    if len(header) == 1 < len(names):
        raise InputError(
            f"{path.name} has one column. Separate cells by commas, tabs, semicolons or bars."
        )
    names = names + present(header, optional)
    positions = [locate(header, name) for name in names]
    with (
        path.open(encoding="utf-8-sig") as file,
        pd.read_csv(
            file,
            sep=separator,
            skiprows=above,
            names=range(len(header) + 1),  # room for a separator at the end of each row
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            chunksize=CELLS_IN_MEMORY // len(header) + 1,
        ) as chunks,
    ):
        parts = []
        for chunk in chunks:
            chunk.index += above + 1
            _refuse_over(chunk.index[-1] - above - 1, MAX_ROWS, "rows")
            _check_shape(chunk, separator)
            parts.append(chunk[positions])
    return _tidy(pd.concat(parts), names)


def _check_shape(rows: pd.DataFrame, separator: str) -> None:
    """Refuse rows that spill into the spare last column, and cells that hold whole rows."""
    *columns, spare = (cells for _, cells in rows.items())
    if (extra := spare.str.strip() != "").any():
        raise InputError(
            f"Row {extra.idxmax()} has more cells than the header. Put quotes around any value "
            f"that holds {separator!r}, and give every column a name, also one of row names."
        )
    for cells in columns:
        for row, cell in cells[cells.str.contains("\n", regex=False)].items():
            first, *whole, _ = cell.split("\n")
            ditto = first[:1] in ("", separator) and separator in cell
            if ditto or any(line.count(separator) >= len(columns) - 1 > 0 for line in whole):
                raise InputError(
                    f'Row {row} seems to have a stray quote ("), which swallows the rows after it. '
                    "Delete it or, if that cell is a note, put the note on one line."
                )


def _excel(path: Path, names: list[str], optional: list[str]) -> pd.DataFrame:
    with zipfile.ZipFile(path) as archive:
        _refuse_over(sum(part.file_size for part in archive.filelist), MAX_EXCEL_BYTES, "bytes")
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{path.name} is not an Excel workbook.")
    with pd.ExcelFile(path, engine="openpyxl") as book:
        options = {"header": None, "dtype": str, "na_filter": False}
        candidates = [
            (row, above, sheet)
            for sheet, top in pd.read_excel(book, None, nrows=HEADER_ROWS, **options).items()
            for above, row in enumerate(top.to_numpy().tolist())
        ]
        if not candidates:
            raise InputError(f"{path.name} is empty.")
        header, above, sheet = max(candidates, key=lambda found: _fitness(found[0], names))
        wanted = names + present(header, optional)
        positions = [locate(header, name) for name in wanted]
        for row, _, other in candidates:
            if other != sheet and _fitness(row, names)[0] == len(names):
                raise InputError(
                    f"Sheets {sheet!r} and {other!r} both have these columns. "
                    "Join them, or save the one you mean as its own file."
                )
        table = pd.read_excel(book, sheet, **options).iloc[above:, positions]
    return _tidy(table.set_axis(table.index + 1).fillna(""), wanted)


def _parquet(path: Path, names: list[str], optional: list[str]) -> pd.DataFrame:
    with pq.ParquetFile(path) as file:
        _refuse_over(file.metadata.num_rows, MAX_ROWS, "rows")
        header = file.schema_arrow.names
        names = names + present(header, optional)
        stored = [header[locate(header, name)] for name in names]
        table = file.read(stored).to_pandas(ignore_metadata=True, integer_object_nulls=True)[stored]
    return table.set_axis(names, axis=1).set_axis(table.index + 1).dropna(how="all")


def _tidy(rows: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """Drop the header, which is the first row, any repeat of it, and empty rows."""
    rows = rows.set_axis(names, axis=1).apply(lambda column: column.str.strip())
    return rows[(rows != "").any(axis=1) & (rows != rows.iloc[0]).any(axis=1)]
