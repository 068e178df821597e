"""Read a column of positions, which may be numbers, dates or clock times."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype, is_timedelta64_dtype

from fitlimits.errors import InputError
from fitlimits.tables import dates
from fitlimits.tables.cells import is_missing, numbers, refuse, text
from fitlimits.tables.missing import Codes, without_codes
from fitlimits.tables.rows import row_name


@dataclass(frozen=True)
class Positions:
    """A column as floats, NaN where missing. The unit is days for dates and seconds for times."""

    values: pd.Series
    unit: str | None
    warnings: list[str]
    column: pd.Series
    start: pd.Timestamp | None  # the date at position 0

    @property
    def names(self) -> list[str]:
        """The columns that the positions were read from."""
        return [str(self.column.name)]

    def place(self, new: pd.DataFrame) -> np.ndarray:
        """Return the positions of further rows, which have the columns `names`."""
        cells = new[self.names[0]]
        if self.unit is None:
            return numbers(cells.rename(self.column.name)).to_numpy()
        both = pd.concat([self.column, cells], ignore_index=True).rename(self.column.name)
        values = _read(both.set_axis(both.index - len(self.column)), "date")[0].to_numpy()
        shift = np.nanmin(values[: len(self.column)]) - self.values.min()
        return values[len(self.column) :] - shift


def read_axes(
    table: pd.DataFrame,
    names: list[str],
    missing: Codes = None,
    x_type: str | None = None,
    date_format: str | None = None,
) -> dict[str, Positions]:
    """Return the positions in the named columns, by the name of each axis."""
    if date_format:
        raise InputError("--date-format cannot be used yet.")
    return {name: positions(without_codes(table[name], missing), x_type) for name in names}


def positions(column: pd.Series, x_type: str | None = None) -> Positions:
    """Read a column of positions. `x_type`, "number" or "date", settles what 200101 is."""
    values, unit, start = _read(column, x_type)
    notes, first = [], text(column[values.notna()][:1]).str.removesuffix(".0")
    if unit and not x_type and first.str.fullmatch(dates.MONTH_DIGITS).any():
        notes.append(
            f"The digits in column {column.name!r} are read as years and months. If they are "
            "plain numbers, add --x-type number. If not, --x-type date ends this warning."
        )
    return Positions(values, unit, notes, column, start)


def _read(
    column: pd.Series, x_type: str | None
) -> tuple[pd.Series, str | None, pd.Timestamp | None]:
    if x_type == "number":
        return numbers(column), None, None
    if is_timedelta64_dtype(column):
        return column.dt.total_seconds().astype(float), "seconds", None
    if is_datetime64_any_dtype(column):
        return ((column - column.min()) / pd.Timedelta(days=1)).astype(float), "days", column.min()
    if is_numeric_dtype(column) and not x_type and not (column.dropna() > 190000).all():
        return numbers(column), None, None
    written = text(column)[~is_missing(column)]
    if written.empty:
        return numbers(column), None, None
    cells = _digits_as_dates(dates.plain(written), certain=bool(x_type))
    dated = dates.starts_like_a_date(cells)
    timed = not dated.all() and cells.str.contains(":").any()
    if timed and (clocks := dates.clock_seconds(cells)).notna().mean() > 0.5:
        if clocks.isna().any():
            refuse(
                written, clocks.isna(), "the other cells are times like 14:30, and this is none."
            )
        return clocks.reindex(column.index), "seconds", None
    if x_type or dated.mean() > 0.5:
        days, start = dates.days_since_first(cells, written)
        return days.reindex(column.index), "days", start
    return numbers(column, "a plain number, a date like 2024-01-31, a time like 14:30"), None, None


def _digits_as_dates(cells: pd.Series, certain: bool) -> pd.Series:
    """Part 202401311430 into date and time, and complete a month or, if `certain`, a year."""
    digits = cells.str.removesuffix(".0")  # pandas makes floats of whole numbers beside a blank
    months = digits.str.fullmatch(dates.MONTH_DIGITS)
    if certain or (months.all() and digits.str[:4].nunique() > 1):
        digits = digits.mask(months, digits + "01")
        cells = cells.mask(digits.str.fullmatch(r"[12]\d{3}"), digits + "-01")
    full = digits.str.fullmatch(dates.DATE_DIGITS)
    if not (certain or full.all()):
        return cells
    return cells.mask(full, digits.str[:8] + " " + digits.str[8:].str.ljust(6, "0"))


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
