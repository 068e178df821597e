"""A fit that finds only noise has no lengthscale, and so cannot move a mean or a verdict."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

from fitlimits.pipeline.config import resolve
from fitlimits.studies.dimensions.simulation import dimensions_table
from fitlimits.studies.estimators.simulation import estimators_table
from fitlimits.studies.gp.settings import sweep_of
from fitlimits.studies.gp.summary import summarise
from fitlimits.studies.sweep import Sweep

pytestmark = pytest.mark.slow


def sweep(**gp):
    return Sweep(**sweep_of(resolve({"gp": gp})))


def test_the_lower_bound_moves_no_summary():
    low, high = (
        summarise(
            sweep(lengthscale=3, noise_sd=1.4, lengthscale_bounds=[lower, 1e5]).fits(
                range(300), range(1, 9)
            )
        )
        for lower in (1e-5, 1e-2)
    )
    assert low["no_signal_share"][1:].min() > 0.1
    pd.testing.assert_frame_equal(low, high, atol=0.02)


def test_the_lower_bound_moves_no_bias_in_many_dimensions():
    low, high = (
        dimensions_table(sweep(lengthscale_bounds=[lower, 1e5]), 8, [40], 100)
        for lower in (1e-5, 1e-2)
    )
    assert low["no_signal_share"].max() > 0.05
    assert low["bias"].to_numpy() == pytest.approx(high["bias"], abs=0.02)


@pytest.mark.parametrize(
    ("lengthscale", "noise_sd", "datasets"), [(16, 1, 150), (3, 1.4, 150), (1, 0.2, 600)]
)
def test_the_bias_has_the_sign_of_a_plain_scipy_fit(lengthscale, noise_sd, datasets):
    own, squares = sweep(lengthscale=lengthscale, noise_sd=noise_sd), np.arange(5.0) ** 2
    lags = np.abs(np.subtract.outer(range(5), range(5)))

    def loss(logs, y):
        scale, signal, noise = np.exp(2 * logs)
        covariance = signal * np.exp(-squares / scale / 2)[lags] + noise * np.eye(5)
        return y @ np.linalg.solve(covariance, y) + np.linalg.slogdet(covariance)[1]

    sample, start = own.draw(range(datasets), 5), np.log([lengthscale, 1, noise_sd])
    bounds = np.log([[1e-5, 1e5], [1e-3, 1e3], [1e-3, 1e3]])
    plain = pd.Series([minimize(loss, start, (y,), bounds=bounds).x[0] for y in sample.y])
    assert plain.mean() - start[0] > 2 * plain.sem()
    assert summarise(own.fit(sample, [5]))["mean_log_lengthscale"].iloc[-1] > start[0]


def test_on_one_range_a_global_search_does_not_change_the_bias():
    table = estimators_table(sweep(), [5], [20], 400).set_index("estimator")
    assert table.loc["local_ml", "bias"] == pytest.approx(table.loc["global_ml", "bias"], abs=0.1)
    assert table.loc["global_ml", "no_signal_share"] > 0
