import pytest
from hypothesis import given
from hypothesis import strategies as st

from fitlimits.oracle.deviance import CHANCE
from fitlimits.oracle.share import share_interval


def test_known_oracle_leaves_the_models_own_margin():
    oracle = (CHANCE - 0.5,) * 2
    assert share_interval(CHANCE - 0.4, 0.1, oracle, oracle) == pytest.approx((0.6, 1.0))


@given(st.floats(0, 3), st.floats(0, 1), st.lists(st.floats(0, 1.38), min_size=4, max_size=4))
def test_interval_holds_the_share_at_both_bounds(deviance, error, ends):
    low, lower, upper, high = sorted(ends)
    interval = share_interval(deviance, error, (lower, upper), (low, high))
    for oracle in lower, upper:
        assert interval[0] - 1e-6 <= (CHANCE - deviance) / (CHANCE - oracle) <= interval[1] + 1e-6
