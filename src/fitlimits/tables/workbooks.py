"""Read the sheet of an Excel workbook that has the requested columns."""

import warnings
import zipfile
from pathlib import Path

import pandas as pd

from fitlimits.errors import InputError
from fitlimits.tables.columns import quoted
from fitlimits.tables.headers import (
    HEADER_ROWS,
    Layout,
    Request,
    fitness,
    refuse_over,
    text_columns,
)

MAX_BYTES = 300_000_000  # unzipped; about a million rows of six columns

_AS_TEXT = {"header": None, "dtype": str, "na_filter": False}
_ERROR = "\0"  # stands for an error cell, since no cell can hold it


def read_workbook(path: Path, request: Request) -> pd.DataFrame:
    """Return the requested columns as text, indexed by the row's number in the sheet."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            header, skipped, rows = _sheet(path, request)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part makes it raise
        raise InputError(f"It cannot be read as an Excel workbook: {error}") from None
    layout = Layout(header, request, is_first_row=(rows[: skipped - 1] == "").all(axis=None))
    table = layout.take(text_columns(rows[skipped:].fillna(_ERROR)), skipped + 1)
    for name, errors in (table == _ERROR).items():
        if errors.any():
            request.warnings.append(
                f"{errors.sum()} cell(s) of column {name!r} hold an Excel error, such as #DIV/0!, "
                f"and count as empty. The first is in row {errors.idxmax()}."
            )
    return table.replace(_ERROR, "")


def _sheet(path: Path, request: Request) -> tuple[list[str], int, pd.DataFrame]:
    """Return the header, how many rows come before the data, and all the rows of their sheet."""
    with zipfile.ZipFile(path) as archive:
        refuse_over(sum(part.file_size for part in archive.filelist), MAX_BYTES, "bytes unzipped")
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("It is not an Excel workbook.")
    with pd.ExcelFile(path, engine="openpyxl") as book:
        sheets = [name for name in book.sheet_names if request.sheet in (None, name)]
        if not sheets:
            raise InputError(
                f"--sheet is {request.sheet!r}. Choose from {quoted(book.sheet_names)}."
            )
        tops = pd.read_excel(book, sheets, nrows=HEADER_ROWS, **_AS_TEXT)
        candidates = [
            (row, number, sheet)
            for sheet, top in tops.items()
            for number, row in enumerate(top.fillna("").to_numpy().tolist(), 1)
        ]
        if not candidates:
            raise InputError("It is empty.")
        if names := request.names:
            candidates = [(names, 0, s) for s, top in tops.items() if top.shape[1] == len(names)]
            if not candidates:
                raise InputError(f"--columns has {len(names)} names; no sheet has as many columns.")
        header, skipped, sheet = max(candidates, key=lambda c: fitness(c[0], request.needed))
        for row, _, other in candidates:
            if other != sheet and fitness(row, request.needed)[0] == len(request.needed):
                raise InputError(
                    f"Sheets {sheet!r} and {other!r} both have these columns. "
                    "Choose one with --sheet."
                )
        return header, skipped, pd.read_excel(book, sheet, **_AS_TEXT)
