from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fitlimits import InputError
from fitlimits.tables.times import read_axes


def axis_of(columns, **options):
    (axis,) = read_axes(pd.DataFrame(columns), list(columns), **options).values()
    return axis


def positions(cells, x_type=None):
    return axis_of({"x": cells}, x_type=x_type)


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-02", "2024-01-31", "2024-02-01"],
        ["02/01/2024", "31/01/2024", "01/02/2024"],
        ["1/2/24", "1/31/24", "2/1/24"],
        ["02.01.2024 09:30", "31.01.2024 09:30", "2024-02-01 09:30"],
        ["Jan 2, 2024", "31-Jan-2024", "1 February 2024"],
        ["2024-01-02T01:00+01:00", "2024-01-31T00:00Z", "2024-01-31T19:00-05:00"],
        ["2024-01-02 01:00 GMT+1", "2024-01-31 02:00 UTC+0200", "2024-02-01 00:00 GMT"],
        ["2024-01-02 2:30 p.m.", "2024-01-31 14h30", "2024-02-01 1430"],
        ["Tue Jan  2 09:30:00 2024", "09:30 31 Jan 2024", "20240201-09:30"],
        [20240102, 20240131, 20240201],
        [20240102.0, 20240131.0, 20240201.0],
        [202401020930, 202401310930, 202402010930],
        ["2nd of January 2024", "Wed 31st Jan. 2024", "2024-Feb-1"],
        ["2024-01-01 24:00", "2024-01-31 0", "2024-02-01 12 am"],
        pd.to_datetime(["2024-01-02", "2024-01-31", "2024-02-01"]).astype("timestamp[s][pyarrow]"),
        pd.to_datetime(["2024-01-02", "2024-01-31", "2024-02-01"]),
    ],
)
def test_spellings_of_dates(cells):
    axis = positions(pd.Series(cells))
    assert (list(axis.values), axis.unit) == ([0, 29, 30], "days")


def test_clock_times_are_seconds():
    axis = positions(pd.Series(["0:01", "1:00:01.5", "12:01 AM", "1:00 pm"]))
    assert (list(axis.values), axis.unit) == ([60, 3601.5, 60, 46800], "seconds")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["01/02/2024", "01/03/2024"], "01 February 2024 or 02 January 2024"),
        (["13/02/2024", "02/14/2024"], "another order"),
        (["24/01/02", "24/01/31", "24/02/01"], "could be"),
        (["24-01-02", "24-01-31", "24-02-01"], "could be"),
        (["13/02/2024", "30/02/2024"], "'30/02/2024': it is no date"),
        (["22/01/01", "23/02/01", "24/03/01"], "could be"),
        (["15-Jan-01", "15-Jan-55", "15-Jan-99"], "century"),
        (["1/31/60", "2/28/60"], "century"),
        (["24-Jan-01", "24-Jan-02", "24-Jan-03"], "24 January 2001 or 01 January 2024"),
        (["31 Jan 24", "32 Feb 24"], "'32 Feb 24': it is no date"),
        ([20240130, 20240131, 20240132], "'20240132': it is not a date"),
        (["1871.01", "1871.02", "1871.12"], "--date-format such as %Y.%m"),
        ([1871.09, 1871.1, 1872.01], "--date-format such as %Y.%m"),
        (["11.2023", "12.2023", "01.2024"], "--date-format such as %m.%Y"),
        ([240130, 240131, 240201], "--date-format such as %y%m%d"),
        (["013124", "020124", "020324"], "--date-format such as %m%d%y"),
        ([30012024, 31012024, 1022024], "--date-format such as %d%m%Y"),
        (["2024-12-01 00:00:00", "13/01/2024", "14/01/2024"], "swapped its day and month"),
        (["Jan-24", "Feb-24"], "a date like"),
        (["2024-01-01", "2024-01-02", "soon"], "known shape"),
        (["2024-01-01", "2024-02-30"], "no date"),
        (["2024-01-01 10:00Z", "2024-01-02 10:00"], "time zone"),
    ],
)
def test_doubtful_dates_name_the_cause(cells, cause):
    with pytest.raises(InputError, match=cause):
        positions(pd.Series(cells))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [([202312, 202401], ([0, 31], "days")), ([200001, 200002], ([200001, 200002], None))],
)
def test_six_digits_are_months_only_across_years(cells, expected):
    axis = positions(pd.Series(cells))
    assert (list(axis.values), axis.unit) == expected


