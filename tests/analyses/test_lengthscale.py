import io
import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from joblib import parallel_config
from matplotlib.dates import date2num
from scipy.optimize import minimize
from scipy.stats import multivariate_normal

from fitlimits import InputError, lengthscale
from fitlimits.gp import GaussianProcess

X = np.sort(np.random.default_rng(0).uniform(0, 30, 25))
Y = GaussianProcess(3, 1, 0.2, mean=5).sample(X, np.random.default_rng(1))


def fit(x, y, **options):
    table = pd.DataFrame(x).rename(columns=str)
    return lengthscale(table.assign(y=y), x=list(table), y="y", **options)[0]


@pytest.mark.parametrize("kernel", ["rbf", "matern12", "matern32", "matern52"])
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
        (np.arange(4001), np.arange(4001), "limit.*matern52"),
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


def about(result, words):
    """Return the one warning that has these words."""
    (warning,) = [warning for warning in result["warnings"] if words in warning]
    return warning


DAYS = np.arange(120.0)
WIGGLE = GaussianProcess(4, 1, 0.2).sample(DAYS, np.random.default_rng(3))


def test_a_draw_from_the_model_has_no_warning():
    result = fit(DAYS, WIGGLE)
    assert (result["status"], result["warnings"]) == ("ok", [])
    assert result["modes"] == [
        {"lengthscale": result["ml_lengthscale"], "log_likelihood": result["log_likelihood"]}
    ]


@pytest.mark.parametrize(
    ("added", "finding", "remedy"),
    [
        (DAYS / 8, "has a trend", "--trend linear"),
        (0.4 * np.sin(2 * np.pi * DAYS / 3), "residuals are correlated", "season"),
        (3.0 * (DAYS == 70), "at row 70", "outliers"),
    ],
    ids=["trend", "season", "outlier"],
)
def test_a_model_that_does_not_fit_says_why_and_what_to_try(added, finding, remedy):
    result = fit(DAYS, WIGGLE + added)
    assert result["status"] == "misfit"
    assert remedy in about(result, finding)


def test_rival_maxima_are_listed_and_are_true_maxima():
    def height(y, scale):
        def loss(p):
            return -GaussianProcess(scale, *np.exp(p[:2]), p[2]).log_likelihood(DAYS, y)

        return -min(minimize(loss, [0, noise, 0]).fun for noise in (-2, 0))

    rng = np.random.default_rng(0)
    slow, fast = (GaussianProcess(s, 1, 0.3).sample(DAYS, rng, 8) for s in (20, 1.5))
    results = ((y, fit(DAYS, y)) for y in slow + 0.4 * fast)
    y, result = next((y, r) for y, r in results if "rival maxima" in " ".join(r["warnings"]))
    warning = about(result, "rival maxima")
    best, rival = (mode for mode in result["modes"] if f"{mode['lengthscale']:.4g}" in warning)
    assert best["lengthscale"] == result["ml_lengthscale"]
    for mode in best, rival:
        left, middle, right = (height(y, mode["lengthscale"] * f) for f in (0.95, 1, 1.05))
        assert middle == pytest.approx(mode["log_likelihood"], abs=1e-3)
        assert middle > max(left, right)


def test_draws_from_the_model_seldom_raise_an_alarm(monkeypatch):
    monkeypatch.setattr("fitlimits.gp.assessment.refit_draws", lambda *_: np.zeros((1, 2)))
    draws = GaussianProcess(3, 1, 0.2).sample(X, np.random.default_rng(4), 150)
    table = pd.DataFrame({"x": np.tile(X, 150), "y": draws.ravel(), "k": np.arange(150).repeat(25)})
    results = lengthscale(table, x="x", y="y", by="k")
    assert np.mean([bool(result["warnings"]) for result in results]) <= 0.05


@pytest.mark.parametrize(
    ("n", "kernel"), [(30, "rbf"), (30, "matern12"), (80, "matern32")], ids=str
)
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


@given(st.floats(-100, 100))
def test_with_a_trend_any_slope_changes_nothing_else(slope):
    plain, sloped = (fit(X[:12], Y[:12] + s * X[:12], trend="linear") for s in (0, slope))
    assert sloped["interval"] == pytest.approx(plain["interval"], rel=1e-4)
    assert sloped["slope"] - plain["slope"] == pytest.approx(slope, abs=1e-4)


def test_doubtful_errors_are_named():
    def with_errors(errors):
        return lengthscale(pd.DataFrame({"x": X, "y": Y, "e": errors}), x="x", y="y", y_error="e")[
            0
        ]

    assert "standard deviations" in about(with_errors(2.0), "scatter only")
    assert about(with_errors(0.1 * (X[2] < X)), "error of 0 in 'e': 3")
    assert with_errors(np.where(X[2] < X, 0.1, np.nan))["missing"] == 3
    with pytest.raises(InputError, match="cannot be negative"):
        with_errors(np.where(X[2] < X, 0.1, -0.1))


@pytest.mark.parametrize("kernel", ["rbf", "matern12"])
def test_a_long_series_has_the_dense_likelihood_and_forecast(kernel):
    rng = np.random.default_rng(5)
    x, new = rng.uniform(0, 600, 600), np.linspace(-20, 620, 700)
    y = GaussianProcess(8, 2, 0.5, 100, kernel).sample(x, rng)
    results = lengthscale(pd.DataFrame({"x": x, "y": y}), x="x", y="y", kernel=kernel)
    result, keys = results[0], ("lengthscale", "signal_sd", "noise_sd", "mean")
    maximum = GaussianProcess(*(result[f"ml_{key}"] for key in keys), kernel)
    assert result["log_likelihood"] == pytest.approx(maximum.log_likelihood(x, y), abs=1e-5)
    mean, covariance = GaussianProcess(*(result[key] for key in keys), kernel).predict(x, y, new)
    expected = np.column_stack([mean, np.sqrt(covariance.diagonal())])
    np.testing.assert_allclose(results.predict(new)[["mean", "sd"]], expected, atol=1e-6)
    assert abs(result["ml_bias"]) < 0.1 < 3 * result["ml_rmse"]


