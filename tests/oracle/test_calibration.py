import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fitlimits.errors import InputError
from fitlimits.oracle.calibration import calibrate
from fitlimits.oracle.links import LINKS
from fitlimits.oracle.simulation import Design
from fitlimits.oracle.targets import Model
from fitlimits.pipeline.config import resolve
from fitlimits.studies.oracle.mu import EDGES, true_shares
from fitlimits.studies.oracle.simulation import observers
from fitlimits.studies.oracle.theory import calibration_table


def test_all_conditions_match_the_reference(reference):
    paper = resolve({})["oracle"]
    table = calibration_table(paper["models"], paper["consistencies"], Design(1200, 400, 2))
    expected = reference("observer_calibration")
    np.testing.assert_allclose(table[expected.columns], expected, rtol=1e-4)


@pytest.mark.slow
@given(st.sampled_from(list(LINKS)), st.floats(0.67, 0.95), st.floats(0.45, 0.55))
def test_sampled_observer_meets_its_targets(link, consistency, rate):
    observer = calibrate(Model(link, lapse=0.01, positive_rate=rate), consistency)
    mu = observer.draw(100_000, np.random.default_rng(0))
    assert 1 - 2 * np.mean(mu * (1 - mu)) == pytest.approx(consistency, abs=0.004)
    assert mu.mean() == pytest.approx(rate, abs=0.007)


def test_unequal_sds_reach_the_studys_draws_and_its_distribution_of_mu():
    model = {"link": "cloglog", "lapse": 0.04, "sd_ratio": 3}
    (observer,) = observers(calibration_table([model], [0.8], Design(0, 1, 2))).values()
    mu = observer.draw(400_000, np.random.default_rng(0))
    assert (mu.mean(), 1 - 2 * np.mean(mu * (1 - mu))) == pytest.approx((0.5, 0.8), abs=0.002)
    assert np.histogram(mu, EDGES)[0] / len(mu) == pytest.approx(true_shares(observer), abs=0.002)


@pytest.mark.parametrize(
    ("model", "consistency", "reason"),
    [
        (Model("logistic"), 0.6, "by being right"),
        (Model("logistic", lapse=0.2), 0.9, "lapse rate"),
        (Model("logistic", accuracy=0.9, positive_rate=0.7), 0.9, "accuracy 0.9 is out of reach"),
    ],
)
def test_unreachable_target_says_why(model, consistency, reason):
    with pytest.raises(InputError, match=reason):
        calibrate(model, consistency)
