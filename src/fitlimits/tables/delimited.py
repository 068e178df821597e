"""Read text whose cells are parted by commas, tabs, semicolons, bars or spaces."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, repeat, zip_longest
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import numpy as np
import pandas as pd

from fitlimits.errors import InputError
from fitlimits.tables.columns import present
from fitlimits.tables.headers import HEADER_ROWS, MARK, MAX_ROWS, Request, refuse_over, take_columns

SEPARATORS = ",\t;|"
SPACES = " "  # any run of spaces and tabs
CELLS_IN_MEMORY = 1_000_000

_COMMENT = re.compile(r"^[ \t]*#+(?:[ \t].*)?$", re.MULTILINE)  # but not a value such as #ff0000
_JOINED = "If files of different layouts were joined, give them as separate files."


class _Start(NamedTuple):
    """A header, how its cells are parted, and how many rows come before the data."""

    header: list[str]
    separator: str
    skipped: int


def read_text(path: Path, request: Request) -> pd.DataFrame:
    """Return the requested columns as text, indexed by the row's number in the file."""
    try:
        with path.open(encoding=request.encoding or "utf-8-sig") as file:
            start = _find_start(file, request)
            chunks = _chunks(file, start, request)
            return take_columns(start.header, chunks, request, start.skipped + 1)
    except (UnicodeError, LookupError):  # the latter is for an encoding that Python does not know
        raise InputError(
            f"It is not {request.encoding or 'UTF-8'} text. Name its encoding, as in "
            "--encoding cp1252 or --encoding utf-16, or save it as CSV UTF-8."
        ) from None
    except pd.errors.ParserError as error:
        cause = str(error).removeprefix("Error tokenizing data. C error: ").strip()
        remedy = _JOINED if "fields" in cause else 'Look for a stray quote (").'
        raise InputError(f"It cannot be read: {cause}. {remedy}") from None


def _find_start(file: TextIO, request: Request) -> _Start:
    """Find the first row that holds all the needed names, or else the one most like a header."""
    lines = list(islice(iter(lambda: file.readline(1_000_000), ""), HEADER_ROWS))
    if not any(line.strip() for line in lines):
        raise InputError("It is empty.")
    if "\0" in lines[0]:
        raise UnicodeError
    lines[0] = lines[0].removeprefix(MARK)
    if request.names:
        return _without_header(lines, request.given_header())
    start = next((s for s in _possible_headers(lines) if request.fitness(s.header)[0]), None)
    start = start or max(_possible_headers(lines), key=lambda s: request.fitness(s.header))
    header, separator, skipped = start
    needed = request.needed_in(header)
    if len(header) == 1 < len(needed) and not present(header, needed):
        raise InputError(
            "It has one column. Separate cells by commas, tabs, semicolons, bars or spaces."
        )
    above = _rows(lines[: skipped - 1], separator) if separator != SPACES else []
    if any(len(row) > 1 and present(row, needed) for row in above):
        title = f"The rows above row {skipped} are skipped as a title, although one names a column."
        request.warnings.append(f"{title} {_JOINED}")
    return start._replace(header=["", *header]) if _has_row_names(lines, start) else start


def _chunks(file: TextIO, start: _Start, request: Request) -> Iterator[np.ndarray]:
    """Yield the rows under the header, as (rows, columns) arrays of text that has been checked."""
    header, separator, skipped = start
    file.seek(0)
    with pd.read_csv(
        io.StringIO(_COMMENT.sub("", file.read().lstrip(MARK))) if separator == SPACES else file,
        sep=r"\s+" if separator == SPACES else separator,
        skiprows=max(skipped - 1, 0),  # one row is kept, so that no row of data sets the width
        names=range(len(header) + 1),  # room for a separator at the end of each row
        dtype=object,
        low_memory=False,  # the chunks see to that
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        chunksize=CELLS_IN_MEMORY // len(header) + 2,
    ) as chunks:
        row, doubtful = skipped + 1, list[int]()
        for number, chunk in enumerate(chunks):
            cells = chunk.to_numpy()[bool(skipped and not number) :]
            refuse_over(row + len(cells) - skipped - 1, MAX_ROWS, "rows")
            for place, fault in _faults(cells, separator, request.needed_in(header)):
                raise InputError(f"Row {row + place} {fault}")
            doubtful += [row + place for place in _swallowing(cells[:, :-1], separator)]
            yield cells[:, :-1]
            row += len(cells)
    if doubtful:
        request.warnings.append(
            f"Row {doubtful[0]} has a quoted cell whose lines look like whole rows. If its quote "
            '(") is stray, such as a ditto mark, those rows are lost: delete it.'
        )