def test_running_out_of_memory_gets_a_message(monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(np.linalg, "eigh", exhausted)
    with pytest.raises(InputError, match="not enough memory to fit 25 points"):
        fit(X, Y)


def test_series_share_the_cores_and_a_refused_fit_costs_only_its_own(monkeypatch):
    monkeypatch.setattr("fitlimits.analyses.parallel.cpu_count", lambda: 2)
    monkeypatch.setattr("fitlimits.analyses.lengthscale.analysis.POINTS_EACH", 10)
    curves = {"a": Y, "zigzag": np.resize([1, -1], 25) + Y / 100, "flat": 0 * Y, "b": Y[::-1] ** 2}
    table = pd.concat(pd.DataFrame({"x": range(25), "y": y, "at": at}) for at, y in curves.items())
    shared = lengthscale(table, x="x", y="y", by="at")
    with parallel_config("sequential"):
        assert lengthscale(table, x="x", y="y", by="at") == shared
    assert [result["status"] == "unusable" for result in shared] == [False, True, True, False]
    assert "swings up and down" in shared[1]["warnings"][0]
    assert shared[3]["interval"] == fit(range(25), curves["b"])["interval"]
    assert list(shared.predict([3])["at"]) == ["a", "b"]


def test_predict_takes_dates_in_any_form_and_serves_each_group():
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(0, 50, 2), "D")
    table = pd.DataFrame({"date": dates.astype(str), "day": np.arange(0, 50, 2), "y": Y, "at": "a"})
    table = pd.concat([table, table[5:].assign(y=-Y[5:], at="b"), table[:2].assign(at="c")])
    expected = lengthscale(table, x="day", y="y", by="at").predict([-3, 14, 60])
    assert list(expected["at"]) == list("aaabbb")
    results = lengthscale(table, x="date", y="y", by="at")
    new = ["2023-12-29", "2024-01-15", "2024-03-01"]
    days = pd.to_datetime(new)
    for form in new, days, days.to_numpy(), days.date, pd.DataFrame({"date": new}):
        found = results.predict(form)
        np.testing.assert_allclose(found[["mean", "sd"]], expected[["mean", "sd"]], rtol=1e-9)
    for wrong in [14.0], [], ["2024-01-15", None], [[1, 2]]:
        with pytest.raises(InputError):
            results.predict(wrong)


@pytest.mark.parametrize(
    "x",
    [
        pd.date_range("2024-01-01", periods=25),
        pd.date_range("2024-01-01", periods=25, tz="UTC"),
        pd.date_range("2024-01-01", periods=25).date,
        pd.to_timedelta(X, "D"),
        X.astype(str),
        np.where(X > 5, X, np.nan),
    ],
    ids=["dates", "zoned", "date objects", "durations", "text", "missing"],
)
def test_the_plain_process_refuses_what_is_not_numbers(x):
    process = GaussianProcess(3, 1, 0.2)
    for arguments in (x, Y, X), (X, Y, x), (X, x, X):
        with pytest.raises(InputError, match=r"must be (finite )?numbers"):
            process.predict(*arguments)


def test_the_documented_recipe_gives_scikit_learn_the_same_fit(monkeypatch):
    root = Path(__file__).parents[2]
    monkeypatch.chdir(root)
    names = {}
    for code in re.findall(r"```python\n(.*?)```", Path("docs/lengthscale.md").read_text(), re.S):
        exec(code, names)
    mean, sd = names["model"].predict([[3.0], [45.5]], return_std=True)
    ours = names["results"].predict(names["dates"].min() + pd.to_timedelta([3, 45.5], "D"))
    np.testing.assert_allclose(mean + names["fit"]["mean"], ours["mean"], rtol=1e-7)
    np.testing.assert_allclose(sd, ours["sd"], rtol=1e-6)


def test_the_plot_has_dates_and_survives_any_label():
    dates = pd.Timestamp("2031-03-01") + pd.to_timedelta(40 * X, "D")
    table = pd.DataFrame({"日期": dates, "$y^": Y, "site": "观测站" + "long " * 100})
    figure = lengthscale(table, x="日期", y="$y^", by="site").plot()
    with warnings.catch_warnings(action="error"):
        figure.savefig(io.BytesIO())
    series = figure.axes[0]
    assert "2032" in [label.get_text() for label in series.get_xticklabels()]
    np.testing.assert_allclose(series.containers[0][0].get_xdata(), date2num(dates))
    assert series.get_position().width > 0.4


def test_readings_at_the_same_x_raise_no_alarm_in_any_order():
    x = np.arange(20.0).repeat(10)
    y = GaussianProcess(3, 1, 0.3).sample(x, np.random.default_rng(6))
    result = fit(x, y)
    assert (result["status"], result["warnings"]) == ("ok", [])
    assert fit(x[::-1], y[::-1]) == result


def test_errors_far_below_the_noise_change_nothing(monkeypatch):
    monkeypatch.setattr("fitlimits.gp.assessment.refit_draws", lambda *_: np.zeros((1, 2)))
    result = lengthscale(pd.DataFrame({"x": X, "y": Y, "e": 1e-12}), x="x", y="y", y_error="e")[0]
    for key in "lengthscale", "interval", "ml_lengthscale", "ml_noise_sd":
        assert result[key] == pytest.approx(fit(X, Y)[key], rel=0.03)
