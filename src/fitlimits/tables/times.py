"""Read columns of positions, which may be numbers, dates or clock times."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype, is_timedelta64_dtype

from fitlimits.errors import InputError
from fitlimits.tables import dates
from fitlimits.tables.cells import is_missing, numbers, refuse, refuse_value, text
from fitlimits.tables.columns import fold
from fitlimits.tables.missing import Codes, without_codes
from fitlimits.tables.rows import row_name

_YEAR, _MONTH, _DAY = r"(?:1[7-9]|2[01])\d\d", "(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
_NUMBER_OR_DATE = {  # a column of such numbers is refused, since it may be either
    "%Y.%m": rf"{_YEAR}\.(?:0?[1-9]|1[0-2])",
    "%y%m%d": rf"\d\d{_MONTH}{_DAY}",
    "%d%m%Y": rf"(?:{_DAY}|[1-9]){_MONTH}{_YEAR}",
    "%m%d%Y": rf"(?:{_MONTH}|[1-9]){_DAY}{_YEAR}",
}
_EXPECTED = "a plain number, a date like 2024-01-31 or one in --date-format, a time like 14:30"


@dataclass(frozen=True)
class Positions:
    """One axis as floats, NaN where missing. The unit is days for dates and seconds for times."""

    values: pd.Series
    unit: str | None
    column: pd.Series  # the cells as written, for messages
    start: pd.Timestamp | None = None  # the date at position 0
    warnings: list[str] = field(default_factory=list)
    names: tuple[str, ...] = ()  # the columns that it was read from
    date_format: str | None = None
    order: str | None = None  # of day and month, if the column settled it

    def place(self, new: pd.DataFrame) -> np.ndarray:
        """Return the positions of further rows, which have the columns `names`."""
        if self.unit is None:
            return numbers(new[self.names[0]]).to_numpy()
        other = _axis(new[list(self.names)], "date", self.date_format, self.order)
        if other.values.notna().any() and other._kind() != self._kind():
            raise InputError(f"Write the new x as the table does: {self.column.dropna().iloc[0]}.")
        shift = (other.start - self.start) / pd.Timedelta(days=1) if other.start else 0
        return other.values.to_numpy() + shift

    def _kind(self) -> tuple[str | None, bool]:
        return self.unit, bool(self.start and self.start.tz)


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
        both = _axis(table[[*days[0].names, *clocks[0].names]], x_type)
        axes = [both, *(axis for axis in axes if axis.names[0] not in both.names)]
    if {"year", "month"} <= {fold(axis.column.name) for axis in axes}:
        joined = " ".join(["%Y", "%m", "%d", "%H", "%M"][: len(names)])
        axes[0].warnings.append(
            f"Year and month count as separate inputs. For one date, add --date-format '{joined}'."
        )
    return {str(axis.column.name): axis for axis in axes}


def _axis(
    table: pd.DataFrame, x_type: str | None, form: str | None = None, order: str | None = None
) -> Positions:
    """Read one column, or a day and a clock time, or the columns that the format `form` spans."""
    first, *others = (column for _, column in table.items())
    written = first
    if others:
        written = text(first).str.cat(list(map(text, others)), sep=" ").rename(" ".join(table))
    if form and (others or not is_datetime64_any_dtype(first)):
        filled = ~table.apply(is_missing).any(axis=1)
        moments = dates.by_format(table[filled].apply(text), written[filled], form)
        if re.fullmatch(r"([^%]*%[HIMSfp])+[^%]*", form):
            axis = positions((moments - pd.Timestamp("1900")).reindex(table.index))
        else:
            axis = positions(moments.reindex(table.index))
    else:
        axis = positions(first, x_type, order)
        for clock in others:
            axis = replace(axis, values=axis.values + positions(clock).values / dates.DAY)
    return replace(axis, column=written, names=tuple(table), date_format=form)


def positions(column: pd.Series, x_type: str | None = None, order: str | None = None) -> Positions:
    """Read one column by its shape. `order` is that of day and month, if it is known."""
    if is_timedelta64_dtype(column):
        return Positions(column.dt.total_seconds().astype(float), "seconds", column)
    if is_datetime64_any_dtype(column):
        days = ((column - column.min()) / pd.Timedelta(days=1)).astype(float)
        return Positions(days, "days", column, column.min() if days.notna().any() else None)
    small = is_numeric_dtype(column) and not x_type and not (column.dropna() > 1700).all()
    if x_type == "number" or small or (written := text(column)[~is_missing(column)]).empty:
        return Positions(numbers(column), None, column)
    cells, warnings = _digits_as_dates(dates.plain(written), certain=bool(x_type))
    dated, numeric = cells.str.match(dates.LIKE_A_DATE), cells.str.fullmatch(r"[-\d.,]+")
    timed = not dated.all() and cells.str.contains(":").any()
    if timed and (clocks := dates.clock_seconds(cells)).count() > (dated | numeric).sum():
        if clocks.isna().any():
            refuse_value(written, clocks.isna(), "the other cells are times, and this is none.")
        return Positions(clocks.reindex(column.index), "seconds", column)
    if x_type or dated.sum() > (numeric & ~dated).sum():
        moments, order = dates.by_shape(cells, written, order)
        axis = positions(moments.reindex(column.index))
        return replace(axis, column=column, warnings=warnings, order=order)
    values = numbers(column, _EXPECTED)
    steps = np.diff(np.unique(values.dropna())).round(6)
    if len(steps) > 1 and not (np.ptp(steps) == 0 and steps[0] >= 1):  # even steps are no dates
        for form, shape in _NUMBER_OR_DATE.items():
            if (fits := cells.str.removesuffix(".0").str.fullmatch(shape)).all():
                remedy = f"Add --date-format {form} for a date, or else --x-type number."
                refuse(written, fits, f"it could be a number or a date. {remedy}")
    return Positions(values, None, column)


def _digits_as_dates(cells: pd.Series, certain: bool) -> tuple[pd.Series, list[str]]:
    """Put dashes into 202401311430 and 202401 and, if it is `certain` to be a date, after 2024."""
    digits = cells.str.removesuffix(".0")  # pandas makes floats of whole numbers beside a blank
    if certain or digits.str.fullmatch(rf"{_YEAR}{_MONTH}{_DAY}(?:\d\d){{0,3}}").mean() > 0.5:
        cells = digits.str.replace(r"^(\d{4})(\d\d)(\d\d)(\d*)$", r"\1-\2-\3 \4", regex=True)
    months = digits.str.fullmatch(_YEAR + _MONTH)
    if not (certain or (months.all() and digits.str[:4].nunique() > 1)):
        return cells.str.strip(), []
    cells = cells.mask(months, digits.str[:4] + "-" + digits.str[4:]).str.strip()
    warning = (
        f"The digits in column {cells.name!r} are read as years and months. If they are "
        "plain numbers, add --x-type number. If not, --x-type date ends this warning."
    )
    return cells.mask(digits.str.fullmatch(r"[12]\d{3}"), digits + "-01"), [warning] * (not certain)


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
