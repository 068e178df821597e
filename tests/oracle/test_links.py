import math

import numpy as np
import pytest
from scipy.special import expit, xlogy

from fitlimits.errors import InputError
from fitlimits.oracle.calibration import calibrate
from fitlimits.oracle.links import link_from
from fitlimits.oracle.targets import Model

OWN = {
    "cauchy": lambda v: 0.5 + np.arctan(v) / np.pi,
    "ramp": lambda v: np.clip(0.5 + v, 0, 1),
    "steep": lambda v: 1 / (1 + np.exp(-500 * v)),
    "shallow": lambda v: expit(v / 500),
    "jump": lambda v: 0.5 + np.sign(v) / 20 + 0.45 * np.tanh(v),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", OWN)
@pytest.mark.parametrize("consistency", [0.68, 0.97])
def test_own_link_meets_its_targets_by_a_plain_sum(name, consistency):
    observer = calibrate(Model(link_from(OWN[name], name), 0.75, 0, 0.55), consistency)
    z = np.linspace(-8, 8, 400_001)
    weights = np.exp(-(z**2) / 2) / np.exp(-(z**2) / 2).sum()
    low, high = (observer.probability(a + observer.sigma * z) for a in (-observer.a, observer.a))
    mu = np.array([low, high])
    assert (high + 1 - low) @ weights / 2 == pytest.approx(0.75, abs=1e-5)
    assert (mu @ weights).mean() == pytest.approx(0.55, abs=1e-5)
    assert ((mu**2 + (1 - mu) ** 2) @ weights).mean() == pytest.approx(consistency, abs=1e-5)
    deviance = -2 * (xlogy(mu, mu) + xlogy(1 - mu, 1 - mu)) @ weights
    assert observer.expected_deviance() == pytest.approx(deviance.mean(), abs=1e-5)


def test_own_logistic_is_the_built_in_one():
    own, built_in = (calibrate(Model(link), 0.9) for link in (link_from(expit, "own"), "logistic"))
    assert (own.a, own.sigma) == pytest.approx((built_in.a, built_in.sigma), rel=1e-8)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda v: 1 / (1 + math.exp(-v)), "Use np.exp"),
        (lambda v: 0.5, "one float64 for each v"),
        (np.tanh, "must lie from 0 to 1"),
        (lambda v: np.exp(v) / (1 + np.exp(v)), "is nan at v"),
        (lambda v: expit(-v), "falls near"),
        (lambda v: 1 - np.exp(-np.exp(v)), "must be symmetric"),
        (lambda v: 0.1 + 0.8 * expit(v), "only rises to 0.9"),
        (lambda v: expit(v / np.abs(v).max()), "elementwise"),
        (lambda v: 0.5 + np.sign(v) / 2, "rescale v"),
    ],
)
def test_what_is_no_link_is_refused_with_the_reason(function, message):
    with pytest.raises(InputError, match=f"The link mine .*{message}"):
        link_from(function, "mine")
