import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq, linprog, minimize
from scipy.stats import binom, chi2

from fitlimits.oracle.calibration import calibrate
from fitlimits.oracle.consistency import deviance_bounds
from fitlimits.oracle.deviance import CHANCE, expected_deviance
from fitlimits.oracle.targets import Model
from fitlimits.scoring.sharp import sharp_bounds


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
    mu, weights = (array.ravel() for array in calibrate(Model("logistic"), 0.75).quadrature())
    row = 1000 * binom.pmf(np.arange(passes + 1)[:, None], passes, mu) @ weights
    assert totals(counts(row)) == pytest.approx(expected, abs=0.5)


@pytest.mark.slow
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


def test_interval_for_an_unbiased_observer_is_the_papers_bounds_at_the_likelihood_limits(counts):
    def excess(consistency):
        lost = binom.logpmf(300, 400, 0.75) - binom.logpmf(300, 400, consistency)
        return 2 * lost - chi2.ppf(0.95, 1)

    low = deviance_bounds(brentq(excess, 0.75, 0.99))[0]
    high = deviance_bounds(brentq(excess, 0.51, 0.75))[1]
    assert sharp_bounds(counts([150, 100, 150])).interval == pytest.approx((low, high), abs=3e-4)


@pytest.mark.slow
@pytest.mark.parametrize("row", [[10, 80, 310], [30, 12, 9, 14, 35]])
def test_interval_is_the_95_percent_profile_likelihood(counts, row):
    """A general optimiser moves the weights of a law. At 90%, each end is about 0.02 further in."""
    mu = np.sin(np.linspace(0, np.pi / 2, 61)) ** 2
    cells = binom.pmf(np.arange(len(row))[:, None], len(row) - 1, mu)
    deviances, shares = expected_deviance(mu), np.divide(row, sum(row))
    # Some law fits these counts exactly, so the best likelihood is that of the observed shares.
    least = row @ np.log(shares) - chi2.ppf(0.95, 1) / 2
    allowed = [
        {"type": "eq", "fun": lambda law: law.sum() - 1},
        {"type": "ineq", "fun": lambda law: row @ np.log(cells @ law + 1e-300) - least},
    ]

    def extreme(sign):
        start, limits = np.full(len(mu), 1 / len(mu)), [(0, 1)] * len(mu)
        options = {"bounds": limits, "constraints": allowed, "tol": 1e-9}
        return deviances @ minimize(lambda law: sign * deviances @ law, start, **options).x

    assert sharp_bounds(counts(row)).interval == pytest.approx((extreme(1), extreme(-1)), abs=1e-3)
