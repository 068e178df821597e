import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from fitlimits import ceiling
from fitlimits.oracle.consistency import consistency, deviance_bounds
from fitlimits.oracle.deviance import expected_deviance


def test_unequal_passes_weigh_each_stimulus_alike(counts):
    assert consistency(counts([9, 9], [1, 1, 0], [0, 0, 1, 0, 0])) == pytest.approx(4 / 9)


def test_interval_for_pairs_is_wilsons():
    expected = binomtest(300, 400).proportion_ci(method="wilson")
    table = pd.DataFrame({"k": np.repeat([0, 1, 2], [150, 100, 150])})
    assert ceiling(table, passes=2, positives="k")[0]["consistency_interval"] == pytest.approx(
        tuple(expected)
    )


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_bounds_hold_for_every_law(atoms):
    mu = np.array(atoms)
    lower, upper = deviance_bounds(1 - 2 * np.mean(mu * (1 - mu)))
    assert lower - 1e-9 <= expected_deviance(mu).mean() <= upper + 1e-9


def test_bounds_at_the_papers_example():
    assert 2000 * np.array(deviance_bounds(0.75)) == pytest.approx([1386.3, 1666.0], abs=0.05)