DAYS = ["%Y-%m-%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y", "%d-%b-%Y", "%d%b%Y", "%a, %B %d, %Y"]
TIMES = [" %H:%M:%S", "T%H%M%SZ", " %I:%M:%S %p", "_%H:%M:%S.000 -08", " %H:%M:%S,0 GMT+0530"]


@pytest.mark.parametrize("day", DAYS)
@pytest.mark.parametrize("time", TIMES)
def test_written_moments_read_back(day, time):
    seconds = np.random.default_rng(0).integers(0, 10**9, 40)
    written = pd.Series(pd.to_datetime(seconds, unit="s").strftime(day + time))
    assert np.array_equal(positions(written).values, (seconds - seconds.min()) / 86400)


@pytest.mark.parametrize(
    "time",
    ["10-15", "10-05", "10-15-30", "10.15", "10:00-15", "10:00 EST", "10:00+130", "14:30 am"],
)
def test_a_time_of_no_listed_shape_is_refused(time):
    with pytest.raises(InputError, match="known shape"):
        positions(pd.Series([f"2024-01-31 {time}", f"2024-02-01 {time}"]))


def test_x_type_settles_digits():
    digits = pd.Series([200001, 200101])
    assert "--x-type number" in positions(digits).warnings[0]
    for x_type, values in ("number", [200001, 200101]), ("date", [0, 366]):
        axis = positions(digits, x_type)
        assert (list(axis.values), axis.warnings) == (values, [])
    assert list(positions(pd.Series([2000, 2001]), "date").values) == [0, 366]
    with pytest.raises(InputError, match="known shape"):
        positions(pd.Series([1, 2]), "date")


@pytest.mark.parametrize(
    ("cells", "new", "expected"),
    [
        (["31/01/2024", "02/02/2024"], ["01/02/2024", "2024-01-30 12:00"], [1, -0.5]),
        (pd.to_datetime(["2024-01-31", "2024-02-02"]), ["2024-02-03"], [3]),
        (["2024-01-31", "2024-02-02"], pd.to_datetime(["2024-01-01"]), [-30]),
        ([202312, 202401], [202311], [-30]),
        (["10:00", "11:00"], ["9:30"], [34200]),
        (["1", "2"], [200001, 200101], [200001, 200101]),
    ],
)
def test_further_values_are_placed_as_the_column_is(cells, new, expected):
    assert list(axis_of({"x": cells}).place(pd.DataFrame({"x": new}))) == expected


def test_further_values_of_another_kind_are_refused():
    for new in "10:00", "2024-01-31 10:00Z":
        with pytest.raises(InputError, match=f"Row 0 of column 'x' is '{new}'"):
            axis_of({"x": ["2024-01-31", "2024-02-02"]}).place(pd.DataFrame({"x": [new]}))


ORDERS = [
    separator.join(fields)
    for separator in "-/. "
    for year in ("%Y", "%y")
    for month in ("%m", "%b")
    for fields in ([year, month, "%d"], ["%d", month, year], [month, "%d", year])
]
SPELLINGS = [
    *ORDERS,
    "%Y%m%d",
    "%y%m%d",
    "%d%m%Y",
    "%m%d%Y",
    "%d%m%y",
    "%m%d%y",
    "%d%b%y",
    "%A %d %B %Y",
    "%B %d, %Y",
]


@pytest.mark.slow
@settings(max_examples=100)
@given(
    st.sampled_from(SPELLINGS),
    st.dates(date(1950, 1, 1), date(2031, 12, 31)) | st.dates(date(2001, 1, 1), date(2012, 12, 31)),
    st.sampled_from(["D", "3D", "W", "MS", "ME", "QS", "100D"]),
    st.integers(5, 60),
    st.sampled_from(["forwards", "backwards", "shuffled"]),
)
def test_dates_come_back_as_the_same_days_or_are_refused(spelling, first, step, count, order):
    days = pd.Series(pd.date_range(first, periods=count, freq=step))
    days = {"forwards": days, "backwards": days[::-1]}.get(
        order, days.sample(frac=1, random_state=0)
    )
    try:
        axis = positions(days.dt.strftime(spelling))
    except InputError as error:
        assert "--date-format" in str(error)
    else:
        # Digits in even steps stay numbers, since their distances are in proportion anyway.
        assert axis.unit or np.ptp(np.diff(np.sort(axis.values))) == 0
        assert not axis.unit or list(axis.start + pd.to_timedelta(axis.values, "D")) == list(days)


