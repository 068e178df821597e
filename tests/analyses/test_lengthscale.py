import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from fitlimits import InputError, lengthscale
from fitlimits.gp import GaussianProcess

X = np.sort(np.random.default_rng(0).uniform(0, 30, 25))
Y = GaussianProcess(3, 1, 0.2, mean=5).sample(X, np.random.default_rng(1))


def fit(x, y, **options):
    table = pd.DataFrame(x).rename(columns=str)
    return lengthscale(table.assign(y=y), x=list(table), y="y", **options)[0]


@pytest.mark.parametrize("kernel", ["rbf", "matern32", "matern52"])
def test_maximum_matches_a_plain_search(kernel):
    def loss(p):
        return -GaussianProcess(*np.exp(p[:3]), p[3], kernel).log_likelihood(X, Y)

    best = min((minimize(loss, [s, 0, -1, 5]) for s in (0, 1, 2)), key=lambda found: found.fun)
    result = fit(X, Y, kernel=kernel)
    assert result["log_likelihood"] == pytest.approx(-best.fun, abs=1e-5)
    found = [result[f"ml_{key}"] for key in ("lengthscale", "signal_sd", "noise_sd", "mean")]
    assert found == pytest.approx([*np.exp(best.x[:3]), best.x[3]], rel=2e-3)


@given(st.floats(-6, 6), st.floats(-6, 6), st.floats(-1e4, 1e4), st.permutations(range(25)))
def test_units_offsets_and_row_order_change_nothing(x_power, y_power, offset, order):
    plain = fit(X, Y)
    moved = fit(((X + offset) * 10**x_power)[order], ((Y + offset) * 10**y_power)[order])
    for key in "lengthscale", "ml_lengthscale", "interval":
        np.testing.assert_allclose(np.divide(moved[key], 10**x_power), plain[key], rtol=1e-5)
    assert moved["ml_bias"] == pytest.approx(plain["ml_bias"], abs=1e-4)


def test_bootstrap_matches_refitting_simulated_series():
    result = fit(X[:10], Y[:10])
    truth = GaussianProcess(*(result[key] for key in ("lengthscale", "signal_sd", "noise_sd")))
    draws = truth.sample(X[:10], np.random.default_rng(2), 80)
    errors = np.log([fit(X[:10], y)["ml_lengthscale"] / result["lengthscale"] for y in draws])
    error = np.hypot(result["ml_bias_se"], errors.std() / np.sqrt(80))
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


def test_two_columns_get_their_own_lengthscales():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, (60, 2)) * [1, 100]
    result = fit(x, GaussianProcess(np.array([1.5, 500]), 1, 0.1).sample(x, rng))
    assert result["lengthscale"] == pytest.approx([1.5, 500], rel=0.35)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([0, 0, 1, 1], [1000.1, 1000.2, 1001, 1000.9]),
        (np.random.default_rng(0).random((5, 2)), Y[:5]),
        (X, 2 * X + 1),
    ],
    ids=["two places", "five points in a plane", "straight line"],
)
def test_data_that_cannot_identify_it_say_so(x, y):
    result = fit(x, y)
    assert result["status"] != "ok"
    assert "cannot identify" in result["warnings"][0]
    assert np.isfinite([result["lengthscale"], result["ml_lengthscale"]]).all()


def test_fast_sine_does_not_come_out_flat():
    x = np.arange(300.0)
    result = fit(x, np.sin(1.3 * x))
    assert 1 < result["lengthscale"] < 5
    assert 1 < result["ml_lengthscale"] < 5
    assert result["noise_sd"] < 0.1


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        (X, 0.1, "is constant"),
        ([1], 1, "Too few points"),
        (0 * X, Y, "are equal"),
        (np.arange(2001), np.arange(2001), "limit"),
        (np.arange(100), np.sin(2.5 * np.arange(100)), "sample more densely"),
    ],
)
def test_hopeless_data_name_the_cause(x, y, cause):
    with pytest.raises(InputError, match=cause):
        fit(x, y)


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
