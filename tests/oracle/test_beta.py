import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import softmax

from fitlimits.oracle.beta import SIZE_RANGE, beta_deviance, beta_estimate
from fitlimits.oracle.deviance import CHANCE


def test_reference_cases(reference, counts):
    for case in reference("beta_estimates").itertuples():
        rows = [list(map(int, part.split(":")[1].split())) for part in case.counts.split(";")]
        total = case.trials * beta_estimate(counts(*rows)).deviance
        assert total == pytest.approx(case.beta, rel=1e-3)


def test_real_observers(reference, counts):
    for row in reference("motion_double_pass").dropna().itertuples():
        total = row.trials * beta_estimate(counts([row.C0, row.C1, row.C2])).deviance
        assert total == pytest.approx(row.beta, rel=1e-3)


@pytest.mark.slow
@given(st.floats(0.5, 30), st.floats(0.5, 30))
def test_mean_entropy_matches_integration(a, b):
    expected = stats.beta(a, b).expect(lambda mu: -2 * (mu * np.log(mu) + (1 - mu) * np.log1p(-mu)))
    assert beta_deviance(a, b) == pytest.approx(expected, rel=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("row", [[8, 7, 5], [20, 0, 20], [5, 30, 5], [0, 12, 40]])
def test_posterior_without_a_gaussian_mode_matches_brute_force(counts, row):
    edges = np.linspace(*np.log(SIZE_RANGE), 401)
    odds, size = np.meshgrid(np.exp(np.linspace(-8, 8, 400)), np.exp(edges[1:] + edges[:-1]) ** 0.5)
    a, b = size * odds / (1 + odds), size / (1 + odds)
    weights = softmax(sum(n * stats.betabinom.logpmf(k, 2, a, b) for k, n in enumerate(row)))
    expected = (weights * beta_deviance(a, b)).sum()
    assert beta_estimate(counts(row)).deviance == pytest.approx(expected, rel=2e-3)


@given(st.lists(st.integers(0, 500), min_size=3, max_size=6).filter(any))
def test_defined_for_any_counts_and_blind_to_the_labels(counts, row):
    estimate = beta_estimate(counts(row))
    assert 0 <= estimate.interval[0] <= estimate.interval[1] <= CHANCE
    flipped = beta_estimate(counts(row[::-1]))
    assert flipped.deviance == pytest.approx(estimate.deviance, rel=1e-3)
