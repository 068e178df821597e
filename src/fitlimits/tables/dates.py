"""Read dates. pandas is always given a format: the user's, or each of those listed here."""

import re

import pandas as pd

from fitlimits.errors import InputError
from fitlimits.tables.cells import refuse, refuse_value

DAY = 86400

# The formats of a day, once its fields are parted by spaces. Those of ORDERS rival one another.
CERTAIN = ("%Y %m %d", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%Y %m", "%m %Y", "%b %Y", "%Y %b")
ORDERS = {
    "day": ("%d %m %Y", "%d %m %y", "%d %b %y"),
    "month": ("%m %d %Y", "%m %d %y", "%d %b %y"),
    "year": ("%y %m %d", "%y %b %d"),  # never chosen: 32 Feb 24 is a slip, not a day of 2032
}
Order = str | None  # a key of ORDERS, if the cells settle it

_NAME = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_RESPELLINGS = (
    (r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b[.,]*| \(.*\)$", ""),  # a weekday; a zone's name
    (rf"({_NAME})[a-z]{{0,6}}\.?|(\d)(?:st|nd|rd|th)(?: of)?", r"\1\2"),  # 1st of March
    ("[\\s\u00a0\u202f]+", " "),
    (r"^ ?([a-z]{3} \d\d?) (\d\d:.*) (\d{4})$", r"\1 \3 \2"),  # Jan 31 14:30:05 2024
    (r"^(\d\d?:[\d:]+(?: ?[ap]m)?),? (.*\d)$", r"\2 \1"),  # 14:30 31 Jan 2024
    (r"^(\d{4})(\d\d)(\d\d)([t_ ])", r"\1-\2-\3\4"),  # 20240131T1430
)
_GAP = r"(?:[-/ ]|[.,] ?)"
_DAY = (  # 2024-01-31 and 1/31/24; 31-Jan-24 and 2024-Jan-31; Jan 31, 2024
    rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d{{1,4}}{_GAP}?{_NAME}{_GAP}?\d{{1,4}}"
    rf"|{_NAME}{_GAP}\d\d?{_GAP}\d{{4}}"
)
_MONTH = rf"\d{{4}}[-/]\d\d?|\d\d?/\d{{4}}|{_NAME}{_GAP}\d{{4}}|\d{{4}}{_GAP}{_NAME}"
LIKE_A_DATE = rf"(?:{_DAY}|{_MONTH})(?:$|[^\d.])"
_MOMENT = (
    rf"^(?P<day>{_DAY}|(?:{_MONTH})$)(?:(?:[t_ ]|, | at | ?- ?(?=\d\d?:))"
    r"(?P<time>(?:\d\d?[:h]\d\d|\d{4})(?::?\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?"  # 14:30:05.2, 1430
    r"|\d\d?(?: ?[ap]\.?m\.?|h)?(?= ?(?:z|utc|gmt)?$))"  # 14, 2 pm; but not 10-15
    r" ?(?P<zone>z|utc|gmt|(?:utc|gmt)? ?(?P<sign>[+-])"
    r"(?P<hours>0\d|1[0-4]|\d(?!\d)):?(?P<minutes>00|30|45)?)?)?$"  # but not +130
)
# Excel hands over 25:30 as "1 day, 1:30:00", or with some formats as "1900-01-01 01:30:00".
_CLOCK = (
    r"^(?:(?:1900-01-|(?=\d+ day))(\d{1,6})(?: days?\.?)? )?"
    r"(\d{1,9}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?: ?([ap])\.?m\.?)?$"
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
    codes, distinct = pd.factorize(cells.str.replace(",", "."))
    parts = pd.Series(distinct).str.extract(_CLOCK)
    days, hours, minutes, seconds = (parts[i].astype(float) for i in range(4))
    hours = hours.where(parts[4].isna(), hours[hours <= 12] % 12 + 12 * (parts[4] == "p"))
    seconds = DAY * days.fillna(0) + 3600 * hours + 60 * minutes + seconds.fillna(0)
    return pd.Series(seconds.to_numpy()[codes], cells.index)


def by_shape(cells: pd.Series, written: pd.Series, order: Order) -> tuple[pd.Series, Order]:
    """Return the moments that the `plain` cells stand for, and their order of day and month.

    `order` is that order if it is known already. Messages quote the cells as `written`.
    """
    parts = cells.str.extract(_MOMENT)
    times = parts["time"].fillna("0").str.replace(r"^(\d\d?)h?([ apm.]*)$", r"\1:00\2", regex=True)
    times = times.str.replace(r"^(\d\d)(\d\d)(\d\d)", r"\1:\2:\3", regex=True)
    seconds = clock_seconds(times.str.replace(r"^(\d\d?)h?(\d\d)", r"\1:\2", regex=True))
    if (unknown := parts["day"].isna() | ~(seconds <= DAY)).any():
        refuse_value(written, unknown, f"it is not a date and time of a known shape. {_REMEDY}")
    if (zoned := parts["zone"].notna()).nunique() > 1:
        refuse(written, zoned != zoned.iloc[0], "give a time zone in every row, or in none.")
    zones = 3600 * parts["hours"].astype(float) + 60 * parts["minutes"].astype(float).fillna(0)
    seconds -= zones.mask(parts["sign"] == "-", -zones).fillna(0)
    fields = parts["day"].str.replace(r"(\d+|[a-z]+)[-/., ]*", r"\1 ", regex=True).str.strip()
    days, order = _days(fields, written, order)
    moments = days + pd.to_timedelta((seconds * 1e6).round(), unit="us")
    return moments.dt.tz_localize("UTC" if zoned.any() else None), order


def _days(fields: pd.Series, written: pd.Series, order: Order) -> tuple[pd.Series, Order]:
    """Read the column in each order of day, month and year, and refuse it if two orders fit."""
    certain = _in_any(fields, CERTAIN)
    read = {key: certain.fillna(_in_any(fields[certain.isna()], ORDERS[key])) for key in ORDERS}
    key = order or max(("day", "month"), key=lambda key: read[key].count())
    if (days := read[key]).isna().any():
        problem = "it is no date that exists, or has another order of day, month and year"
        refuse(written, days.isna(), f"{problem}. {_REMEDY} For numbers, add --x-type number.")
    for other, rival in read.items():
        if order or rival.isna().any() or rival.equals(days):
            continue
        if other != "year" or not _is_in_sequence(days, rival):
            both = " or ".join(f"{one[rival != days].iloc[0]:%d %B %Y}" for one in (days, rival))
            refuse(written, rival != days, f"it could be {both}. {_REMEDY}")
    as_iso, as_text = days[fields.str.match(r"\d{4} \d+ ")], days[certain.isna()]
    if as_iso.dt.day.max() <= 12 < as_text.dt.day.min() and not order:
        problem = "a spreadsheet seems to have swapped its day and month. Import the dates as text."
        refuse(written, fields.index.isin(as_iso.index), problem)
    years, short = days.dt.year, ~fields.str.contains(r"\d{4}")
    if (doubtful := short & (years.between(2040, 2068) | (years > years.min() + 50))).any():
        refuse(written, doubtful, f"its century is in doubt. Write the year in full. {_REMEDY}")
    return days, key if (as_text.dt.day != as_text.dt.month).any() else None


def _in_any(fields: pd.Series, formats: tuple[str, ...]) -> pd.Series:
    days = pd.Series(pd.NaT, fields.index, "datetime64[us]")
    for form in formats:
        if days.hasnans:
            days = days.fillna(pd.to_datetime(fields, format=form, errors="coerce"))
    return days


def _is_in_sequence(days: pd.Series, rival: pd.Series) -> bool:
    """Return whether the order of the rows shows that 31-Jan-24 is not 24 January 2031.

    `days` must go back in time under half as often as `rival`. Monthly data with the year first,
    sorted by month, would pass too, were it not that their last field never changes.
    """
    steps = [reading.diff().dt.days for reading in (days, rival)]
    own, other = (min((step < 0).sum(), (step > 0).sum()) for step in steps)
    full_months = days.dt.day.max() >= 28 or days.dt.year.nunique() > 1
    return days.nunique() >= 10 and 2 * own < other and full_months


def by_format(columns: pd.DataFrame, written: pd.Series, form: str) -> pd.Series:
    """Return the moments in text `columns`, which joined by spaces have the strptime `form`."""
    pieces = [column.str.replace(r"^(\d+)\.0$", r"\1", regex=True) for _, column in columns.items()]
    if len(parts := form.split()) == len(pieces):
        pieces = list(map(_with_lost_zeros, pieces, parts))
    cells = pieces[0].str.cat(pieces[1:], sep=" ") if pieces[1:] else pieces[0]
    try:
        moments = pd.to_datetime(cells, format=form, errors="coerce", utc="%z" in form.lower())
    except (ValueError, re.error) as error:
        raise InputError(f"--date-format {form!r} cannot be used: {error}") from None
    if (wrong := moments.isna() | cells.isin(["now", "today"])).any():  # pandas knows these words
        problem = f"it does not fit --date-format {form!r}. The date's columns must be named first."
        refuse_value(written, wrong, problem)
    if "%y" in form and moments.dt.year.min() < 2000 and (late := moments.dt.year >= 2040).any():
        refuse(written, late, "%y would put it after the year 2039. Write the year in full.")
    if (
        re.search("%[djmbB]", form)
        and "%y" not in form.lower()
        and moments.dt.month.diff().min() < -6
    ):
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
