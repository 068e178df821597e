"""What `lengthscale` says where the data cannot bear an answer, and its silence where they can."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

from fitlimits import InputError, lengthscale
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
        (np.arange(100), np.sin(2.5 * np.arange(100)), "sample more densely"),
    ],
)
def test_hopeless_data_name_the_cause(x, y, cause):
    with pytest.raises(InputError, match=cause):
        fit(x, y, **SIMPLEST)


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
        (3.0 * (DAYS == 40), "at row 40", "outliers"),
    ],
    ids=["trend", "season", "outlier"],
)
def test_a_given_model_that_does_not_fit_says_why_and_what_to_try(added, finding, remedy):
    result = fit(DAYS, WIGGLE + added, **SIMPLEST)
    assert result["status"] == "misfit"
    assert remedy in about(result, finding)
    assert result["interval"]
    assert about(result, "may well miss")


@pytest.mark.parametrize(
    ("added", "finding"),
    [
        (5000.0 * TURNS, "two levels about 5000 apart.* 6 times, first at row 5,"),
        (2.0 * TURNS, r"two levels about (1\.[7-9]|2|2\.[1-3]) apart.* 6 times"),
        (2.0 * (np.random.default_rng(0).random(60) < 0.3), "two levels"),
        (4.0 * (DAYS >= 25), r"jumps at row 25, by about (3\.[6-9]|4|4\.[1-4]),"),
        ((DAYS - 30) ** 2 / 50, "curved trend"),
        (50 * np.exp(DAYS / 15 - 4), "curved trend"),
        (8 * np.sin(DAYS / 6), "give --period"),
        (4.0 * (DAYS % 20 > 9), "recur with a period of about 20,"),
        (wave(4.3) + wave(7), r"two cycles, with periods of about 4\.[23]\d? and (6\.9|7)"),
        (DAYS / 20 * wave(7), r"period of about (6\.9|7).* changes in size"),
        (np.random.default_rng(0).normal(0, DAYS**2 / 1500), "scatter grows"),
    ],
    ids=[
        *("far instruments", "close instruments", "mixed instruments", "jump", "curve"),
        *("steep growth", "slow cycle", "square wave"),
        *("two cycles", "growing cycle", "growing noise"),
    ],
)
def test_what_no_model_describes_gets_no_interval(added, finding):
    result = fit(DAYS, WIGGLE + added)
    assert result["status"] == "misfit"
    assert re.search(finding, " ".join(result["warnings"]))
    assert result["interval"] is result["half_distance_interval"] is None


@pytest.mark.usefixtures("no_bootstrap")
@pytest.mark.parametrize(("x", "places"), [(["x"], [""]), (["x", "z"], [".1", ".2"])])
def test_a_withheld_interval_keeps_its_columns_in_the_table(x, places):
    table = pd.DataFrame({"x": DAYS, "z": DAYS % 7, "y": WIGGLE + 5000.0 * TURNS})
    ends = lengthscale(table, x=x, y="y").to_frame().filter(regex=r"\.(low|high)$")
    assert ends.isna().all(axis=None)
    assert list(ends) == [
        f"{name}{place}.{end}"
        for name in ("interval", "half_distance_interval")
        for place in places
        for end in ("low", "high")
    ]


@pytest.mark.parametrize(
    "added",
    [10 * np.tanh((DAYS - 25) / 5), 15 * np.exp(-(((DAYS - 35) / 9) ** 2))],
    ids=["logistic growth", "hump"],
)
def test_a_curve_that_a_process_could_have_drawn_gives_no_interval_that_misses(added):
    low, high = fit(DAYS, WIGGLE + added)["half_distance_interval"] or (0, np.inf)
    assert low < fit(DAYS, WIGGLE)["half_distance"] < high


@pytest.mark.parametrize(("depth", "status"), [(2, "ok"), (3, "misfit")])
def test_a_curve_that_a_rough_process_explains_is_a_misfit_only_if_it_dwarfs_the_rest(
    depth, status
):
    wiggle = GaussianProcess(3, 1, 0.2).sample(DAYS, np.random.default_rng(2))
    result = fit(DAYS, wiggle + DAYS / 10 + depth * (DAYS / 30 - 1) ** 2)
    assert result["status"] == status
    low, high = result["interval"] or (0, np.inf)
    assert low < 3 < high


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
        (lambda x, z: 6 * (z > 0.6), r"two levels about (5\.\d|6|6\.\d) apart"),
    ],
    ids=["bowl", "step"],
)
def test_a_map_that_no_model_describes_gets_no_interval(shape, finding):
    x = np.column_stack(np.divmod(np.arange(64), 8)) / 7
    y = GaussianProcess(0.15, 1, 0.1).sample(x, np.random.default_rng(0)) + shape(*x.T)
    result = fit(x, y)
    assert (result["status"], result["interval"]) == ("misfit", None)
    assert re.search(finding, " ".join(result["warnings"]))


@pytest.mark.usefixtures("no_bootstrap")
@pytest.mark.parametrize("n", [120, 600])
def test_a_length_scale_that_changes_halfway_gets_no_interval(n):
    x = np.arange(float(n))
    stretched = np.interp(x, [0, n / 2, n], [0, n / 2, 3 * n])
    result = fit(x, GaussianProcess(15, 1, 0.3).sample(stretched, np.random.default_rng(0)))
    assert (result["status"], result["interval"]) == ("misfit", None)
    assert about(result, "in one part than in another")


@pytest.mark.usefixtures("no_bootstrap")
def test_a_change_too_mild_for_a_misfit_widens_the_interval_towards_the_slower_part(monkeypatch):
    x = np.arange(100.0)
    stretched = np.interp(x, [0, 50, 100], [0, 50, 200])
    y = GaussianProcess(12, 1, 0.3).sample(stretched, np.random.default_rng(12))
    low, high = fit(x, y)["interval"]
    monkeypatch.setattr("fitlimits.lengthscales.assessment.DOUBT_LEVEL", 0)
    steady = fit(x, y)["interval"]
    assert low == steady[0] < steady[1] < high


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
    y, result = next((y, r) for y, r in results if "rival maxima" in " ".join(r["warnings"]))
    warning = about(result, "rival maxima")
    best, rival = (mode for mode in result["modes"] if f"{mode['lengthscale']:.4g}" in warning)
    assert best["lengthscale"] == result["ml_lengthscale"]
    for mode in best, rival:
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
    assert result["status"] == "ok"
    assert fit(x[::-1], y[::-1]) == result
