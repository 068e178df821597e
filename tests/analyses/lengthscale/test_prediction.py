"""Using a fit: its predictions, its plot, and handing it to scikit-learn."""

import io
import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.dates import date2num
from scipy.special import stdtr

from fitlimits import InputError, lengthscale
from fitlimits.gp import GaussianProcess

from .series import DAYS, SIMPLEST, WIGGLE, X, Y


def test_forecast_matches_weighted_draws_from_the_prior():
    """Mix Student's t by brute force, with the unknown mean as a constant of huge variance."""
    x, y, new, rng = X[::4], Y[::4], np.array([7.0, 16.0, 33.0]), np.random.default_rng(0)
    n, span, draws = len(x), np.ptp(x), 20_000
    scales = np.exp(rng.uniform(np.log(np.median(np.diff(x)) / 2), np.log(30 * span), draws))
    everywhere, centred = np.append(x, new), y - y.mean()
    joint = np.exp(-(((everywhere[:, None] - everywhere) / scales[:, None, None]) ** 2) / 2) + 1e6
    seen = joint[:, :n, :n] + 10 ** rng.uniform(-6, 2, (draws, 1, 1)) * np.eye(n)
    gain = np.linalg.solve(seen, joint[:, :n, n:])
    squares = np.linalg.solve(seen, centred) @ centred
    weights = (np.linalg.det(seen) * squares ** (n - 1)) ** -0.5 * np.minimum(1, span / scales)
    variance = (1e6 + 1 - (gain * joint[:, :n, n:]).sum(1)) * squares[:, None] / (n - 1)
    centre, scale = y.mean() + centred @ gain, np.sqrt(variance.clip(1e-12))
    found = lengthscale(pd.DataFrame({"x": x, "y": y}), x="x", y="y", **SIMPLEST).predict(new)
    for end, level in ("low", 0.025), ("high", 0.975):
        below = stdtr(n - 1, (found[end].to_numpy() - centre) / scale)
        np.testing.assert_allclose(np.average(below, 0, weights), level, atol=0.008)
    np.testing.assert_allclose(found["mean"], np.average(centre, 0, weights), atol=0.05)


@pytest.mark.slow
def test_forecast_continues_the_line_and_the_cycle_and_the_plot_shows_its_band():
    def mean(x):
        return x / 2 + 4 * np.sin(2 * np.pi * x / 7)

    results = lengthscale(pd.DataFrame({"x": DAYS, "y": WIGGLE + mean(DAYS)}), x="x", y="y")
    new = np.arange(75.0, 90)
    np.testing.assert_allclose(results.predict(new)["mean"], 15 + mean(new), atol=2)
    outline = pd.DataFrame(results.plot().axes[0].collections[0].get_paths()[0].vertices)
    drawn = outline.groupby(0)[1].agg(["min", "max"])[::100]
    np.testing.assert_allclose(results.predict(drawn.index)[["low", "high"]], drawn, rtol=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("kernel", ["rbf", "matern12"])
def test_a_long_series_has_the_dense_likelihood_and_forecast(kernel):
    rng = np.random.default_rng(5)
    x, new = rng.uniform(0, 600, 320), np.linspace(0, 600, 510)
    y = GaussianProcess(8, 2, 0.5, 100, kernel).sample(x, rng)
    results = lengthscale(pd.DataFrame({"x": x, "y": y}), x="x", y="y", kernel=kernel)
    result, keys = results[0], ("lengthscale", "signal_sd", "noise_sd", "mean")
    maximum = GaussianProcess(*(result[f"ml_{key}"] for key in keys), kernel)
    assert result["log_likelihood"] == pytest.approx(maximum.log_likelihood(x, y), abs=1e-5)
    mean, covariance = GaussianProcess(*(result[key] for key in keys), kernel).predict(x, y, new)
    # With so many points, not knowing the parameters adds little.
    found, sd = results.predict(new), np.sqrt(covariance.diagonal())
    np.testing.assert_allclose((found["mean"] - mean) / sd, 0, atol=0.2)
    np.testing.assert_allclose(found["sd"], sd, rtol=0.1)
    assert abs(result["ml_bias"]) < 0.15 < 4 * result["ml_rmse"]


@pytest.mark.slow
def test_predict_takes_dates_in_any_form_and_serves_each_group():
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(0, 50, 2), "D")
    table = pd.DataFrame({"date": dates.astype(str), "day": np.arange(0, 50, 2), "y": Y, "at": "a"})
    table = pd.concat([table, table[5:].assign(y=-Y[5:], at="b"), table[:2].assign(at="c")])
    expected = lengthscale(table, x="day", y="y", by="at", **SIMPLEST).predict([-3, 14, 60])
    assert list(expected["at"]) == list("aaabbb")
    results = lengthscale(table, x="date", y="y", by="at", **SIMPLEST)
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


@pytest.mark.slow
def test_the_documented_recipe_gives_scikit_learn_the_same_fit(monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[3])
    names = {}
    for code in re.findall(r"```python\n(.*?)```", Path("docs/lengthscale.md").read_text(), re.S):
        exec(code, names)
    # The recipe must also carry over a rough kernel, a line, a cycle and a row left out.
    y = WIGGLE + DAYS / 2 + 3 * np.sin(DAYS) + np.cos(2 * DAYS) - 999 * (DAYS == 9)
    table = pd.DataFrame({"x": DAYS + 100, "y": y})
    rough = lengthscale(table, x="x", y="y", kernel="matern32")
    assert (rough[0]["trend"], len(rough[0]["harmonics"]), rough[0]["outliers"]) == (
        "linear",
        2,
        [9],
    )
    kept, new = table.drop(9), np.array([103.5, 109.0, 161.0])
    predict = names["to_scikit_learn"](rough[0], kept["x"].to_numpy(), kept["y"].to_numpy())
    (mean, sd), ours = predict(new), rough.predict(new)
    np.testing.assert_allclose((mean - ours["mean"]) / ours["sd"], 0, atol=0.25)
    np.testing.assert_allclose(sd, ours["sd"], rtol=0.4)


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_slice_through_two_columns_sets_apart_the_points_that_are_off_it():
    table = pd.DataFrame({"x": np.tile(np.arange(8.0), 3), "z": np.repeat([0.0, 5, 10], 8)})
    table["y"] = GaussianProcess(2, 1, 0.1).sample(table.to_numpy(), np.random.default_rng(0))
    along_x = lengthscale(table, x=["x", "z"], y="y", **SIMPLEST).plot().axes[0]
    (pale,) = (line for line in along_x.get_lines() if "far" in line.get_label())
    assert sorted(pale.get_ydata()) == pytest.approx(sorted(table.query("z != 5")["y"]))
