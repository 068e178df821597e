"""What `lengthscale` says where the data cannot bear an answer, and its silence where they can."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.signal import lfilter

from fitlimits import InputError, lengthscale
from fitlimits.analyses.lengthscale.options import Options
from fitlimits.analyses.lengthscale.table import show
from fitlimits.gp import GaussianProcess

from .series import DAYS, SIMPLEST, WIGGLE, X, Y, fit

TURNS = np.searchsorted([4, 13, 17, 31, 34, 50], DAYS) % 2  # of two instruments


def wave(period):
    return 1.5 * np.sin(2 * np.pi * DAYS / period)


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


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        (X, 0.1, "is constant"),
        ([1], 1, "Too few points"),
        (0 * X, Y, "are equal"),
        (np.arange(4001), np.arange(4001), "limit.*leave --kernel out"),
    ],
)
def test_hopeless_data_name_the_cause(x, y, cause):
    with pytest.raises(InputError, match=cause):
        fit(x, y, **SIMPLEST)


def test_a_zigzag_under_a_given_model_is_not_called_ok():
    result = fit(np.arange(100), np.sin(2.5 * np.arange(100)), **SIMPLEST)
    assert result["open_end"] == "both"
    assert "sample more densely" in result["warnings"][0]


@pytest.mark.parametrize("seed", range(3))
def test_a_series_that_swings_from_point_to_point_gets_no_interval(seed):
    y = lfilter([1], [1, 0.7], np.random.default_rng(seed).normal(size=200))
    result = fit(np.arange(200), y)
    assert (result["status"], result["interval"]) == ("misfit", None)
    assert about(result, "sample more densely")


def about(result, words):
    """Return the one warning that has these words."""
    (warning,) = [warning for warning in result["warnings"] if words in warning]
    return warning


def test_a_draw_from_the_model_has_no_warning():
    result = fit(DAYS, WIGGLE)
    assert (result["status"], result["warnings"]) == ("ok", [])
    assert result["modes"] == [
        {"lengthscale": result["ml_lengthscale"], "log_likelihood": result["log_likelihood"]}
    ]


@pytest.mark.parametrize(
    ("added", "finding", "remedy"),
    [
        (DAYS / 3, "has a trend", "--trend linear"),
        (0.5 * np.sin(2 * np.pi * DAYS / 3), "residuals are correlated", "season"),
        (4.0 * (DAYS >= 25), "has a jump", "Leave out --trend"),
    ],
    ids=["trend", "season", "jump"],
)
def test_a_given_model_that_does_not_fit_says_why_and_what_to_try(added, finding, remedy):
    result = fit(DAYS, WIGGLE + added, **SIMPLEST)
    assert result["status"] == "misfit"
    assert remedy in about(result, finding)
    assert result["interval"]
    assert about(result, "may well miss")


@pytest.mark.usefixtures("no_bootstrap")
@pytest.mark.parametrize(
    ("added", "words"),
    [
        (5000.0 * TURNS, "two levels 5000 apart"),
        (2.0 * (np.random.default_rng(0).random(60) < 0.3), r"two levels (1\.9|2|2\.1) apart"),
        ((DAYS - 30) ** 2 / 50, "a curved trend"),
        (50 * np.exp(DAYS / 15 - 4), "a curved trend"),
        (wave(4.3) + wave(7), r"cycle of period [467]\.\d+ and a second of period [467]"),
        (DAYS / 20 * wave(7), r"a changing cycle of period (6\.9|7)"),
    ],
    ids=["far instruments", "mixed instruments", "curve", "growth", "two cycles", "growing cycle"],
)
def test_a_further_term_is_named_and_leaves_the_lengthscale_right(added, words):
    result = fit(DAYS, WIGGLE + added)
    assert re.search(words, result["model"])
    assert (result["trend"] == "curved") == ("curved" in words)
    low, high = result["half_distance_interval"]
    assert low < 3 * np.sqrt(np.log(4)) < high
    assert result["half_distance"] < 7


@pytest.mark.usefixtures("no_bootstrap")
def test_a_jump_is_named_and_forecasts_stay_at_its_level():
    dates = pd.date_range("2024-01-01", periods=60)
    table = pd.DataFrame({"x": dates, "y": WIGGLE - 40.0 * (DAYS >= 25)})
    results = lengthscale(table, x="x", y="y")
    assert results[0]["jump"] == {"x": "2024-01-26", "size": pytest.approx(-40, abs=0.6)}
    assert results[0]["interval"][0] < 3 < results[0]["interval"][1] < 10
    assert results.predict(["2024-03-20"])["mean"][0] == pytest.approx(WIGGLE.mean() - 40, abs=3)


@pytest.mark.usefixtures("no_bootstrap")
def test_heavy_noise_widens_the_interval_by_the_factor_that_it_states(monkeypatch):
    y, options = WIGGLE + 3.0 * (DAYS == 40), {"kernel": "rbf", "keep_outliers": True}
    result = fit(DAYS, y, **options)
    stated = float(re.search(r"row 40, .* about (\S+) times", about(result, "heavy-tailed"))[1])
    monkeypatch.setattr("fitlimits.lengthscales.assessment.widened", lambda model, _: model)
    wide, plain = (np.ptp(np.log(each["interval"])) for each in (result, fit(DAYS, y, **options)))
    assert wide / plain == pytest.approx(stated, rel=0.3)
    assert wide > 1.25 * plain


@pytest.mark.usefixtures("no_bootstrap")
@pytest.mark.parametrize(("x", "places"), [(["x"], [""]), (["x", "z"], [".1", ".2"])])
def test_a_misfit_has_no_estimate_and_keeps_its_columns_in_the_table(x, places):
    table = pd.DataFrame({"x": DAYS, "z": DAYS % 7, "y": WIGGLE + DAYS})
    frame = lengthscale(table, x=x, y="y", trend="none", kernel="rbf").to_frame()
    assert frame["status"][0] == "misfit"
    assert frame.filter(regex="^(lengthscale|half_distance|interval)").isna().all(axis=None)
    assert list(frame.filter(regex=r"\.(low|high)$")) == [
        f"{name}{place}.{end}"
        for name in ("interval", "half_distance_interval")
        for place in places
        for end in ("low", "high")
    ]


@pytest.mark.usefixtures("no_bootstrap")
def test_an_end_that_comes_from_the_prior_is_not_printed(capsys):
    walk = np.random.default_rng(0).normal(size=60).cumsum()
    options = {"x": "x", "y": "y", "kernel": "matern12"}
    results = lengthscale(pd.DataFrame({"x": DAYS, "y": walk}), **options)
    show(results, Options(**options))
    assert results[0]["open_end"] == "high"
    assert f"[at least {results[0]['interval'][0]:.3g}]" in capsys.readouterr().out


@pytest.fixture
def no_bootstrap(monkeypatch):
    monkeypatch.setattr(
        "fitlimits.lengthscales.assessment.refit_draws",
        lambda surface, *_: np.zeros((surface.x.shape[1], 2)),
    )


@pytest.mark.slow
@pytest.mark.usefixtures("no_bootstrap")
@pytest.mark.parametrize(
    ("shape", "finding"),
    [
        (lambda x, z: 30 * ((x - 0.5) ** 2 + (z - 0.4) ** 2), "curved trend"),
        (lambda x, z: 6 * (z > 0.6), r"two levels (5\.\d|6|6\.\d) apart"),
    ],
    ids=["bowl", "step"],
)
def test_a_further_term_of_a_map_is_named(shape, finding):
    x = np.column_stack(np.divmod(np.arange(64), 8)) / 7
    y = GaussianProcess(0.15, 1, 0.1).sample(x, np.random.default_rng(0)) + shape(*x.T)
    result = fit(x, y)
    assert re.search(finding, result["model"])
    assert result["status"] != "misfit"


@pytest.mark.usefixtures("no_bootstrap")
def test_a_length_scale_that_changes_halfway_gets_no_interval():
    x = np.arange(600.0)
    stretched = np.interp(x, [0, 300, 600], [0, 300, 1800])
    result = fit(x, GaussianProcess(15, 1, 0.3).sample(stretched, np.random.default_rng(0)))
    assert (result["status"], result["interval"]) == ("misfit", None)
    assert about(result, "in one part than in another")


@pytest.mark.parametrize("pattern", [[0, 2], [2, -1, 1.5, -2]], ids=["day and night", "quarters"])
def test_a_cycle_at_the_nyquist_frequency_is_fitted_exactly(pattern):
    result = fit(DAYS, WIGGLE + np.resize(pattern, len(DAYS)))
    assert result["status"] == "ok"
    assert result["period"] == pytest.approx(len(pattern), rel=1e-9)
    assert result["lengthscale"] == pytest.approx(fit(DAYS, WIGGLE)["lengthscale"], rel=0.05)


@pytest.mark.slow
@pytest.mark.usefixtures("no_bootstrap")
def test_two_bursts_of_readings_far_apart_get_no_cycle():
    rng, later = np.random.default_rng(0), np.arange(320) >= 160
    x = np.where(later, 100 + rng.random(320), rng.random(320) / 1000)
    result = fit(x, 1e6 * later + rng.normal(size=320), kernel="rbf")
    assert result["period"] is None
    assert result["status"] != "ok"


@pytest.mark.slow
def test_rival_maxima_are_listed_and_are_true_maxima():
    x = np.arange(120.0)

    def height(y, scale):
        def loss(p):
            return -GaussianProcess(scale, *np.exp(p[:2]), p[2]).log_likelihood(x, y)

        return -min(minimize(loss, [0, noise, 0]).fun for noise in (-2, 0))

    rng = np.random.default_rng(0)
    slow, fast = (GaussianProcess(s, 1, 0.3).sample(x, rng, 8) for s in (20, 1.5))
    results = ((y, fit(x, y, **SIMPLEST)) for y in slow + 0.4 * fast)
    y, result = next((y, r) for y, r in results if len(r["modes"]) > 1)
    assert result["modes"][0]["lengthscale"] == result["ml_lengthscale"]
    for mode in result["modes"][:2]:
        left, middle, right = (height(y, mode["lengthscale"] * f) for f in (0.95, 1, 1.05))
        assert middle == pytest.approx(mode["log_likelihood"], abs=1e-3)
        assert middle > max(left, right)


@pytest.mark.slow
@pytest.mark.usefixtures("no_bootstrap")
def test_doubtful_errors_are_named():
    def with_errors(errors):
        table = pd.DataFrame({"x": X, "y": Y, "e": errors})
        return lengthscale(table, x="x", y="y", y_error="e", **SIMPLEST)[0]

    assert "standard deviations" in about(with_errors(2.0), "scatter only")
    assert about(with_errors(0.1 * (X[2] < X)), "error of 0 in 'e': 3")
    assert with_errors(np.where(X[2] < X, 0.1, np.nan))["missing"] == 3
    with pytest.raises(InputError, match="cannot be negative"):
        with_errors(np.where(X[2] < X, 0.1, -0.1))


def test_running_out_of_memory_gets_a_message(monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(np.linalg, "eigh", exhausted)
    with pytest.raises(InputError, match="not enough memory to fit 25 points"):
        fit(X, Y)


@pytest.mark.slow
def test_readings_at_the_same_x_raise_no_alarm_in_any_order():
    x = np.arange(15.0).repeat(5)
    y = GaussianProcess(3, 1, 0.3).sample(x, np.random.default_rng(6))
    result = fit(x, y)
    assert result["interval"]
    assert "residuals" not in " ".join(result["warnings"])
    assert fit(x[::-1], y[::-1]) == result
