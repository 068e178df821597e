"""`kernel` where people differ in their length-scales."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import t, ttest_1samp

from fitlimits import kernel
from fitlimits.gp import GaussianProcess


def drawers(lengthscales, seed=0):
    rng, x = np.random.default_rng(seed), np.arange(25.0)
    draws = [GaussianProcess(scale, 1, 0.1).sample(x, rng) for scale in lengthscales]
    return pd.concat(pd.DataFrame({"participant": n, "x": x, "y": y}) for n, y in enumerate(draws))


def test_the_typical_lengthscale_is_the_median_persons_where_the_pooled_one_is_not():
    lengthscales = 3 * np.exp(0.7 * t.ppf(np.linspace(0.02, 0.98, 40), 1e6))
    fit = kernel(drawers(lengthscales), kernel="rbf")[0]["kernels"]["rbf"]
    assert fit["lengthscale"] < 2.5
    assert fit["typical_lengthscale"] == pytest.approx(3, rel=0.1)
    assert fit["lengthscale_spread"] == pytest.approx(np.log(lengthscales).std(), rel=0.2)
    low, high = ttest_1samp(np.log(lengthscales), 0).confidence_interval()
    assert np.ptp(np.log(fit["typical_lengthscale_interval"])) == pytest.approx(high - low, rel=0.3)


def test_typical_lengthscales_are_compared_within_people():
    own = np.geomspace(1.2, 5, 16)
    first, second = drawers(own).assign(task="a"), drawers(1.4 * own, 1).assign(task="b")

    def ratio(others):
        fit = kernel(pd.concat([first, others]), kernel="rbf", reference="a")[1]["kernels"]["rbf"]
        return fit["versus_reference"]["typical_lengthscale_ratio_interval"]

    within, between = ratio(second), ratio(second.assign(participant=second["participant"] + 16))
    assert between[0] < 1 < within[0] < 1.4 < within[1] < between[1]


def test_the_pooled_interval_is_lopsided_where_the_likelihood_has_a_shoulder():
    fit = kernel(drawers(np.geomspace(1, 8, 8)), kernel="rbf")[0]["kernels"]["rbf"]
    below, above = abs(np.log(fit["lengthscale_interval"]) - np.log(fit["lengthscale"]))
    assert above > 1.05 * below


def test_given_points_do_not_shorten_the_typical_lengthscale_of_many_people():
    rng, x, shown = np.random.default_rng(0), np.arange(25.0), [-0.6, 0.1, 0.7, 0.9, 0.5]
    curves = []
    for person, z in enumerate(t.ppf(np.linspace(0.002, 0.998, 250), 1e6)):
        process = GaussianProcess(3 * np.exp(0.5 * z), 1, 0.05)
        mean, covariance = process.predict(x[:5], shown, x[5:])
        drawn = rng.multivariate_normal(mean, covariance + 0.05**2 * np.eye(20))
        curves.append(pd.DataFrame({"participant": person, "x": x, "y": [*shown, *drawn]}))
    fit = kernel(pd.concat(curves).eval("given = x < 5"), kernel="rbf")[0]["kernels"]["rbf"]
    assert fit["typical_lengthscale"] == pytest.approx(3, rel=0.04)
    assert fit["lengthscale_spread"] == pytest.approx(0.5, abs=0.06)
