"""Read the sheet of an Excel workbook that has the requested columns."""

import re
import warnings
import zipfile
from pathlib import Path

import pandas as pd

from fitlimits.errors import InputError
from fitlimits.tables.columns import fold, quoted
from fitlimits.tables.headers import HEADER_ROWS, Request, refuse_over, take_columns

MAX_BYTES = 300_000_000  # unzipped; about a million rows of six columns

_AS_TEXT = {"header": None, "dtype": str, "na_filter": False}
# In a sheet's XML, a formula <f> with no value <v>, or with an empty one that is not text.
_NO_VALUE = re.compile(rb'</f></c>|<c (?![^>]*t="str")[^>]*><f[^<]*</f><v(?: ?/>|></v>)')


def read_workbook(path: Path, request: Request) -> pd.DataFrame:
    """Return the requested columns as text, indexed by the row's number in the sheet."""
    try:
        with zipfile.ZipFile(path) as archive, warnings.catch_warnings(action="ignore"):  # styles
            calculated = _is_calculated(archive)  # if not, pandas hands over the formulas' text
            with pd.ExcelFile(path, "openpyxl", engine_kwargs={"data_only": calculated}) as book:
                header, skipped, sheet = _header(book, request)
                rows = pd.read_excel(book, sheet, **_AS_TEXT).fillna("#N/A")  # NaN is any error
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part makes it raise
        raise InputError(f"It cannot be read as an Excel workbook: {error}") from None
    table = take_columns(header, [rows.to_numpy()[skipped:]], request, skipped + 1)
    if not calculated and (formulas := table.stack().str.match("=.|<openpyxl")).any():
        raise InputError(
            f"Row {formulas.idxmax()[0]} has a formula whose value is not stored. Open the file in "
            "a spreadsheet program, let it calculate, and save it again, or as CSV."
        )
    return table


def _is_calculated(archive: zipfile.ZipFile) -> bool:
    """Return whether formulas have stored values. Libraries that write them store none, or 0."""
    refuse_over(sum(part.file_size for part in archive.filelist), MAX_BYTES, "bytes unzipped")
    if b"purl.oclc.org/ooxml" in (book := archive.read("xl/workbook.xml")):
        raise InputError("It is Strict Open XML. Save it as 'Excel Workbook (.xlsx)' or CSV.")
    sheets = b"".join(archive.read(name) for name in archive.namelist() if "sheets/" in name)
    zeros = b'fullCalcOnLoad="1"' in book and b"</f><v>0</v>" in sheets
    return not (zeros or _NO_VALUE.search(sheets))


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
