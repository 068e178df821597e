import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.stats import binom

from fitlimits.oracle.calibration import calibrate
from fitlimits.oracle.deviance import CHANCE, expected_deviance
from fitlimits.oracle.sharp import sharp_bounds
from fitlimits.oracle.targets import Model


def totals(counts):
    bounds = sharp_bounds(counts)
    return 2000 * bounds.lower, 2000 * bounds.upper


@pytest.mark.parametrize(
    ("row", "expected"), [([150, 100, 150], (1386.3, 1666.0)), ([10, 80, 310], (1251.0, 1408.5))]
)
def test_pairs(counts, row, expected):
    assert totals(counts(row)) == pytest.approx(expected, abs=0.2)


@pytest.mark.parametrize(
    ("passes", "expected"), [(3, (1386.3, 1666.0)), (4, (1515.3, 1591.8)), (10, (1561.3, 1568.9))]
)
def test_exact_moments(counts, passes, expected):
    mu, weights = (array.ravel() for array in calibrate(Model("logistic"), 0.75).law())
    row = 1000 * binom.pmf(np.arange(passes + 1)[:, None], passes, mu) @ weights
    assert totals(counts(row)) == pytest.approx(expected, abs=0.5)


@given(st.floats(0.3, 5), st.floats(0.3, 5), st.integers(2, 5))
def test_agrees_with_a_linear_program(counts, a, b, passes):
    mu = np.linspace(0, 1, 1001)
    cells = binom.pmf(np.arange(passes + 1)[:, None], passes, mu)
    law = np.histogram(np.random.default_rng(0).beta(a, b, 5000), 1001, (0, 1))[0] / 5000
    ends = [
        sign * linprog(sign * expected_deviance(mu), A_eq=cells, b_eq=cells @ law).fun
        for sign in (1, -1)
    ]
    bounds = sharp_bounds(counts(1000 * cells @ law))
    assert [bounds.lower, bounds.upper] == pytest.approx(ends, abs=1e-4)


@given(st.lists(st.lists(st.integers(0, 300), min_size=3, max_size=7).filter(any), min_size=1))
def test_ordered_for_any_counts(counts, rows):
    bounds = sharp_bounds(counts(*rows))
    low, high = bounds.interval
    assert 0 <= low <= bounds.lower <= bounds.upper <= high <= CHANCE + 1e-9
