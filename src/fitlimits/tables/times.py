"""Read columns of positions, which may be numbers, dates or clock times."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from fitlimits.errors import InputError
from fitlimits.tables import dates
from fitlimits.tables.cells import is_missing, numbers, refuse, refuse_value, text
from fitlimits.tables.columns import fold
from fitlimits.tables.dates import DAY_OF_MONTH, MONTH, YEAR
from fitlimits.tables.missing import Codes, without_codes
from fitlimits.tables.rows import row_name

_NUMBER_OR_DATE = {  # a column of such numbers is refused, since it may be either
    "%Y.%m": rf"{YEAR}\.(?:0?[1-9]|1[0-2])",
    "%m.%Y": rf"(?:{MONTH}|[1-9])\.{YEAR}",
    "%y%m%d": rf"\d\d{MONTH}{DAY_OF_MONTH}",
    "%d%m%y": rf"{DAY_OF_MONTH}{MONTH}\d\d",
    "%m%d%y": rf"{MONTH}{DAY_OF_MONTH}\d\d",
    "%d%m%Y": rf"(?:{DAY_OF_MONTH}|[1-9]){MONTH}{YEAR}",
    "%m%d%Y": rf"(?:{MONTH}|[1-9]){DAY_OF_MONTH}{YEAR}",
}
_EXPECTED = "a plain number, a date like 2024-01-31 or one in --date-format, a time like 14:30"
_READ_AS_MONTHS = (
    "The digits in column {!r} are read as years and months. If they are plain numbers, add "
    "--x-type number. If not, --x-type date ends this warning."
)


@dataclass(frozen=True)
class Positions:
    """One axis as floats, NaN where missing. The unit is days for dates and seconds for times."""

    values: pd.Series
    unit: str | None
    start: pd.Timestamp | None  # the date at position 0
    names: list[str]  # of the columns that it was read from
    cells: pd.DataFrame  # those columns
    date_format: str | None
    warnings: list[str]

    def place(self, new: pd.DataFrame) -> np.ndarray:
        """Return the positions of further rows. They are read as if added to the table."""
        if self.unit is None:
            return numbers(new[self.names[0]]).to_numpy()
        both, old = pd.concat([self.cells, new[self.names]], ignore_index=True), len(self.cells)
        rows = pd.RangeIndex(-old, 0).append(new.index).rename(new.index.name)  # for messages
        values = _axis(both.set_axis(rows), "date", self.date_format).values.to_numpy()
        return values[old:] - np.nanmin(values[:old] - self.values.to_numpy())


def read_axes(
    table: pd.DataFrame,
    names: list[str],
    missing: Codes = None,
    x_type: str | None = None,
    date_format: str | None = None,
) -> dict[str, Positions]:
    """Return the positions in the named columns, by the name of each axis.

    The first columns make one axis if `date_format` spans them, and so do a day and a clock time.
    `x_type`, "number" or "date", settles what digits such as 200101 are.
    """
    table = pd.DataFrame({name: without_codes(table[name], missing) for name in names})
    words = np.cumsum([text(table[name]).str.count(r"\S+").max() for name in names if date_format])
    spanned = np.searchsorted(words, len(date_format.split())) + 1 if date_format else 0
    axes = [_axis(table[names[:spanned]], x_type, date_format)] if spanned else []
    axes += [_axis(table[[name]], x_type) for name in names[spanned:]]
    days = [axis for axis in axes if axis.start and not (axis.values % 1 > 0).any()]
    clocks = [axis for axis in axes if axis.unit == "seconds" and axis.values.max() <= dates.DAY]
    if len(days) == len(clocks) == 1 and not date_format:
        both = _axis(table[days[0].names + clocks[0].names], x_type)
        axes = [both, *(axis for axis in axes if axis.names[0] not in both.names)]
    if {"year", "month"} <= {fold(axis.values.name) for axis in axes}:
        joined = " ".join(["%Y", "%m", "%d", "%H", "%M"][: len(names)])
        axes[0].warnings.append(
            f"Year and month count as separate inputs. For one date, add --date-format '{joined}'."
        )
    return {str(axis.values.name): axis for axis in axes}


def _axis(cells: pd.DataFrame, x_type: str | None, form: str | None = None) -> Positions:
    """Read one column, or a day and a clock time, or the columns that the format `form` spans."""
    first, *others = (column for _, column in cells.items())
    warnings: list[str] = []
    if form and (others or first.dtype.kind != "M"):
        filled = cells[~cells.apply(is_missing).any(axis=1)]
        read = dates.by_format(filled.apply(text), form).reindex(cells.index)
        if re.fullmatch(r"([^%]*%[HIMSfp])+[^%]*", form):  # a time without a day
            read -= pd.Timestamp("1900")
    else:
        read = _by_shape(first, x_type, warnings)
        for clock in others:
            read = read + _by_shape(clock, None, warnings)
    read, unit, start = read.rename(" ".join(cells)), None, None
    if read.dtype.kind == "M":
        unit, start = "days", read.min() if read.count() else None
        read = (read - read.min()) / pd.Timedelta(days=1)
    elif read.dtype.kind == "m":
        unit, read = "seconds", read.dt.total_seconds()
    return Positions(read.astype(float), unit, start, list(cells), cells, form, warnings)


def _by_shape(column: pd.Series, x_type: str | None, warnings: list[str]) -> pd.Series:
    """Return floats, moments or durations, whichever most of the column's cells are."""
    if column.dtype.kind in "mM":
        return column
    small = is_numeric_dtype(column) and not x_type and not (column.dropna() > 1700).all()
    if x_type == "number" or small or (written := text(column)[~is_missing(column)]).empty:
        return numbers(column)
    months = (cells := dates.plain(written)).str.fullmatch(YEAR + MONTH)
    if x_type or (months.all() and cells.str[:4].nunique() > 1):
        cells = cells.mask(months, cells.str[:4] + "-" + cells.str[4:])
        cells = cells.mask(cells.str.fullmatch(r"[12]\d{3}"), cells + "-01")
        warnings += [] if x_type else [_READ_AS_MONTHS.format(column.name)]
    dated, numeric = cells.str.match(dates.DATE), cells.str.fullmatch(r"[-\d.,]+")
    timed = not dated.all() and cells.str.contains(":").any()
    if timed and (clocks := dates.clock_seconds(cells)).count() > (dated | numeric).sum():
        if clocks.hasnans:
            refuse_value(written, clocks.isna(), "the other cells are times, and this is none.")
        return pd.to_timedelta((clocks * 1e6).round(), unit="us").reindex(column.index)
    if x_type or dated.sum() > (numeric & ~dated).sum():
        return dates.by_shape(cells, written).reindex(column.index)
    values = numbers(column, _EXPECTED)
    steps = np.diff(np.unique(values.dropna())).round(6)
    if len(steps) > 1 and not (np.ptp(steps) == 0 and steps[0] >= 1):  # even steps are no dates
        for form, shape in _NUMBER_OR_DATE.items():
            if (fits := cells.str.fullmatch(shape)).all():
                remedy = f"Add a --date-format such as {form} for a date, or else --x-type number."
                refuse(written, fits, f"it could be a number or a date. {remedy}")
    return values


def check_midnight(seconds: pd.Series) -> None:
    """Refuse one series' clock times if they run in order except for jumps back past midnight."""
    steps = seconds.dropna().diff()
    back = steps[steps < 0]
    if len(back) and back.max() < -dates.DAY / 2 and seconds.max() < dates.DAY:
        raise InputError(
            f"The times of {seconds.name!r} seem to cross midnight at "
            f"{row_name(seconds.index, back.index[0])}. Add "
            "the dates, or write 01:30 as 25:30. If they are times of day, sort the rows."
        )
