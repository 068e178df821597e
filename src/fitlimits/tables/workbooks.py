"""Read the sheet of an Excel workbook that has the requested columns."""

import warnings
import zipfile
from pathlib import Path

import pandas as pd

from fitlimits.errors import InputError
from fitlimits.tables.columns import fold, quoted
from fitlimits.tables.headers import HEADER_ROWS, Layout, Request, refuse_over, text_columns

MAX_BYTES = 300_000_000  # unzipped; about a million rows of six columns

_AS_TEXT = {"header": None, "dtype": str, "na_filter": False}
_NO_VALUE = "\0"  # stands for a formula that was never calculated, since no cell can hold it


def read_workbook(path: Path, request: Request) -> pd.DataFrame:
    """Return the requested columns as text, indexed by the row's number in the sheet."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            header, skipped, rows = _rows(path, request)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part makes it raise
        raise InputError(f"It cannot be read as an Excel workbook: {error}") from None
    layout = Layout(header, request, is_first_row=(rows[: skipped - 1] == "").all(axis=None))
    table = layout.take(text_columns(rows[skipped:]), skipped + 1)
    if (lacking := (table == _NO_VALUE).any(axis=1)).any():
        raise InputError(
            f"Row {lacking.idxmax()} has a formula whose value is not stored. Open the file in "
            "Excel or LibreOffice and save it, which calculates its formulas."
        )
    return table


def _rows(path: Path, request: Request) -> tuple[list[str], int, pd.DataFrame]:
    """Return the header, how many rows come before the data, and all the rows of their sheet."""
    with zipfile.ZipFile(path) as archive:
        refuse_over(sum(part.file_size for part in archive.filelist), MAX_BYTES, "bytes unzipped")
        if b"purl.oclc.org/ooxml" in archive.read("xl/workbook.xml"):
            raise InputError("It is Strict Open XML. Save it as 'Excel Workbook (.xlsx)' or CSV.")
        has_formulas = any(b"f>" in archive.read(n) for n in archive.namelist() if "sheets/" in n)
    with pd.ExcelFile(path, engine="openpyxl") as book:
        header, skipped, sheet = _header(book, request)
        rows = pd.read_excel(book, sheet, **_AS_TEXT).fillna("#N/A")  # NaN is any error cell
        lacking = _uncalculated(path, book, sheet) if has_formulas else []
    if lacking:  # pandas has left out any empty rows at the end
        rows = rows.reindex(range(max(len(rows), lacking[-1][0] + 1)), fill_value="")
        marks = pd.Series(True, pd.MultiIndex.from_tuples(lacking)).unstack()
        rows = rows.mask(marks.reindex_like(rows).notna(), _NO_VALUE)
    return header, skipped, rows


def _header(book: pd.ExcelFile, request: Request) -> tuple[list[str], int, str]:
    """Return the row that is most like the header, its number and its sheet."""
    sheets = [name for name in book.sheet_names if fold(name) == fold(request.sheet or name)]
    if not sheets:
        raise InputError(f"--sheet is {request.sheet!r}. Choose from {quoted(book.sheet_names)}.")
    tops = pd.read_excel(book, sheets, nrows=HEADER_ROWS, **_AS_TEXT)
    candidates = [
        (row, number, sheet)
        for sheet, top in tops.items()
        for number, row in enumerate(top.fillna("").to_numpy().tolist(), 1)
    ]
    if not candidates:
        raise InputError("It is empty.")
    if names := request.given_header():
        candidates = [(names, 0, s) for s, top in tops.items() if top.shape[1] == len(names)]
        if not candidates:
            raise InputError(f"--columns has {len(names)} names; no sheet has as many columns.")
    if len(fitting := {sheet: 1 for row, _, sheet in candidates if request.fitness(row)[0]}) > 1:
        raise InputError(f"Sheets {quoted(fitting)} have these columns. Choose one with --sheet.")
    return max(candidates, key=lambda candidate: request.fitness(candidate[0]))


def _uncalculated(path: Path, values: pd.ExcelFile, sheet: str) -> list[tuple[int, int]]:
    """Return the row and column, from 0, of each formula with no value, not even empty text."""
    with pd.ExcelFile(path, "openpyxl", engine_kwargs={"data_only": False}) as formulas:
        for book in formulas, values:
            book.book[sheet].reset_dimensions()  # the stored size may be wrong
        return [
            (cell.row - 1, cell.column - 1)
            for written, stored in zip(formulas.book[sheet], values.book[sheet], strict=True)
            for cell, own in zip(written, stored, strict=True)
            if cell.data_type == "f" and own.value is None and own.data_type != "str"
        ]