def _rows(lines: list[str], separator: str) -> Iterator[list[str]]:
    if separator == SPACES:
        lines = [line.replace("\t", " ").strip() for line in lines]
    with suppress(csv.Error):  # a wrong separator can leave a quote open
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _possible_headers(lines: list[str]) -> Iterator[_Start]:
    """Yield each row under each separator; then those behind a #; then those parted by spaces."""
    bare = [line.lstrip("# ") for line in lines]
    for text in lines, bare:
        readings = zip_longest(*(_rows(text, mark) for mark in SEPARATORS), fillvalue=[""])
        for number, reading in enumerate(readings, 1):
            yield from map(_Start, reading, SEPARATORS, repeat(number))
    # Prose has spaces too. So a header must be as wide as the data, which is the next row that is
    # no comment, or lack only the row names. Of the comments above the data, the last is likeliest.
    rows, above = [next(_rows([line], SPACES), []) for line in bare], list[int]()
    for number, line in enumerate(lines):
        if rows[number] and not _COMMENT.match(line):
            for place in reversed(above):
                if len(rows[place]) > 1 and len(rows[number]) - len(rows[place]) in (0, 1):
                    yield _Start(rows[place], SPACES, place + 1)
            above = []
        above += [number] if rows[number] else []


def _without_header(lines: list[str], names: list[str]) -> _Start:
    """Return the separator that gives the first row, and most others, a cell for each name."""
    data = [n for n, line in enumerate(lines) if line.strip() and not _COMMENT.match(line)]
    fits = {}
    for separator in "\t;|," + SPACES:  # commas and spaces are the likeliest inside a cell
        rows = _rows([lines[n] for n in data], separator)
        fit = [len(row) >= len(names) and row[len(names) :] in ([], [""]) for row in rows]
        fits[separator] = sum(fit) if fit and fit[0] else 0
    if not any(fits.values()):
        raise InputError(
            f"--columns has {len(names)} names, but the first row has not as many cells. "
            "Name every column, and put '# ' before any title. Files with different columns each "
            "need a header line instead. To join drawn and given points, also add a column "
            "`given`, with 0 in one file and 1 in the other."
        )
    return _Start(names, max(fits, key=lambda separator: fits[separator]), data[0])


def _has_row_names(lines: list[str], start: _Start) -> bool:
    """Return whether each row begins with a quoted name that has no heading, as R writes it."""
    header, *data = lines[start.skipped - 1 :]
    if not data or not all(line.startswith('"') for line in (header, data[0])):
        return False
    rows = [row for row in _rows(data, start.separator) if row]
    wider = all(len(row) == len(start.header) + 1 for row in rows[: max(1, len(rows) - 1)])
    return wider and any(row[-1] for row in rows) and len({row[0] for row in rows}) == len(rows)


def _faults(cells: np.ndarray, separator: str, needed: list[str]) -> Iterator[tuple[Any, str]]:
    """Yield each row that would be misread, with the cause. The last column should be empty."""
    filled = cells.astype(bool)
    for row in np.flatnonzero(filled[:, -1]):
        if cells[row, -1].strip():
            quote = f"Put quotes around any value that holds {separator!r}"
            yield row, f"has more cells than the header. {quote}, and name every column. {_JOINED}"
    for row in np.flatnonzero(filled[:, 0] & ~filled[:, -2] & (separator == SPACES)):
        yield row, "has fewer cells than the header. Spaces do not show which is lacking: write NA."
    for row in np.flatnonzero(filled[:, 0] & ~filled[:, 1:].any(axis=1)):
        names = re.split(f'[{SEPARATORS}"{MARK}]', cells[row, 0])
        if len(names) > 1 and len(present(names, needed)) == len(needed) > 1:
            yield row, f"is a header with another separator. {_JOINED}"


def _swallowing(cells: np.ndarray, separator: str) -> Iterator[int]:
    """Yield each row with a quoted cell that, without its quotes, would be several whole rows.

    Such a file is valid CSV, so only its author can tell a stray quote from a note.
    """
    has_line_breaks = "\n" in "".join(cells.ravel("K").tolist())  # quicker than cell by cell
    for place, cell in enumerate(cells.flat if has_line_breaks else ()):
        if "\n" in cell and separator in cell:
            (row, column), gaps = divmod(place, cells.shape[1]), cells.shape[1] - 1
            first, *whole, last = cell.split("\n")
            counts = {line.count(separator) for line in whole if line}
            counts.add(column + first.count(separator))
            if counts == {gaps} and last.count(separator) >= column:
                yield row
