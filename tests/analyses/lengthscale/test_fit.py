"""The estimates that `lengthscale` gives."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from joblib import parallel_config
from scipy.optimize import minimize
from scipy.stats import multivariate_normal

from fitlimits import InputError, lengthscale
from fitlimits.gp import GaussianProcess
from fitlimits.lengthscales.assessment import _with_held_weights
from fitlimits.lengthscales.means import Mean
from fitlimits.lengthscales.readings import Readings
from fitlimits.lengthscales.selection import candidates

from .series import SIMPLEST, X, Y, fit


@pytest.mark.parametrize("kernel", ["rbf", "matern12", "matern32", "matern52"])
def test_maximum_matches_a_plain_search(kernel):
    def loss(p):
        return -GaussianProcess(*np.exp(p[:3]), p[3], kernel).log_likelihood(X, Y)

    best = min((minimize(loss, [s, 0, -1, 5]) for s in (0, 1, 2)), key=lambda found: found.fun)
    result = fit(X, Y, kernel=kernel)
    assert result["log_likelihood"] == pytest.approx(-best.fun, abs=1e-5)
    found = [result[f"ml_{key}"] for key in ("lengthscale", "signal_sd", "noise_sd", "mean")]
    assert found == pytest.approx([*np.exp(best.x[:3]), best.x[3]], rel=2e-3)


@pytest.mark.slow
@settings(max_examples=8)
@given(st.floats(-6, 6), st.floats(-6, 6), st.floats(-1e4, 1e4), st.permutations(range(25)))
def test_units_offsets_and_row_order_change_nothing(x_power, y_power, offset, order):
    plain = fit(X, Y)
    moved = fit(((X + offset) * 10**x_power)[order], ((Y + offset) * 10**y_power)[order])
    for key in "lengthscale", "ml_lengthscale", "interval":
        np.testing.assert_allclose(np.divide(moved[key], 10**x_power), plain[key], rtol=1e-5)
    assert moved["ml_bias"] == pytest.approx(plain["ml_bias"], abs=1e-4)


@pytest.mark.slow
def test_bootstrap_matches_refitting_simulated_series():
    result = fit(X[:10], Y[:10], **SIMPLEST)
    truth = GaussianProcess(*(result[key] for key in ("lengthscale", "signal_sd", "noise_sd")))
    draws = truth.sample(X[:10], np.random.default_rng(2), 80)
    refits = [fit(X[:10], y, **SIMPLEST)["ml_lengthscale"] for y in draws]
    errors = np.log([refit / result["lengthscale"] for refit in refits if refit is not None])
    assert result["ml_no_signal_share"] == pytest.approx(refits.count(None) / 80, abs=0.12)
    assert None in refits
    error = np.hypot(result["ml_bias_se"], errors.std() / np.sqrt(len(errors)))
    assert abs(result["ml_bias"] - errors.mean()) < 3 * error


def test_unix_times_dates_and_missing_cells():
    expected = fit(X, Y)["lengthscale"]
    assert fit(1.7e9 + 86400 * X, Y)["lengthscale"] == pytest.approx(86400 * expected, rel=1e-5)
    dates = (pd.Timestamp("2024-01-01") + pd.to_timedelta(X, "D")).astype(str)
    result = fit([*dates, "", dates[0]], [*Y, 1, None])
    assert (result["n"], result["missing"], result["unit"]) == (25, 2, "days")
    assert result["lengthscale"] == pytest.approx(expected, rel=1e-5)


def test_constant_column_is_left_out():
    result = fit(np.column_stack([0 * X, X]), Y)
    assert result["lengthscale"] == [None, fit(X, Y)["lengthscale"]]
    assert "Constant" in result["warnings"][0]


@pytest.mark.slow
def test_two_columns_get_their_own_lengthscales_and_a_plane():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, (40, 2)) * [1, 100]
    y = GaussianProcess(np.array([1.5, 400]), 1, 0.1).sample(x, rng)
    result = fit(x, y + 3 * x[:, 0], kernel="rbf")
    assert result["trend"] in ("linear", "curved")  # this draw bends, and they are equally probable
    assert result["period"] is None
    assert result["slope"][0] == pytest.approx(3, abs=0.4)
    assert result["lengthscale"] == pytest.approx([1.5, 400], rel=0.35)


@pytest.mark.slow
def test_fast_sine_does_not_come_out_flat():
    x = np.arange(120.0)
    result = fit(x, np.sin(1.3 * x), **SIMPLEST)
    assert 1 < result["lengthscale"] < 5
    assert 1 < result["ml_lengthscale"] < 5
    assert result["noise_sd"] < 0.1


def test_copied_rows_are_left_out_but_tied_repeats_are_kept():
    copied = fit(np.append(X, X[:2]), np.append(Y, Y[:2]))
    assert copied["lengthscale"] == fit(X, Y)["lengthscale"]
    assert "exact copies of another: 2" in copied["warnings"][0]
    tied = fit(np.append(X, X[:2]), np.append(Y, [Y[0], Y[1] + 0.3]))
    assert tied["n"] == 27
    assert "further readings" in tied["warnings"][0]


def test_clock_times_may_start_again_between_groups_but_not_within():
    clock = [f"{hour}:00" for hour in range(24)]
    table = pd.DataFrame({"t": clock * 2, "T": [*Y[:24], *Y[1:]], "day": np.repeat([1, 2], 24)})
    assert [r["n"] for r in lengthscale(table, x="t", y="T", by="day")] == [24, 24]
    with pytest.raises(InputError, match="cross midnight at row 24"):
        lengthscale(table[12:36], x="t", y="T")
    with pytest.raises(InputError, match="--y another"):
        lengthscale(table, x="day", y="Day")


@pytest.mark.slow
@pytest.mark.parametrize(("n", "kernel"), [(20, "rbf"), (55, "matern32")], ids=str)
def test_known_errors_and_a_trend_match_a_plain_search(n, kernel):
    rng = np.random.default_rng(n)
    x, errors = np.sort(rng.uniform(0, n, n)), np.exp(rng.normal(-1.5, 0.7, n))
    y = GaussianProcess(3, 1, 0.4, 7, kernel).sample(x, rng) + rng.normal(x / 5, errors)

    def loss(p):
        signal = GaussianProcess(*np.exp(p[:2]), 0, 0, kernel).covariance(x, x)
        covariance = signal + np.diag(errors**2 + p[2] ** 2)
        return -multivariate_normal.logpdf(y, p[3] + p[4] * (x - x.mean()), covariance)

    starts = ([scale, 0, 0.3, y.mean(), 0.2] for scale in (0, 1.5))
    best = min((minimize(loss, start) for start in starts), key=lambda found: found.fun)
    table = pd.DataFrame({"x": x, "y": y, "sd": errors}).sample(frac=1, random_state=0)
    result = lengthscale(table, x="x", y="y", y_error="sd", trend="linear", kernel=kernel)[0]
    assert result["log_likelihood"] == pytest.approx(-best.fun, abs=1e-4)
    found = [
        result[f"ml_{key}"] for key in ("lengthscale", "signal_sd", "noise_sd", "mean", "slope")
    ]
    expected = [*np.exp(best.x[:2]), abs(best.x[2]), *best.x[3:]]
    assert found == pytest.approx(expected, rel=0.01, abs=0.01)


@pytest.mark.parametrize(("spread", "noise_sd"), [(0, 0.01), (0.5, 0.3)])
def test_held_weights_give_nearly_the_exact_posterior(spread, noise_sd):
    rng = np.random.default_rng(0)
    errors = 0.3 * np.exp(rng.normal(0, spread, 25))
    y = GaussianProcess(4, 1, noise_sd).sample(X, rng) + rng.normal(0, errors)
    exact = Readings(np.sort(X)[:, None], y[X.argsort()], errors[X.argsort()])
    one, other = (
        candidates(data, ["matern32"], [Mean()], rng)[0]
        for data in (exact, _with_held_weights(exact, "matern32", rng))
    )
    tolerance = 0.02 + spread / 5  # their priors on the further noise differ too
    assert other.marginals[0].quantiles() == pytest.approx(
        one.marginals[0].quantiles(), abs=tolerance
    )


@settings(max_examples=5)
@given(st.floats(-100, 100))
def test_with_a_trend_any_slope_changes_nothing_else(slope):
    plain, sloped = (fit(X[:12], Y[:12] + s * X[:12], trend="linear") for s in (0, slope))
    assert sloped["interval"] == pytest.approx(plain["interval"], rel=1e-4)
    assert sloped["slope"] - plain["slope"] == pytest.approx(slope, abs=1e-4)


@pytest.mark.slow
def test_series_share_the_cores_and_a_refused_fit_costs_only_its_own(monkeypatch):
    monkeypatch.setattr("fitlimits.analyses.parallel.cpu_count", lambda: 2)
    monkeypatch.setattr("fitlimits.analyses.lengthscale.analysis.POINTS_EACH", 10)
    curves = {"a": Y, "straight": np.arange(25), "flat": 0 * Y, "b": Y[::-1] ** 2}
    options = SIMPLEST | {"trend": "linear"}
    table = pd.concat(pd.DataFrame({"x": range(25), "y": y, "at": at}) for at, y in curves.items())
    shared = lengthscale(table, x="x", y="y", by="at", **options)
    with parallel_config("sequential"):
        assert lengthscale(table, x="x", y="y", by="at", **options) == shared
    assert [result["status"] == "unusable" for result in shared] == [False, True, True, False]
    assert "exactly on its trend" in shared[1]["warnings"][0]
    assert shared[3]["interval"] == fit(range(25), curves["b"], **options)["interval"]
    assert list(shared.predict([3])["at"]) == ["a", "b"]


@pytest.mark.slow
def test_errors_far_below_the_noise_change_nothing(monkeypatch):
    monkeypatch.setattr(
        "fitlimits.lengthscales.assessment.refit_draws", lambda *_: np.zeros((1, 2))
    )
    table, expected = pd.DataFrame({"x": X, "y": Y, "e": 1e-12}), fit(X, Y, **SIMPLEST)
    result = lengthscale(table, x="x", y="y", y_error="e", **SIMPLEST)[0]
    for key in "lengthscale", "interval", "ml_lengthscale", "ml_noise_sd":
        assert result[key] == pytest.approx(expected[key], rel=0.03)
