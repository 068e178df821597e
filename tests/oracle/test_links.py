import math

import numpy as np
import pytest
from scipy.special import expit, xlogy
from scipy.stats import gumbel_l, gumbel_r

from fitlimits.errors import InputError
from fitlimits.oracle.calibration import calibrate
from fitlimits.oracle.links import link_from
from fitlimits.oracle.targets import Model
from fitlimits.pipeline.config import resolve

OWN = {
    "cauchy": lambda v: 0.5 + np.arctan(v) / np.pi,
    "ramp": lambda v: np.clip(0.5 + v, 0, 1),
    "steep": lambda v: 1 / (1 + np.exp(-500 * v)),
    "shallow": lambda v: expit(v / 500),
    "jump": lambda v: 0.5 + np.sign(v) / 20 + 0.45 * np.tanh(v),
    "weibull": lambda v: 1 - np.exp(-(np.maximum(v, 0) ** 1.5)),
    "far gumbel": lambda v: np.exp(-np.exp(-3 * (v + 200))),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", [*OWN, "gumbel", "cloglog", "probit"])
@pytest.mark.parametrize(
    ("consistency", "rate", "ratio"), [(0.68, 0.55, 1), (0.97, 0.5, 1), (0.8, 0.5, 2.5)]
)
def test_a_link_meets_its_targets_by_a_plain_sum(name, consistency, rate, ratio):
    link = link_from(OWN[name], name) if name in OWN else name
    observer = calibrate(Model(link, 0.75, 0, rate, ratio), consistency)
    z = np.linspace(-8, 8, 400_001)
    weights = np.exp(-(z**2) / 2) / np.exp(-(z**2) / 2).sum()
    low = observer.probability(observer.sigma * z - observer.a)
    high = observer.probability(ratio * observer.sigma * z + observer.a)
    mu = np.array([low, high])
    assert (high + 1 - low) @ weights / 2 == pytest.approx(0.75, abs=1e-5)
    assert (mu @ weights).mean() == pytest.approx(rate, abs=1e-5)
    assert ((mu**2 + (1 - mu) ** 2) @ weights).mean() == pytest.approx(consistency, abs=1e-5)
    deviance = -2 * (xlogy(mu, mu) + xlogy(1 - mu, 1 - mu)) @ weights
    assert observer.expected_deviance() == pytest.approx(deviance.mean(), abs=1e-5)


@pytest.mark.parametrize(
    ("name", "function"), [("logistic", expit), ("gumbel", gumbel_r.cdf), ("cloglog", gumbel_l.cdf)]
)
def test_a_built_in_link_is_scipys(name, function):
    own, built_in = (calibrate(Model(link), 0.9) for link in (link_from(function, "own"), name))
    for key in "a", "sigma", "bias":
        assert getattr(own, key) == pytest.approx(getattr(built_in, key), rel=1e-7)


def test_what_a_links_jump_puts_out_of_reach_is_refused_with_the_config(tmp_path):
    # μ jumps from 0.5 to 0.9, so a mean of 0.75 has a variance of 0.0375 or more.
    (file := tmp_path / "jump.py").write_text(
        "from scipy.special import expit\nf = lambda v: expit(v + 2.1972246 * (v > 0))"
    )
    with pytest.raises(InputError, match=r"entry 1.*0.65 is out of reach.* between 0.6625 "):
        resolve({"oracle": {"models": [{"link": f"{file}:f"}]}})


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda v: 1 / (1 + math.exp(-v)), "Use np.exp"),
        (lambda v: 0.5, "one float64 for each v"),
        (np.tanh, "must lie from 0 to 1"),
        (lambda v: np.exp(v) / (1 + np.exp(v)), "is nan at v"),
        (lambda v: expit(-v), "falls near"),
        (lambda v: 0.5 + expit(v) / 2, "starts from 0.5"),
        (lambda v: expit(v) + 0.3 * np.exp(-((v + 4) ** 2)), "falls near v = -3"),
        (lambda v: 0.1 + 0.8 * expit(v), "only rises to 0.9"),
        (lambda v: expit(v / np.abs(v).max()), "elementwise"),
        (lambda v: 0.5 + np.sign(v) / 2, "rescale v"),
    ],
)
def test_what_is_no_link_is_refused_with_the_reason(function, message):
    with pytest.raises(InputError, match=f"The link mine .*{message}"):
        link_from(function, "mine")
