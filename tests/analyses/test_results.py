import pickle
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

import fitlimits
from fitlimits.analyses.results import GroupResult, Results
from fitlimits.intervals import Interval


@dataclass
class Found(GroupResult):
    ends: Interval | None = None
    interval_counts: list[int] | None = None


def test_a_table_follows_types_and_not_names():
    results = Results([Found({}, ends=Interval(1, 2), interval_counts=[3, 4, 5])], print)
    row = pickle.loads(pickle.dumps(results)).to_frame().iloc[0]
    assert (row["ends.low"], row["ends.high"], row["interval_counts.3"]) == (1, 2, 5)
    assert type(results[0]["ends"]) is list


@pytest.mark.slow
def test_a_constant_x_column_keeps_its_place_in_the_table():
    x = np.arange(12.0)
    table = pd.DataFrame({"depth": 1, "a": x, "b": x * 5 % 12, "y": np.sin(x / 2) + x % 2 / 10})
    for names, constant in (["depth", "a", "b"], 1), (["a", "depth"], 2):
        results = fitlimits.lengthscale(
            table, x=names, y="y", kernel="rbf", trend=None, period=None
        )
        row, a = results.to_frame().iloc[0], names.index("a")
        assert pd.isna(row[f"interval.{constant}"])
        ends = [row[f"interval.{a + 1}.{end}"] for end in ("low", "high")]
        assert ends == results[0]["interval"][a]
