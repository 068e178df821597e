"""Read dates and clock times. pandas is given a format: the user's, or each of those here."""

import re
from functools import reduce

import pandas as pd

from fitlimits.errors import InputError
from fitlimits.tables.cells import refuse, refuse_value

DAY = 86400

# The formats of a day or a month, once its fields are parted by spaces.
_CERTAIN = ("%Y %m %d", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%Y %m", "%m %Y", "%b %Y", "%Y %b")
_DAY_FIRST = ("%d %m %Y", "%d %m %y", "%d %b %y")
_MONTH_FIRST = ("%m %d %Y", "%m %d %y", "%d %b %y")
_YEAR_FIRST = ("%y %m %d", "%y %b %d")  # never chosen: 32 Feb 24 is a slip, not a day of 2032

YEAR, MONTH, DAY_OF_MONTH = r"(?:1[7-9]|2[01])\d\d", "(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
_NAME = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_RESPELLINGS = (
    (r"^(\d+)\.0$", r"\1"),  # pandas makes floats of whole numbers beside a blank
    (r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b[.,]*| \(.*\)$", ""),  # a weekday; a zone's name
    (r"(\d)(?:st|nd|rd|th)(?: of)?", r"\1"),  # 1st of March
    ("[\\s\u00a0\u202f]+", " "),
    (r"^ ?([a-z]{3} \d\d?) (\d\d:.*) (\d{4})$", r"\1 \3 \2"),  # Jan 31 14:30:05 2024
    (r"^(\d\d?:[\d:]+(?: ?[ap]m)?),? (.*\d)$", r"\2 \1"),  # 14:30 31 Jan 2024
    (rf"[-/., ]*({_NAME})[a-z]{{0,6}}[-/., ]*", r"-\1-"),  # 1 March 2024 becomes 1-mar-2024
    # 20240131T1430, and 202401311430 if it is no Unix time, as 1701011400 is
    (rf"^({YEAR})({MONTH})({DAY_OF_MONTH})([-t_, ]|$)", r"\1-\2-\3\4"),
    (rf"^(19\d\d|20\d\d)({MONTH})({DAY_OF_MONTH})((?:\d\d){{1,3}})$", r"\1-\2-\3 \4"),
)
DATE = (  # the start of a cell that is meant as a date, with three fields or two
    rf"(?:\d{{1,4}}[-/.](?:\d\d?|{_NAME})[-/.]|-{_NAME}-\d\d?[-/., ]+)\d{{1,4}}"
    rf"|(?:\d{{4}}[-/](?:\d\d?|{_NAME}-)|(?:\d\d?/|-{_NAME}-)\d{{4}})$"
)
_HALF = r"(?: ?(?P<half>[ap])\.?m\.?)?"
_MOMENT = (
    rf"^(?P<day>{DATE})(?:(?:[t_ ]|, | at | ?- ?(?=\d\d?:))(?!\d\d? ?[+-])"  # but not 10-15
    rf"(?P<h>\d\d?)[:h]?(?:(?P<m>[0-5]\d)(?::?(?P<s>[0-5]\d(?:[.,]\d+)?))?)?{_HALF}"
    r" ?(?P<zone>z|utc|gmt|(?:utc|gmt)? ?(?P<sign>[+-])"
    r"(?P<zone_h>0\d|1[0-4]|\d(?!\d)):?(?P<zone_m>00|30|45)?)?)?$"  # but not +130
)
# Excel hands over 25:30 as "1 day, 1:30:00", or with some formats as "1900-01-01 01:30:00".
_CLOCK = (
    r"^(?:(?:1900-01-|(?=\d+ day))(?P<d>\d{1,6})(?: days?,?)? )?"
    rf"(?P<h>\d{{1,9}}):(?P<m>[0-5]\d)(?::(?P<s>[0-5]\d(?:[.,]\d+)?))?{_HALF}$"
)
_REMEDY = "Give its --date-format, such as '%d/%m/%Y %H:%M', '%m/%d/%Y' or '%y-%b-%d'."


def plain(cells: pd.Series) -> pd.Series:
    """Return text in lower case, with single spaces, short month names and no weekday."""
    cells = cells.str.lower()
    for written, usual in _RESPELLINGS:
        cells = cells.str.replace(written, usual, regex=True)
    return cells.str.strip()


def clock_seconds(cells: pd.Series) -> pd.Series:
    """Return the seconds of `plain` clock times or durations, and NaN for any other cell."""
    parts = cells.str.extract(_CLOCK)
    return (DAY * parts["d"].astype(float).fillna(0) + _seconds(parts)).where(parts["h"].notna())


def _seconds(parts: pd.DataFrame) -> pd.Series:
    """Add up the hours h, minutes m and seconds s. `half` is a or p on a 12-hour clock."""
    h, m, s = (parts[name].fillna("0").str.replace(",", ".").astype(float) for name in "hms")
    h = h.where(parts["half"].isna(), h[h <= 12] % 12 + 12 * (parts["half"] == "p"))
    return 3600 * h + 60 * m + s


def by_shape(cells: pd.Series, written: pd.Series) -> pd.Series:
    """Return the moments that `plain` cells stand for. Messages quote the cells as `written`."""
    parts = cells.str.extract(_MOMENT)
    if (unknown := parts["day"].isna() | ~((seconds := _seconds(parts)) <= DAY)).any():
        refuse_value(written, unknown, f"it is not a date and time of a known shape. {_REMEDY}")
    if (zoned := parts["zone"].notna()).nunique() > 1:
        refuse(written, zoned != zoned.iloc[0], "give a time zone in every row, or in none.")
    zones = parts[["zone_h", "zone_m"]].astype(float).fillna(0) @ [3600, 60]
    seconds -= zones.mask(parts["sign"] == "-", -zones)
    days = _days(parts["day"].str.replace("[-/., ]+", " ", regex=True).str.strip(), written)
    moments = days + pd.to_timedelta((seconds * 1e6).round(), unit="us")
    return moments.dt.tz_localize("UTC" if zoned.any() else None)


def _days(fields: pd.Series, written: pd.Series) -> pd.Series:
    """Read the column in each order of day, month and year, and refuse it if two orders fit."""
    certain = _filled(pd.Series(pd.NaT, fields.index, "datetime64[us]"), fields, _CERTAIN)
    orders = [_filled(certain, fields, order) for order in (_DAY_FIRST, _MONTH_FIRST)]
    days, other = sorted(orders, key=pd.Series.count, reverse=True)
    if days.hasnans:
        problem = "it is no date that exists, or has another order of day, month and year"
        refuse(written, days.isna(), f"{problem}. {_REMEDY} For numbers, add --x-type number.")
    year_first = _filled(certain, fields, _YEAR_FIRST)
    for rival in [other] if _is_in_sequence(days, year_first) else [other, year_first]:
        if not rival.hasnans and (differs := rival != days).any():
            both = " or ".join(f"{one[differs].iloc[0]:%d %B %Y}" for one in (days, rival))
            refuse(written, differs, f"it could be {both}. {_REMEDY}")
    iso = fields.str.match(r"\d{4} \d+ ")
    if days[iso].dt.day.max() <= 12 < days[certain.isna()].dt.day.min():
        problem = "a spreadsheet seems to have swapped its day and month. Import the dates as text."
        refuse(written, iso, problem)
    years, short = days.dt.year, ~fields.str.contains(r"\d{4}")
    if (doubtful := short & (years.between(2040, 2068) | (years > years.min() + 50))).any():
        refuse(written, doubtful, f"its century is in doubt. Write the year in full. {_REMEDY}")
    return days


def _filled(days: pd.Series, fields: pd.Series, formats: tuple[str, ...]) -> pd.Series:
    """Return `days`, with each NaT replaced by its `fields` in the first format that fits them."""
    for form in formats:
        days = days.fillna(pd.to_datetime(fields[days.isna()], format=form, errors="coerce"))
    return days


def _is_in_sequence(days: pd.Series, rival: pd.Series) -> bool:
    """Return whether the whole column shows that 31-Jan-24 is not 24 January 2031, its `rival`.

    Ten or more `days` must go back in time under half as often. As rows may be sorted by season,
    they must also be firsts of months, or else reach a month's end and span less time.
    """
    steps = [reading.diff().dt.days for reading in (days, rival)]
    own, other = (min((step < 0).sum(), (step > 0).sum()) for step in steps)
    dense = days.dt.day.max() >= 28 and days.max() - days.min() < rival.max() - rival.min()
    return days.nunique() >= 10 and 2 * own < other and (dense or days.dt.is_month_start.all())


def by_format(columns: pd.DataFrame, form: str) -> pd.Series:
    """Return the moments in text `columns`, which joined by spaces have the strptime `form`."""
    pieces = [column.str.replace(r"^(\d+)\.0$", r"\1", regex=True) for _, column in columns.items()]
    if len(parts := form.split()) == len(pieces):
        pieces = list(map(_with_lost_zeros, pieces, parts))
    cells = reduce(lambda left, right: left + " " + right, pieces).rename(" ".join(columns))
    try:
        moments = pd.to_datetime(cells, format=form, errors="coerce", utc="%z" in form.lower())
    except (ValueError, re.error) as error:
        raise InputError(f"--date-format {form!r} cannot be used: {error}") from None
    if (wrong := moments.isna() | cells.isin(["now", "today"])).any():  # pandas knows these words
        problem = f"it does not fit --date-format {form!r}. The date's columns must be named first."
        if "%y" in form.lower():
            problem += " A year needs two digits for %y and four for %Y, so write 1 as 01 or 2001."
        refuse_value(cells, wrong, problem)
    if "%y" in form and moments.dt.year.min() < 2000 and (late := moments.dt.year >= 2040).any():
        refuse(cells, late, "%y would put it after the year 2039. Write the year in full.")
    if "%y" not in form.lower() and moments.dt.month.diff().min() < -6:
        raise InputError(f"--date-format {form!r} has no year, and the dates seem to span two.")
    return moments


def _with_lost_zeros(cells: pd.Series, form: str) -> pd.Series:
    """Restore what was lost in saving digits as a number: 100 is 01:00, and 1871.1 is October."""
    if re.fullmatch("(%[YymdjHMS]){2,}", form):
        return cells.str.zfill(len(pd.Timestamp(0).strftime(form)))
    if form == "%Y.%m" and not cells.str.endswith(".10").any():
        if not cells.str.contains(r"\.[2-9]$").any():
            return cells.str.ljust(7, "0")
        if cells.str.contains(r"\.1[12]$").any():
            refuse(cells, cells.str.contains(r"\.1\d?$"), "here .1 is both January and October.")
    return cells
