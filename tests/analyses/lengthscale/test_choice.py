"""The model that `lengthscale` chooses, options that overrule it, and the rows left out."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from fitlimits import InputError, lengthscale
from fitlimits.gp import GaussianProcess
from fitlimits.lengthscales.cycles import CycleSearch
from fitlimits.lengthscales.trials import TrialCovariances

from .series import DAYS, SIMPLEST, WIGGLE, X, Y, fit

CYCLE = 2 * np.sin(2 * np.pi * DAYS / 7)


def covers(interval, value):
    return interval[0] < value < interval[1]


@pytest.mark.parametrize(
    ("slope", "cycle", "words"),
    [
        (0, 0, "a constant"),
        (0.25, 0, "a line"),
        (0, 1, "a cycle of period"),
        (-0.25, 1, "a line and a cycle"),
    ],
)
def test_a_line_and_a_cycle_are_found_and_leave_the_lengthscale_right(slope, cycle, words):
    result = fit(DAYS, WIGGLE + slope * DAYS + cycle * CYCLE)
    assert result["status"] == "ok"
    assert f"(RBF) about {words}" in result["model"]
    assert result["slope"] == (pytest.approx(slope, abs=0.04) if slope else None)
    assert result["period"] == (pytest.approx(7, rel=0.01) if cycle else None)
    assert result["lengthscale"] == pytest.approx(3, rel=0.25)
    assert covers(result["interval"], 3)
    assert result["half_distance"] == pytest.approx(result["lengthscale"] * np.sqrt(np.log(4)))


def test_slow_variation_does_not_pass_for_a_longer_period():
    x = np.arange(60.0)
    draws = GaussianProcess(5, 1, 0.2).sample(x, np.random.default_rng(0), 20) + CYCLE
    trials, line = TrialCovariances(x[:, None], None), np.vander(x, 2)
    cycles = [CycleSearch(trials, line, y).proposals(0) for y in draws]
    assert [
        (round(1 / c[0].frequency), any(1 / e.frequency > 10 and len(e.terms) > 2 for e in c))
        for c in cycles
    ].count((7, False)) >= 19


def test_a_cycle_has_its_harmonics_at_uneven_x():
    rng = np.random.default_rng(0)
    x = np.sort(rng.uniform(100, 160, 60))
    angle = 2 * np.pi * (x - x[0]) / 9
    y = GaussianProcess(8, 1, 0.2).sample(x, rng) + np.cos(angle) - 2 * np.sin(2 * angle)
    result = fit(x, y)
    assert result["period"] == pytest.approx(9, rel=0.01)
    found = [[term["cos"], term["sin"]] for term in result["harmonics"]]
    np.testing.assert_allclose(found, [[1, 0], [0, -2]], atol=0.25)


@pytest.mark.slow
def test_a_rough_series_gets_a_rough_kernel():
    x = np.arange(150.0)
    result = fit(x, GaussianProcess(8, 1, 0.05, 0, "matern12").sample(x, np.random.default_rng(0)))
    assert result["kernel"] == "matern12"
    assert result["half_distance"] == pytest.approx(result["lengthscale"] * np.log(2))
    assert covers(result["half_distance_interval"], 8 * np.log(2))


@pytest.mark.slow
def test_intervals_allow_for_a_kernel_that_was_not_chosen_and_alarms_are_rare(monkeypatch):
    monkeypatch.setattr(
        "fitlimits.lengthscales.assessment.refit_draws", lambda *_: np.zeros((1, 2))
    )
    draws = GaussianProcess(10, 1, 0.2, 0, "matern12").sample(
        DAYS[:30], np.random.default_rng(1), 40
    )
    results = [fit(DAYS[:30], y) for y in draws]
    intervals = [r["half_distance_interval"] for r in results if r["status"] != "misfit"]
    assert np.mean([result["kernel"] != "matern12" for result in results]) > 0.25
    assert len(intervals) >= 36
    assert np.mean([covers(interval, 10 * np.log(2)) for interval in intervals]) >= 0.9


@pytest.mark.parametrize(("n", "kernel"), [(100, "auto"), (400, "damped")])
def test_an_ar2_series_is_a_damped_cycle(n, kernel):
    y = lfilter([1], [1, -1.5, 0.85], np.random.default_rng(0).normal(size=n + 100))[100:]
    result = fit(np.arange(n), y, kernel=kernel, period="none", trend="none")
    assert result["kernel"] == "damped"
    period = 2 * np.pi / np.arccos(1.5 / (2 * np.sqrt(0.85)))
    assert result["damped_period"] == pytest.approx(period, rel=0.15)
    assert covers(result["half_distance_interval"], 1.73)  # from the Yule–Walker equations


@pytest.mark.slow
def test_a_series_too_long_for_rbf_is_fitted(monkeypatch):
    monkeypatch.setattr("fitlimits.lengthscales.assessment.MOST_RBF_POINTS", {False: 300})
    x = np.arange(400.0)
    y = GaussianProcess(5, 1, 0.2).sample(x, np.random.default_rng(0)) + np.sin(x)
    result = fit(x, y)
    assert (result["kernel"], result["period"]) == ("matern52", pytest.approx(2 * np.pi, rel=0.002))
    assert covers(result["half_distance_interval"], 5 * np.sqrt(np.log(4)))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"kernel": "matern12"}, {"kernel": "matern12"}),
        ({"trend": "none"}, {"trend": None, "slope": None}),
        ({"period": "none"}, {"period": None, "harmonics": None}),
        ({"period": 11}, {"period": 11}),
    ],
    ids=str,
)
def test_an_option_is_obeyed(options, expected):
    result = fit(DAYS[:30], (WIGGLE + DAYS + CYCLE)[:30], **options)
    assert {key: result[key] for key in expected} == expected


@pytest.mark.parametrize("period", [0, -1, "yearly", np.inf, True, 1])
def test_an_impossible_period_is_refused(period):
    with pytest.raises(InputError, match="period"):
        fit(DAYS, WIGGLE, period=period)


@pytest.mark.slow
def test_gross_errors_are_named_and_change_nothing_else():
    table = pd.DataFrame({"x": DAYS[:30], "y": WIGGLE[:30]})
    clean = lengthscale(table.drop([3, 10, 20]), x="x", y="y")[0]
    table.loc[3, "x"], table.loc[10, "y"], table.loc[20, "y"] = -999, -999, 10 * WIGGLE[20]
    result = lengthscale(table, x="x", y="y")[0]
    assert (result["outliers"], result["n"]) == ([3, 10, 20], 27)
    assert result["interval"] == clean["interval"]
    assert "-999 at row 10" in " ".join(result["warnings"])
    kept = lengthscale(table, x="x", y="y", keep_outliers=True)[0]
    assert (kept["outliers"], kept["n"]) == ([], 30)


def test_the_simplest_model_gives_the_numbers_of_version_0_1():
    result = fit(X, Y, **SIMPLEST, keep_outliers=True)
    released = {
        "lengthscale": 5.1589516,
        "interval": [2.4633588, 14.9906659],
        "mean": 5.128372,
        "signal_sd": 0.5091868,
        "noise_sd": 0.1939796,
        "ml_lengthscale": 4.5859766,
        "log_likelihood": -3.184672,
    }
    for key, value in released.items():
        assert result[key] == pytest.approx(value, rel=1e-5), key
    # That release also averaged the refits that find only noise, at a tenth of the median gap.
    share = result["ml_no_signal_share"]
    placed = np.log(np.median(np.diff(np.sort(X))) / 10 / result["lengthscale"])
    assert (1 - share) * result["ml_bias"] + share * placed == pytest.approx(-0.2545066, rel=1e-5)
