import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from fitlimits.scoring.means import Mean, ratio_interval, selected_p

SEEDS = st.integers(0, 10_000)


def mean(values):
    return Mean.of(values, np.full(len(values), 1 / len(values)))


def test_light_symmetric_tails_give_students_answers():
    values = np.linspace(-1, 2, 12)
    student = stats.ttest_1samp(values, 0)
    assert mean(values).interval() == pytest.approx(tuple(student.confidence_interval()))
    assert mean(values).p_not_zero() == pytest.approx(student.pvalue)


def test_skewed_values_are_missed_less_often_than_by_student():
    samples = np.random.default_rng(0).chisquare(1, (600, 30))
    ours = np.mean([mean(values).interval()[1] < 1 for values in samples])
    student = np.mean(stats.ttest_1samp(samples, 0, axis=1).confidence_interval().high < 1)
    assert ours < 0.05 < student


@settings(max_examples=20, deadline=None, derandomize=True)
@given(SEEDS)
def test_a_ratios_limits_are_where_the_difference_is_just_significant(seed):
    rng = np.random.default_rng(seed)
    bottom = rng.gamma(3, size=60)
    top = bottom * rng.normal(0.7, 0.5, 60)
    for end in ratio_interval(mean(top), mean(bottom)):
        assert mean(top - end * bottom).p_not_zero() == pytest.approx(0.05, abs=1e-3)


def test_a_ratio_has_no_interval_if_its_bottom_may_be_zero():
    top, bottom = np.linspace(1, 2, 20), np.linspace(-1, 1.1, 20)
    assert ratio_interval(mean(top), mean(bottom)) is None


@pytest.mark.parametrize(("correlation", "threshold"), [(0.9, 1.0), (0.5, 1.0)])
def test_selected_p_keeps_its_level_among_the_selected(correlation, threshold):
    rng = np.random.default_rng(0)
    z, other = rng.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], 400_000).T
    z, margin = z[other > threshold], other[other > threshold] - threshold
    p = selected_p(np.abs(z), correlation, margin)
    alarms = np.mean((z > 0) & (p < 0.05))
    assert 0.025 <= alarms <= 0.053
    assert np.mean(z > 1.96) > 1.3 * alarms
    assert selected_p(1.5, correlation, np.inf) == pytest.approx(2 * stats.norm.sf(1.5))


def test_a_ratio_allows_for_the_luck_of_the_mean_that_selected_it():
    rng = np.random.default_rng(0)
    top, bottom, unrelated = (mean(rng.normal(centre, 1, 400)) for centre in (0.15, 2, 0))
    plain = ratio_interval(top, bottom)
    assert plain.low > 0
    assert ratio_interval(top, bottom, passed=(top, 0.05)) == (0, plain.high)
    for passed in (top, 10), (unrelated, 0.5):
        assert ratio_interval(top, bottom, passed=passed) == pytest.approx(plain, abs=1e-3)
