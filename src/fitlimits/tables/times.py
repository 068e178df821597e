"""Read a column of positions, which may be numbers, dates or clock times."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype, is_timedelta64_dtype

from fitlimits.errors import InputError
from fitlimits.tables.cells import is_missing, numbers, refuse, text
from fitlimits.tables.rows import row_name

_SHORT_DATE = r"^(\d{1,2})[/.-](\d{1,2})[/.-](\d{4}|\d{2})\b"
_COMPACT_DATE = r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])"
_DIGITS = rf"{_COMPACT_DATE}(([01]\d|2[0-3])([0-5]\d){{0,2}})?"  # down to hours, minutes or seconds
_MONTH = r"(19|20)\d\d(0[1-9]|1[0-2])"
_CLOCK = r"(\d{1,9}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?:\s?([AaPp])\.?[Mm]\.?)?"
_DAY = 86400
_ZONE = r":\d\d(?:\.\d+)?\s*(?:Z|UTC|GMT|[+-]\d[\d:]*)$"
_REMEDY = "Write dates as 2024-01-31, or 2024-01-31 14:30."


@dataclass(frozen=True)
class Positions:
    """A column as floats, NaN where missing. The unit is days for dates and seconds for times."""

    values: pd.Series
    unit: str | None
    warnings: list[str]
    column: pd.Series

    def place(self, new: ArrayLike) -> np.ndarray:
        """Return the positions of further values, which are written as the column's are."""
        cells = pd.Series(np.atleast_1d(new) if np.ndim(new) == 0 else new)
        if self.unit is None:
            return numbers(cells.rename(self.column.name)).to_numpy()
        both = pd.concat([self.column, cells], ignore_index=True).rename(self.column.name)
        values = _read(both.set_axis(both.index - len(self.column)), "date")[0].to_numpy()
        shift = np.nanmin(values[: len(self.column)]) - self.values.min()
        return values[len(self.column) :] - shift


def positions(column: pd.Series, x_type: str | None = None) -> Positions:
    """Read a column of positions. `x_type`, "number" or "date", settles what 200101 is."""
    values, unit = _read(column, x_type)
    notes = []
    if (
        unit == "days"
        and not x_type
        and text(column[values.notna()]).str.fullmatch(r"[\d.]+").all()
    ):
        notes.append(
            f"The digits in column {column.name!r} are read as dates. If they are plain numbers, "
            "add --x-type number; --x-type date says that they are dates."
        )
    return Positions(values, unit, notes, column)


def _read(column: pd.Series, x_type: str | None) -> tuple[pd.Series, str | None]:
    if x_type == "number":
        return numbers(column), None
    if is_timedelta64_dtype(column):
        return column.dt.total_seconds().astype(float), "seconds"
    if is_datetime64_any_dtype(column):
        return _days(column), "days"
    if is_numeric_dtype(column) and not (column.dropna() > 190000).all():
        return numbers(column), None
    cells = text(column)[~is_missing(column)]
    if cells.empty:
        return numbers(column), None
    digits = cells.str.removesuffix(".0")  # pandas makes floats of whole numbers beside a blank
    if digits.str.fullmatch(_MONTH).all() and digits.str[:4].nunique() > 1:
        digits += "01"
    if digits.str.fullmatch(_DIGITS).all():
        cells = digits.str[:8] + " " + digits.str[8:].str.ljust(6, "0")
    if cells.str.fullmatch(_CLOCK).all():
        return _seconds(cells).reindex(column.index), "seconds"
    if _has_year(cells).sum() > len(cells) / 2:
        return _days(_dates(cells)).reindex(column.index), "days"
    return numbers(column, "a plain number, a date like 2024-01-31, a time like 14:30"), None


def _days(dates: pd.Series) -> pd.Series:
    return ((dates - dates.min()) / pd.Timedelta(days=1)).astype(float)


def _seconds(cells: pd.Series) -> pd.Series:
    parts = cells.str.extract(_CLOCK)
    hours, minutes, seconds = (parts[i].astype(float).fillna(0) for i in range(3))
    half = parts[3].fillna("").str.lower()
    hours = hours.where(half == "", hours % 12 + 12 * (half == "p"))
    return 3600 * hours + 60 * minutes + seconds


def check_midnight(seconds: pd.Series) -> None:
    """Refuse one series' clock times if they run in order except for jumps back past midnight."""
    steps = seconds.dropna().diff()
    back = steps[steps < 0]
    if len(back) and back.max() < -_DAY / 2 and seconds.max() < _DAY:
        raise InputError(
            f"The times of {seconds.name!r} seem to cross midnight at "
            f"{row_name(seconds.index, back.index[0])}. Add "
            "the dates, or write 01:30 as 25:30. If they are times of day, sort the rows."
        )


def _has_year(cells: pd.Series) -> pd.Series:
    named_month = r".*[A-Za-z]{3}.*\b\d{4}\b|\d{1,2}[ -][A-Za-z]{3,9}[ -]\d\d|\d{4} [A-Za-z]{3}"
    year_first = r"\d{4}(?:[/-]\d|\.\d\d?\.\d)|\d\d?/\d{4}$"  # or a month: 01/2024
    return cells.str.match(f"{_SHORT_DATE}|{year_first}|{named_month}|{_COMPACT_DATE}($| )")


def _dates(cells: pd.Series) -> pd.Series:
    if not (dated := _has_year(cells)).all():
        refuse(cells, ~dated, f"the other cells are dates, and this is none. {_REMEDY}")
    plain = cells.str.replace(r"(?:GMT|UTC)([+-])", r"\1", regex=True)  # or the sign is inverted
    zoned = plain.str.contains(_ZONE)
    if zoned.nunique() > 1:
        refuse(cells, zoned != zoned.iloc[0], "give a time zone in every row, or in none.")
    first, second, last = (part for _, part in cells.str.extract(_SHORT_DATE).astype(float).items())
    # 24/01/31 reads both ways. The first field passes for a day only if it varies like one.
    like_days = first.max() - first.min() >= max(15, 3 * (last.max() - last.min()))
    if last.max() <= 31 and second.max() <= 12 and not like_days:
        refuse(cells, last.notna(), f"its year could come first or last. {_REMEDY}")
    day_first = (first > 12).any()
    if day_first == (second > 12).any() and (unclear := (first - second).abs() > 0).any():
        refuse(
            cells, unclear, f"the column does not settle whether day or month is first. {_REMEDY}"
        )
    if day_first:  # pandas' own option would also turn 2024-01-02 into February
        plain = plain.str.replace(_SHORT_DATE, r"\2/\1/\3", regex=True)
    with warnings.catch_warnings(action="ignore"):  # about the cells that are refused below
        dates = pd.to_datetime(plain, format="mixed", utc=True, errors="coerce")
    if dates.isna().any():
        refuse(cells, dates.isna(), f"it is not a date that can be read. {_REMEDY}")
    short = ~cells.str.contains(r"\d{4}")
    if short.any() and dates.dt.year.max() - dates.dt.year.min() > 50:
        refuse(cells, short, f"its century is in doubt. {_REMEDY}")
    return dates
