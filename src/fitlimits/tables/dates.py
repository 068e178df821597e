"""Read dates and clock times. pandas parses a date only if it has one of the shapes listed here."""

import warnings

import pandas as pd

from fitlimits.tables.cells import refuse

DAY = 86400

_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", "(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
MONTH_DIGITS = _YEAR + _MONTH
DATE_DIGITS = rf"{MONTH_DIGITS}{_DAY}(?:(?:[01]\d|2[0-3])(?:[0-5]\d){{0,2}})?"  # down to seconds

_NAME = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_NTH, _GAP = r"\d\d?(?:st|nd|rd|th|\.)?", r"(?:[-/ ]|, ?| of )"
_SHORT_DATE = r"^(\d\d?)[/.-](\d\d?)[/.-](\d{4}|\d\d)$"
_DAYS = (
    r"\d{4}[/.-]\d\d?[/.-]\d\d?",  # 2024-01-31
    MONTH_DIGITS + _DAY,  # 20240131
    r"\d\d?[/.-]\d\d?[/.-](?:\d{4}|\d\d)",  # 31/01/2024, 1/31/24
    rf"{_NTH}{_GAP}?{_NAME}{_GAP}?(?:\d{{4}}|\d\d)",  # 31 Jan 2024, 31-Jan-24
    rf"{_NAME}{_GAP}{_NTH}{_GAP}\d{{4}}",  # January 31, 2024
    rf"\d{{4}}{_GAP}{_NAME}{_GAP}\d\d?",  # 2024-Jan-31
)
_MONTHS = (r"\d{4}[/-]\d\d?", r"\d\d?/\d{4}", rf"{_NAME}{_GAP}\d{{4}}", rf"\d{{4}}{_GAP}{_NAME}")
_HALF = r" ?[ap]\.?m\.?"
_TIMES = (
    rf"(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?(?:{_HALF})?",  # 14:30:05.2, 2:30 pm
    r"(?:[01]\d|2[0-3])[0-5]\d(?:[0-5]\d(?:\.\d+)?)?",  # 1430, 143005
    r"(?:[01]?\d|2[0-3])h[0-5]\d",  # 14h30
    rf"(?:[01]?\d|2[0-3])(?:{_HALF}|h)?(?= ?(?:z|utc|gmt)?$)",  # 14, 2 pm; but not 10-15
)
_ZONE = r"z|utc|gmt|[+-](?:0?\d|1[0-4])(?::?(?:00|30|45))?"
_MOMENT = (
    rf"^(?:(?P<month>{'|'.join(_MONTHS)})|(?P<day>{'|'.join(_DAYS)})"
    rf"(?:(?:[t_ ]|, | at | - )(?P<time>{'|'.join(_TIMES)})(?: ?(?P<zone>{_ZONE}))?)?)$"
)
_RESPELLINGS = (
    (r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b[.,]*| \(.*\)$", ""),  # a weekday; a zone's name
    (r"(?:utc|gmt) ?([+-])", r"\1"),  # or pandas would invert the sign
    ("[\\s\u00a0\u202f]+", " "),
    (r"^ ?([a-z]{3} \d\d?) (\d\d:.*) (\d{4})$", r"\1 \3 \2"),  # Jan 31 14:30:05 2024
    (r"^(\d\d?:[\d:]+(?: ?[ap]m)?),? (.*\d)$", r"\2 \1"),  # 14:30 31 Jan 2024
    (r"^([\d/.-]{8,10}) ?-(\d\d?:\d\d)", r"\1 \2"),  # 2024-01-31-14:30
)
_CLOCK = r"^(\d{1,9}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?: ?([ap])\.?m\.?)?$"
# 25:30 as Excel hands it over: "1 day, 1:30:00", or with some formats "1900-01-01 01:30:00".
_LONG_CLOCK = r"^(?:(\d{1,6}) days?,?|1900-01-(\d\d)) (?=\d\d?:\d\d:\d\d)"
_REMEDY = "Write dates as 2024-01-31, or 2024-01-31 14:30."


def plain(cells: pd.Series) -> pd.Series:
    """Return text in lower case, with single spaces and no weekday, as the shapes expect it."""
    cells = cells.str.lower()
    for written, usual in _RESPELLINGS:
        cells = cells.str.replace(written, usual, regex=True)
    return cells.str.strip()


def clock_seconds(cells: pd.Series) -> pd.Series:
    """Return the seconds of `plain` clock times or durations, and NaN for any other cell."""
    days = cells.str.extract(_LONG_CLOCK).astype(float).sum(axis=1)
    parts = cells.str.replace(_LONG_CLOCK, "", regex=True).str.extract(_CLOCK)
    hours, minutes, seconds = (parts[i].astype(float) for i in range(3))
    hours = hours.where(parts[3].isna(), hours % 12 + 12 * (parts[3] == "p"))
    return DAY * days + 3600 * hours + 60 * minutes + seconds.fillna(0)


def starts_like_a_date(cells: pd.Series) -> pd.Series:
    """Mark the `plain` cells that are meant as dates, whether or not they can be read."""
    return cells.str.match(rf"(?:{'|'.join(_DAYS + _MONTHS)})(?:$|[^\d.])")


def days_since_first(cells: pd.Series, written: pd.Series) -> tuple[pd.Series, pd.Timestamp]:
    """Return the days since the earliest of the `plain` cells, and that moment, in UTC if zoned.

    Messages quote the cells as `written`.
    """
    if not (dated := starts_like_a_date(cells)).all():
        refuse(written, ~dated, f"this column is read as dates, and this is none. {_REMEDY}")
    parts = cells.str.extract(_MOMENT)
    days = parts["day"].fillna(parts["month"])
    if days.isna().any():
        refuse(written, days.isna(), f"it is not a date and time of a known shape. {_REMEDY}")
    if (zoned := parts["zone"].notna()).nunique() > 1:
        refuse(written, zoned != zoned.iloc[0], "give a time zone in every row, or in none.")
    times = " " + parts["time"].str.replace(r"^(\d\d?)h?$", r"\1:00", regex=True)
    zones = " " + parts["zone"].str.upper()
    moments = _month_first(days, written).str.cat([times, zones], na_rep="")
    with warnings.catch_warnings(action="ignore"):  # about the cells that are refused below
        dates = pd.to_datetime(moments, format="mixed", utc=True, errors="coerce")
    if dates.isna().any():
        problem = f"it is not a date that exists. {_REMEDY} For numbers, add --x-type number."
        refuse(written, dates.isna(), problem)
    short = ~days.str.contains(r"\d{4}")
    if short.any() and dates.dt.year.max() - dates.dt.year.min() > 50:
        refuse(written, short, f"its century is in doubt. {_REMEDY}")
    return (dates - dates.min()).dt.total_seconds() / DAY, dates.min().tz_localize(None)


def _month_first(days: pd.Series, written: pd.Series) -> pd.Series:
    """Put the month first in 31/01/2024, if the whole column settles the order of its parts."""
    first, second, last = (part for _, part in days.str.extract(_SHORT_DATE).astype(float).items())
    # 24/01/31 reads both ways. The first field passes for a day only if it varies like one.
    like_days = first.max() - first.min() >= max(15, 3 * (last.max() - last.min()))
    if last.max() <= 31 and second.max() <= 12 and not like_days:
        refuse(written, last.notna(), f"its year could come first or last. {_REMEDY}")
    day_first = (first > 12).any()
    if day_first == (second > 12).any() and (unclear := (first - second).abs() > 0).any():
        problem = f"the column does not settle whether day or month is first. {_REMEDY}"
        refuse(written, unclear, problem)
    # pandas' own option would also turn 2024-01-02 into February.
    return days.str.replace(_SHORT_DATE, r"\2/\1/\3", regex=True) if day_first else days
