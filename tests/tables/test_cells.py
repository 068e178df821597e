import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fitlimits import InputError
from fitlimits.tables.cells import identifiers, labels, numbers
from fitlimits.tables.writer import write_csv


@pytest.mark.parametrize(
    "cells",
    [
        ["1234.5", "-0.25", ""],
        ["1234,5", "−0,25", "NA"],
        ["1,234.5", "-2.5e-1", "n/a"],
        ["1.234,5", "-0,25", "NaN"],
        ["1 234,5", "-,25", None],
    ],
)
def test_spellings_of_numbers(cells):
    np.testing.assert_array_equal(numbers(pd.Series(cells)), [1234.5, -0.25, np.nan])


@given(st.lists(st.floats(-1e99, 1e99), min_size=1))
def test_numbers_keep_every_bit(values):
    assert list(numbers(pd.Series(map(repr, values)))) == values


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["7", "1,234"], "decimals or thousands. Add --decimal"),
        (["0.5", "0,5"], "one decimal mark"),
        (["1", "inf"], "plain"),
        (["1.234", "1.234.567"], "plain"),
    ],
)
def test_doubtful_numbers_name_the_row(cells, cause):
    with pytest.raises(InputError, match=f"Row 1 of column 'y'.*{cause}"):
        numbers(pd.Series(cells, name="y"))


def test_labels_ignore_case_and_spelling():
    assert list(labels(pd.Series([" Yes", "YES", "1.0", 1]))) == ["yes", "yes", "1", "1"]


def test_labels_with_underscores_are_no_numbers():
    assert labels(pd.Series(["1_11", "11_1", "111"])).nunique() == 3


def test_csv_keeps_text_from_running(tmp_path):
    write_csv(pd.DataFrame({"@a": ["=1+1", "-2", "a\r=1"], "b": -1.5}), tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(newline="") as file:
        assert [row[0] for row in csv.reader(file)] == ["'@a", "'=1+1", "-2", "a\r=1"]


def test_an_accent_is_the_same_however_it_is_stored():
    assert list(identifiers(pd.Series(["\u00e9", " e\u0301", "e"]))) == ["é", "é", "e"]
