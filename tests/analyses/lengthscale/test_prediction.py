"""Using a fit: its predictions, its plot, and handing it to scikit-learn."""

import io
import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.dates import date2num

from fitlimits import InputError, lengthscale
from fitlimits.gp import GaussianProcess

from .series import X, Y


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
    root = Path(__file__).parents[3]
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
