"""Turn a column into identifiers, labels, flags or numbers, or name the cell that is none."""

import hashlib
import json
from contextlib import suppress
from typing import NoReturn

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_numeric_dtype

from fitlimits.errors import InputError
from fitlimits.tables.rows import row_name

EXCEL_ERRORS = ("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!")
MISSING = ("", "na", "nan", "n/a", "null", *map(str.lower, EXCEL_ERRORS))
FLAGS = {"1": "0", "true": "false", "yes": "no", "y": "n", "t": "f"}  # each with its opposite
MOST_CODES = 5  # so many kinds of unreadable cell may be codes for no value; more are data
_PLAIN = r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?"
NEEDS_A_VALUE = "every row needs a value here. Fill it in, or drop such rows: --where 'COLUMN!='."


def complaint(cells: pd.Series, problem: str) -> str:
    """Name the first of these cells, and say what is wrong with it."""
    where = row_name(cells.index, cells.index[0], cells.name)
    return f"Row{where.removeprefix('row')} is {str(cells.iloc[0])[:60]!r}: {problem}"


def refuse(column: pd.Series, wrong: pd.Series | np.ndarray, problem: str) -> NoReturn:
    """Raise InputError about the first wrong cell."""
    raise InputError(complaint(column[wrong], problem))


def refuse_value(column: pd.Series, wrong: pd.Series, problem: str) -> NoReturn:
    """Refuse the first wrong cell, and name the options that would leave it out."""
    cell = str(column[wrong].iloc[0]).strip()[:60]
    if column[wrong].nunique() <= MOST_CODES:
        problem += f" If it stands for no value, add --missing {cell!r}."
    if wrong.iloc[0] and wrong.mean() < 0.5:
        problem += f" If its row holds units, add --where {f'{column.name}!={cell}'!r}."
    refuse(column, wrong, problem)


def text(column: pd.Series) -> pd.Series:
    """Return the cells as text, with nothing for a missing one."""
    if column.dtype.kind in "OSV" and column.dtype != "str" and infer_dtype(column) != "string":
        cells = [_spelled_out(cell) for cell in column]
        column = pd.Series(cells, column.index, dtype=object, name=column.name)
    column = column.astype("str").fillna("").str.strip()
    # Normalising goes cell by cell in Python, and changes nothing in ASCII.
    return column if column.str.isascii().all() else column.str.normalize("NFC")


def _spelled_out(cell: object) -> object:
    """Return text that differs whenever two lists, images or runs of bytes do."""
    if isinstance(cell, bytes):
        words = cell.decode(errors="replace")
        if words.isprintable() and "\ufffd" not in words:
            return words
        words = f"0x{cell.hex()}"
    elif isinstance(cell, np.ndarray | list | dict):  # str() would shorten and round an array
        words = json.dumps(cell, default=lambda part: getattr(part, "tolist", part.__repr__)())
    else:
        return cell
    digest = hashlib.blake2b(words.encode(), digest_size=12).hexdigest()
    return words if len(words) <= 60 else f"{words[:30]}… {digest}"


def is_missing(column: pd.Series) -> pd.Series:
    """Mark the cells that are empty or hold a usual code for a missing value."""
    return text(column).str.lower().isin(MISSING)


def identifiers(column: pd.Series) -> pd.Series:
    """Return the cells as text, none of which may be empty."""
    cells = text(column)
    if (cells == "").any():
        refuse(cells, cells == "", NEEDS_A_VALUE.replace("COLUMN", str(column.name)))
    return cells


def label(value: object) -> str:
    """Return the form in which labels are compared: Yes is yes, and 1.0 is 1."""
    name = str(value).strip().casefold()
    with suppress(ValueError):
        if "_" not in name:  # Python would read 1_2 as 12
            return f"{float(name.replace(',', '.').replace('−', '-')) + 0:.15g}"
    return name


def labels(column: pd.Series) -> pd.Series:
    """Return each cell's `label`."""
    codes, distinct = pd.factorize(text(column))
    names = pd.array([label(value) for value in distinct], dtype="str")
    return pd.Series(names.take(codes), column.index, name=column.name)


def flags(column: pd.Series) -> pd.Series:
    """Read true and false, yes and no, or 1 and 0."""
    names = labels(column)
    if not (known := names.isin([*FLAGS, *FLAGS.values()])).all():
        refuse(column, ~known, "it must be true or false.")
    return names.isin(FLAGS)


def numbers(column: pd.Series, expected: str = "a plain number") -> pd.Series:
    """Return floats, with NaN for missing cells. The column settles what its commas mean."""
    values = column
    if column.dtype == "str" and column.str.fullmatch(_PLAIN).all():
        values = column.astype("float64[pyarrow]")  # several times as quick
    elif not is_numeric_dtype(column):
        cells = text(column)[~is_missing(column)]
        values, commas = with_point(cells, "."), cells.str.contains(",")
        if commas.any():
            values, rival = sorted([values, with_point(cells, ",")], key=lambda read: -read.count())
            if not rival.hasnans:
                problem = "its comma could mark decimals or thousands. Add --decimal , or else"
                refuse(cells, commas, f"{problem} --decimal . for thousands.")
        if values.hasnans:
            mixed = " A column may have only one decimal mark." * bool(commas.any())
            refuse_value(cells, values.isna(), f"it must be {expected}, or empty.{mixed}")
    values = values.astype(float).reindex(column.index)
    if (huge := values.abs() > 1e100).any():
        refuse(column, huge, "it must be finite, and under 1e100.")
    return values


def with_point(cells: pd.Series, decimal: str) -> pd.Series:
    """Spell numbers with this decimal mark as Python does: 1.234,5 as 1234.5. Others become NaN."""
    group = "," if decimal == "." else "."
    cells = cells.str.replace("(\\d)[ '’\u00a0\u202f](\\d{3})", r"\1\2", regex=True)
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{3}})+)"
    shape = rf"[-+−]?(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+−]?[0-9]+)?"
    plain = cells.str.replace(group, "").str.replace(decimal, ".").str.replace("−", "-")
    return plain.where(cells.str.fullmatch(shape))
