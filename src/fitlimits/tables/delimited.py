"""Read text whose cells are parted by commas, tabs, semicolons, bars or spaces."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, repeat, zip_longest
from pathlib import Path
from typing import NamedTuple, TextIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fitlimits.errors import InputError
from fitlimits.tables import headers
from fitlimits.tables.columns import present
from fitlimits.tables.headers import (
    HEADER_ROWS,
    MARK,
    Layout,
    Request,
    is_filled,
    text_columns,
)

SEPARATORS = ",\t;|"
SPACES = " "  # any run of spaces and tabs
CELLS_IN_MEMORY = 2_000_000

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
            return _read(file, request)
    except UnicodeError:
        raise InputError(
            f"It is not {request.encoding or 'UTF-8'} text. Name its encoding, as in "
            "--encoding cp1252 or --encoding utf-16, or save it as CSV UTF-8."
        ) from None
    except pd.errors.ParserError as error:
        cause = str(error).removeprefix("Error tokenizing data. C error: ").strip()
        remedy = _JOINED if "fields" in cause else 'Look for a stray quote (").'
        raise InputError(f"It cannot be read: {cause}. {remedy}") from None


def _read(file: TextIO, request: Request) -> pd.DataFrame:
    lines = list(islice(iter(lambda: file.readline(1_000_000), ""), HEADER_ROWS))
    if not any(line.strip() for line in lines):
        raise InputError("It is empty.")
    if any("\0" in line for line in lines):
        raise UnicodeError
    lines[0] = lines[0].removeprefix(MARK)
    names = request.given_header()
    start = _without_header(lines, names) if names else _header(lines, request)
    header, separator, skipped = start
    needed = request.needed_in(header)
    if len(header) == 1 < len(needed) and not present(header, needed):
        raise InputError(
            "It has one column. Separate cells by commas, tabs, semicolons, bars or spaces."
        )
    above = _rows(lines[: skipped - 1], separator) if skipped and separator != SPACES else []
    if any(len(row) > 1 and present(row, needed) for row in above):
        request.warnings.append(
            f"The rows above row {skipped} are skipped as a title, although one names a column. "
            + _JOINED
        )
    if not names and _has_row_names(lines, start):
        header = ["", *header]
    layout = Layout(header, request, is_first_row=not "".join(lines[: skipped - 1]).strip())
    file.seek(0)
    with pd.read_csv(
        io.StringIO(_COMMENT.sub("", file.read().lstrip(MARK))) if separator == SPACES else file,
        sep=r"\s+" if separator == SPACES else separator,
        skiprows=max(skipped - 1, 0),  # one row is kept, so that no row of data sets the width
        names=range(len(header) + 1),  # room for a separator at the end of each row
        dtype=headers.TEXT,
        low_memory=False,  # the chunks see to that
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        chunksize=CELLS_IN_MEMORY // len(header) + 2,
    ) as chunks:
        parts, row = list[pd.DataFrame](), skipped + 1
        for chunk in chunks:
            cells = [column[bool(skipped and not parts) :] for column in text_columns(chunk)]
            headers.refuse_over(row + len(cells[0]) - skipped - 1, headers.MAX_ROWS, "rows")
            _check_shape(cells, separator, row)
            _check_separator(cells, needed, row)
            parts.append(layout.take(cells[:-1], row))
            row += len(cells[0])
    return pd.concat(parts) if len(parts) > 1 else parts[0]


def _rows(lines: list[str], separator: str) -> Iterator[list[str]]:
    if separator == SPACES:
        lines = [line.replace("\t", " ").strip() for line in lines]
    with suppress(csv.Error):  # a wrong separator can leave a quote open
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _header(lines: list[str], request: Request) -> _Start:
    """Return the first row that holds all the needed names, or else the one most like a header."""
    starts = []
    for start in _possible_headers(lines):
        if request.fitness(start.header)[0]:
            return start
        starts.append(start)
    return max(starts, key=lambda s: request.fitness(s.header), default=_Start([""], ",", 1))


def _possible_headers(lines: list[str]) -> Iterator[_Start]:
    """Yield each row under each separator; then those behind a #; then those parted by spaces."""
    bare = [line.lstrip("# ") for line in lines]
    for text in lines, bare:
        readings = zip_longest(
            *(_rows(text, separator) for separator in SEPARATORS), fillvalue=[""]
        )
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
            "Name every column, and put '# ' before any title."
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


def _check_separator(cells: list[pa.Array], needed: list[str], first_row: int) -> None:
    """Refuse a later header that has another separator. Its rows would pass for empty answers."""
    if len(needed) < 2 or (filled := is_filled(cells[1])).all():
        return
    lone = pc.and_(~filled, pc.match_substring_regex(cells[0], f"[{SEPARATORS}]"))
    for cell in pc.unique(cells[0].filter(lone)).to_pylist():
        names = [name.strip(f'"{MARK}') for name in re.split(f"[{SEPARATORS}]", cell)]
        if present(names, needed) == needed:
            row = first_row + pc.index(cells[0], cell).as_py()
            raise InputError(f"Row {row} is a header with another separator. {_JOINED}")


def _check_shape(cells: list[pa.Array], separator: str, first_row: int) -> None:
    """Refuse rows that spill into the spare last column, and cells that hold whole rows."""
    *columns, spare = cells
    if (long := is_filled(pc.utf8_trim_whitespace(spare))).any():
        raise InputError(
            f"Row {first_row + long.argmax()} has more cells than the header. Put quotes around "
            f"any value that holds {separator!r}, and give every column a name, also one of row "
            f"names. {_JOINED}"
        )
    if separator == SPACES and (short := is_filled(columns[0]) & ~is_filled(columns[-1])).any():
        raise InputError(
            f"Row {first_row + short.argmax()} has fewer cells than the header, and spaces do not "
            "show which is lacking. Write NA in its place."
        )
    every = pa.concat_arrays(columns)
    for place in pc.indices_nonzero(pc.match_substring(every, "\n")).to_pylist():
        first, *whole, _ = (cell := every[place].as_py()).split("\n")
        if cell.lstrip().startswith("<") and cell.rstrip().endswith(">"):
            continue  # a page of instructions in HTML, as jsPsych stores it
        ditto = first[:1] in ("", separator) and separator in cell
        if ditto or any(line.count(separator) >= len(columns) - 1 > 0 for line in whole):
            raise InputError(
                f'Row {first_row + place % len(spare)} seems to have a stray quote ("), which '
                "swallows the rows after it. Delete it or, if that cell is a note, put the note "
                "on one line."
            )
