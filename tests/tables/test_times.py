import numpy as np
import pandas as pd
import pytest

from fitlimits import InputError
from fitlimits.tables.times import positions


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-02", "2024-01-31", "2024-02-01"],
        ["02/01/2024", "31/01/2024", "01/02/2024"],
        ["1/2/24", "1/31/24", "2/1/24"],
        ["02.01.2024 09:30", "31.01.2024 09:30", "2024-02-01 09:30"],
        ["Jan 2, 2024", "31-Jan-24", "1 February 2024"],
        ["2024-01-02T01:00+01:00", "2024-01-31T00:00Z", "2024-01-31T19:00-05:00"],
        ["2024-01-02 01:00 GMT+1", "2024-01-31 02:00 UTC+0200", "2024-02-01 00:00 GMT"],
        ["2024-01-02 2:30 p.m.", "2024-01-31 14h30", "2024-02-01 1430"],
        [20240102, 20240131, 20240201],
        [20240102.0, 20240131.0, 20240201.0],
        [202401020930, 202401310930, 202402010930],
        ["02/01/24", "31/01/24", "01/02/24"],
        ["02-01-24", "31-01-24", "01-02-24"],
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
        (["01/02/2024", "01/03/2024"], "day or month"),
        (["13/02/2024", "02/14/2024"], "day or month"),
        (["24/01/02", "24/01/31", "24/02/01"], "first or last"),
        (["24-01-02", "24-01-31", "24-02-01"], "first or last"),
        (["13/02/2024", "30/02/2024"], "'30/02/2024': it is not a date"),
        (["22/01/01", "23/02/01", "24/03/01"], "first or last"),
        (["15-Jan-01", "15-Jan-55", "15-Jan-99"], "century"),
        (["Jan-24", "Feb-24"], "a date like"),
        (["2024-01-01", "2024-01-02", "soon"], "this is none"),
        (["2024-01-01", "2024-02-30"], "not a date"),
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


@pytest.mark.parametrize("time", ["10-15", "10-05", "10-15-30", "10.15", "10:00-15", "10:00 EST"])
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
    with pytest.raises(InputError, match="this is none"):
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
    assert list(positions(pd.Series(cells, name="x")).place(pd.DataFrame({"x": new}))) == expected