@pytest.mark.parametrize("step", ["D", "W", "MS"])
def test_two_digit_years_are_read_last_but_never_first(step):
    days = pd.Series(pd.date_range("2001-01-01", periods=200, freq=step))
    for last, first in ("%d-%b-%y", "%y-%b-%d"), ("%d/%m/%y", "%y/%m/%d"):
        if step != "MS" or "%b" in last:  # 01/02/01 could also have its month first
            assert list(positions(days.dt.strftime(last)).values) == list((days - days[0]).dt.days)
        for key in "%Y", "%m", "%m%d":  # in time, by month, and by day of the year
            rows = days.iloc[days.dt.strftime(key).argsort(kind="stable")]
            with pytest.raises(InputError, match="--date-format"):
                positions(rows.dt.strftime(first))


@pytest.mark.parametrize(
    "cells",
    [
        [2001.5, 2002.5, 2003.5],
        [2000.9, 2001.0, 2001.1],
        [100101, 110101, 120101],
        [1701010800, 1701011400, 1701012300],  # Unix times, and not hours of the year 1701
        [40101, 40102, 40105],  # Excel's serial days
    ],
)
def test_plain_numbers_near_dates_stay_numbers(cells):
    assert list(positions(pd.Series(cells)).values) == cells


@pytest.mark.parametrize(
    ("columns", "date_format", "days"),
    [
        ({"a": ["05/02/2023", "06/02/2023"]}, "%m/%d/%Y", 31),
        ({"a": ["05/02/2023", "06/02/2023"]}, "%d/%m/%Y", 1),
        ({"a": ["20230514:0000", "20230514:0600"]}, "%Y%m%d:%H%M", 0.25),
        ({"a": ["2024-03-31 00:00+0100", "2024-03-31 07:00+0200"]}, "%Y-%m-%d %H:%M%z", 0.25),
        ({"a": [1871.09, 1871.1]}, "%Y.%m", 30),
        ({"a": ["1871.1", "1871.10"]}, "%Y.%m", 273),
        ({"y": [2024.0, 2024.0], "m": [2, 3], "d": [28, 1]}, "%Y %m %d", 2),
        ({"y": [2024, 2024], "day": [1, 2], "hhmm": [0, 130]}, "%Y %j %H%M", 1 + 1.5 / 24),
        ({"date": ["2023-05-14", "2023-05-15"], "time": ["18:00", "06:00"]}, None, 0.5),
        ({"time": ["6:00", "24:00"], "date": ["2023-05-14 00:00:00"] * 2}, None, 0.75),
    ],
)
def test_formats_and_joined_columns_make_one_axis(columns, date_format, days):
    axis = axis_of(columns, date_format=date_format)
    assert (axis.values[1] - axis.values[0], axis.unit) == (pytest.approx(days), "days")
    assert axis.place(pd.DataFrame(columns)[1:]) == pytest.approx([axis.values[1]])


def test_columns_after_the_date_are_further_axes():
    table = pd.DataFrame({"a": ["1/2/2024", "."], "b": ["6", "7"], "depth": [3, 4]})
    axes = read_axes(table, list(table), missing=".", date_format="%d/%m/%Y %H")
    assert list(axes) == ["a b", "depth"]
    assert axes["a b"].start == pd.Timestamp("2024-02-01 06:00")
    assert list(axes["a b"].values.isna()) == [False, True]


def test_a_format_without_a_day_gives_seconds():
    axis = axis_of({"a": ["01:30", "02:00"]}, date_format="%M:%S")
    assert (list(axis.values), axis.unit) == ([90, 120], "seconds")


@pytest.mark.parametrize(
    ("cells", "date_format", "cause"),
    [
        (["2024-01-31", "today"], "%Y-%m-%d", "'today': it does not fit"),
        (["2024"], "%Q", "cannot be used"),
        (["2024 2024"], "%Y %Y", "cannot be used"),
        (["1/1/60", "1/1/70"], "%d/%m/%y", "year in full"),
        ([1871.1, 1871.2, 1871.11], "%Y.%m", "both January and October"),
        (["31 Dec", "1 Jan"], "%d %b", "no year"),
    ],
)
def test_a_format_that_does_not_settle_the_dates(cells, date_format, cause):
    with pytest.raises(InputError, match=cause):
        axis_of({"a": cells}, date_format=date_format)
