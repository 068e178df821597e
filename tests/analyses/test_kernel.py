from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from scipy.stats import t, ttest_1samp

from fitlimits import InputError, kernel
from fitlimits.gp import GaussianProcess
from fitlimits.gp.kernels import KERNELS


def people(count, own_x=False):
    rng, tables = np.random.default_rng(0), []
    process, shown = GaussianProcess(3, 1, 0.1), ([0, 2, 4, 6], [0.3, 1, 0.8, -0.2])
    for person in range(count):
        x = rng.uniform(7, 30, 12) if own_x else np.arange(8, 32, 2)
        mean, covariance = process.predict(*shown, x)
        y = rng.multivariate_normal(mean, covariance + 0.01 * np.eye(12))
        points = {"x": [*shown[0], *x], "y": [*shown[1], *y], "given": np.arange(16) < 4}
        tables.append(pd.DataFrame({"participant": f"s{person}", **points}))
    return pd.concat(tables, ignore_index=True)


def test_own_x_in_any_order_and_unit():
    table = people(15, own_x=True).sample(frac=1, random_state=0)
    (result,) = kernel(
        table.assign(x=1e9 + 1000 * table["x"], y=50 + table["y"] / 100), kernel="rbf"
    )
    assert result["kernels"]["rbf"]["lengthscale"] == pytest.approx(3000, rel=0.15)
    assert result["kernels"]["rbf"]["noise_sd"] == pytest.approx(0.001, rel=0.25)
    assert result["empirical"] is None


@pytest.mark.slow
def test_shared_grid_gives_moments_and_held_out_scores_are_honest():
    table = people(8)
    (result,) = kernel(table)
    curves = table.query("not given").pivot(index="participant", columns="x", values="y")
    np.testing.assert_allclose(result["empirical"]["mean"], curves.mean())
    np.testing.assert_allclose(result["empirical"]["covariance"], curves.cov())
    for fit in result["kernels"].values():
        assert fit["held_out_score"] < fit["log_likelihood"] / result["points"]
    maxima = {name: fit["log_likelihood"] for name, fit in result["kernels"].items()}
    assert min(maxima["rational_quadratic"], maxima["spectral_mixture"]) > maxima["rbf"] - 0.2


@pytest.mark.slow
def test_waves_favour_the_spectral_mixture():
    table, rng = people(12), np.random.default_rng(1)
    phases = np.repeat(rng.uniform(0, 7, 12), 16)
    (result,) = kernel(table.assign(y=np.sin(0.8 * table["x"] + phases) + rng.normal(0, 0.1, 192)))
    assert result["best"] == "spectral_mixture"
    frequency = result["kernels"]["spectral_mixture"]["frequency"][0]
    assert 2 * np.pi * frequency == pytest.approx(0.8, rel=0.05)


def test_filters_say_whom_they_drop():
    table = people(3).assign(response_time=np.repeat([0.1, 2, 2], 16))
    table.loc[20:31, "y"] = [2, -2] * 6
    (result,) = kernel(table, min_time=0.5, max_roughness=2, kernel="rbf")
    assert (result["dropped"], result["participants"]) == (["s0", "s1"], 1)
    assert "under 0.5: 's0'" in result["warnings"][0]
    assert result["kernels"]["rbf"]["held_out_score"] is None


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"given": True}, "drawn points"),
        ({"given": "maybe"}, "true or false"),
        ({"y": 1}, "constant"),
        ({"x": 1}, "two different x"),
    ],
)
def test_unusable_drawings(change, cause):
    with pytest.raises(InputError, match=cause):
        kernel(people(2).assign(**change))


def test_copied_points_change_nothing():
    table = people(3)
    anchors = table.query("x == 6").assign(given=False)
    (result,) = kernel(pd.concat([table, table, anchors]), kernel="rbf")
    assert result["kernels"] == kernel(table, kernel="rbf")[0]["kernels"]
    assert "copies of a point in their curve: 51" in result["warnings"][0]


def test_pure_noise_identifies_no_kernel():
    table = people(6)
    assert kernel(table, kernel="rbf")[0]["kernels"]["rbf"]["status"] == "ok"
    noise = np.random.default_rng(0).normal(size=len(table))
    (result,) = kernel(table.assign(y=noise), kernel="rbf")
    assert result["kernels"]["rbf"]["status"] == result["given_kernel"]["status"] == "unidentified"
    assert "cannot identify the rbf kernel" in result["warnings"][0]


def test_a_mean_that_runs_off_identifies_no_kernel():
    table, rng = people(10), np.random.default_rng(0)
    # Everyone ignores the given points' wiggles, and climbs away from them at their own pace.
    slopes = np.repeat(rng.normal(1, 0.1, 10), 16)
    climb = slopes * (table["x"] - 6) + rng.normal(0, 0.3, len(table))
    (result,) = kernel(table.assign(y=table["y"].where(table["given"], climb)), kernel="rbf")
    assert result["kernels"]["rbf"]["status"] == "unidentified"
    assert "rbf kernel: its mean or signal sd runs far" in " ".join(result["warnings"])


@pytest.mark.slow
def test_results_do_not_depend_on_the_cores(monkeypatch):
    monkeypatch.setattr("fitlimits.analyses.parallel.cpu_count", lambda: 2)
    table = people(7).assign(task=lambda table: table["participant"])
    table.loc[table["task"] == "s2", "y"] = 0
    shared = kernel(table, kernel="rbf")
    with parallel_config("sequential"):
        assert kernel(table, kernel="rbf") == shared
    assert [result["status"] for result in shared].index("unusable") == 2
    assert sum(bool(result["kernels"]) for result in shared) == 6


@pytest.mark.slow
def test_one_groups_families_share_the_cores_with_the_same_results(monkeypatch):
    found = []
    for cores in 1, 4:
        monkeypatch.setattr("fitlimits.analyses.parallel.cpu_count", lambda cores=cores: cores)
        found.append(kernel(people(6, own_x=True)))
    assert found[0] == found[1]


def test_a_person_who_decides_a_held_out_score_is_named():
    table = people(6)
    assert not any("rules out" in warning for warning in kernel(table, kernel="rbf")[0]["warnings"])
    table.loc[36:47, "y"] += [1, -1] * 6
    (result,) = kernel(table, kernel="rbf")
    assert any("rules out the curves of participant 's2'" in w for w in result["warnings"])


def test_copies_and_a_noise_at_its_limit_are_named():
    (result,) = kernel(long(np.tile(np.sin(np.arange(20) / 3), (6, 1))), kernel="matern32")
    assert "equal another in every point: 5" in " ".join(result["warnings"])
    assert result["kernels"]["matern32"]["noise_sd_interval"] is None


def test_a_lengthscale_that_the_noise_floor_decides_is_no_estimate():
    x, rng = np.arange(30.0), np.random.default_rng(0)
    waves = np.sin(x / 4 + rng.uniform(0, 7, (6, 1))) + rng.normal(size=(6, 1)) * x / 30
    (result,) = kernel(long(waves), kernel="rbf")
    assert result["kernels"]["rbf"]["status"] == "unidentified"
    assert "least noise allowed decides" in " ".join(result["warnings"])
    # A true draw from the kernel needs no noise, and its lengthscale does not lean on the floor.
    draws = GaussianProcess(2.5, 1, 1e-6).sample(x, rng, 6)
    (result,) = kernel(long(draws), kernel="rbf")
    assert "its noise_sd is that limit" in " ".join(result["warnings"])
    assert result["kernels"]["rbf"]["lengthscale"] == pytest.approx(2.5, rel=0.05)


def long(heights):
    """Return people × points as a table, with x = 0, 1, … and no given points."""
    person, x = np.indices(heights.shape).reshape(2, -1)
    return pd.DataFrame({"participant": person, "x": x, "y": heights.ravel()})


@pytest.mark.slow
def test_a_family_that_repeats_the_rbf_is_never_best():
    lucky = 0
    for seed in range(12):
        heights = GaussianProcess(2, 1, 0.1).sample(np.arange(12.0), np.random.default_rng(seed), 4)
        (result,) = kernel(long(heights), kernel="rational_quadratic,rbf")
        plain, richer = (result["kernels"][name] for name in ("rbf", "rational_quadratic"))
        if richer["alpha"] > 100:
            assert (richer["same_as"], plain["same_as"], result["best"]) == ("rbf", None, "rbf")
            lucky += richer["held_out_score"] > plain["held_out_score"]
    assert lucky  # or else the scores alone would have chosen the RBF


def test_a_search_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr("fitlimits.human_kernel.search.MAX_ROUNDS", 1)
    (result,) = kernel(people(6), kernel="rbf")
    assert result["kernels"]["rbf"]["status"] == "unconverged"
    assert result["kernels"]["rbf"]["lengthscale_interval"] is None
    assert "rbf kernel stopped short" in result["warnings"][0]
    assert "held-out score is in doubt" in result["warnings"][1]


@pytest.mark.slow
@pytest.mark.parametrize("name", KERNELS)
def test_every_kernel_of_the_table_is_recovered_from_own_columns_without_given_points(name):
    process, rng = GaussianProcess(4, 1, 0.1, kernel=name), np.random.default_rng(0)
    table = long(process.sample(np.arange(25.0), rng, 40))
    table = table.set_axis(["who", "day", "level"], axis=1).assign(sheet="a")
    (result,) = kernel(table, x="day", y="level", participant="who", task="sheet", kernel=name)
    assert (result["group"], list(result["kernels"])) == ({"sheet": "a"}, [name])
    fit = result["kernels"][name]
    assert fit["lengthscale"] == pytest.approx(4, rel=0.25)
    assert fit["lengthscale_interval"][0] < fit["lengthscale"] < fit["lengthscale_interval"][1]
    assert fit["given_noise_sd"] is result["given_kernel"] is None


def test_trends_are_identified_by_a_linear_family():
    x, rng = np.arange(20.0), np.random.default_rng(0)
    slopes = rng.normal(2, 0.5, (30, 1))
    table = long(slopes * x + GaussianProcess(2, 1, 0.1).sample(x, rng, 30))
    table = table.assign(given=table["x"] < 3, x=10 * table["x"])
    (result,) = kernel(table, kernel=["rbf", "linear_rbf"])
    fit = result["kernels"]["linear_rbf"]
    assert (result["best"], fit["status"], fit["mean"]) == ("linear_rbf", "ok", None)
    assert fit["lengthscale"] == pytest.approx(20, rel=0.1)
    assert fit["slope"] == pytest.approx(slopes.mean() / 10, rel=0.1)
    assert fit["slope_sd"] == pytest.approx(slopes.std() / 10, rel=0.25)


def test_straight_lines_get_students_interval_for_their_slope_and_no_lengthscale():
    x, rng = np.arange(11.0) - 5, np.random.default_rng(0)
    heights = rng.normal(1, 0.5, (10, 1)) * x + rng.normal(0, 0.1, (10, 11))
    (result,) = kernel(long(heights), kernel="linear_rbf,linear")
    fit, bare = result["kernels"].values()
    assert (result["best"], bare["status"], bare["signal_sd"]) == ("linear", "ok", None)
    assert bare["noise_sd_interval"][0] < 0.1 < bare["noise_sd_interval"][1] < 0.15
    assert (fit["status"], fit["lengthscale_interval"]) == ("unidentified", None)
    expected = ttest_1samp(heights @ x / (x @ x), 0).confidence_interval()
    for line in (fit, bare):
        assert line["slope_interval"] == pytest.approx(list(expected), rel=0.01)


@pytest.mark.slow
def test_the_means_interval_is_the_jackknife_of_whole_refits():
    rng = np.random.default_rng(0)  # people differ, so the Hessian would promise too much
    table = long(GaussianProcess(2, 1, 0.1).sample(np.arange(30.0), rng, 6) + np.c_[:12:2])
    subsets = [table[table["participant"] != n] for n in range(-1, 6)]
    whole, *refits = (kernel(rows, kernel="rbf")[0]["kernels"]["rbf"] for rows in subsets)
    shifts = np.array([refit["mean"] - whole["mean"] for refit in refits])
    half = t.ppf(0.975, 5) * np.sqrt(5 / 6 * shifts @ shifts)
    assert whole["mean_interval"] == pytest.approx(whole["mean"] + np.r_[-half, half], rel=0.01)


def unlike(count, spread, rng, noise_sd=0.1):
    """Return people whose log lengthscales have the sd `spread` about log 3."""
    x, scales = np.arange(16), 3 * rng.lognormal(0, spread, (count, 1, 1))
    correlation = np.exp(-(((x[:, None] - x) / scales) ** 2) / 2)
    factors = np.linalg.cholesky(correlation + noise_sd**2 * np.eye(16))
    return long((factors @ rng.normal(size=(count, 16, 1)))[..., 0])


@pytest.mark.slow
def test_the_lengthscales_interval_covers_when_a_few_people_differ():
    """The jackknife alone covers about 80%. benchmarks/kernel_coverage.py measures it closely."""
    rng = np.random.default_rng(5)
    target = kernel(unlike(2000, 0.8, rng), kernel="rbf")[0]["kernels"]["rbf"]["lengthscale"]
    fits = [kernel(unlike(5, 0.8, rng), kernel="rbf")[0]["kernels"]["rbf"] for _ in range(50)]
    low, high = np.transpose([ends for fit in fits if (ends := fit["lengthscale_interval"])])
    assert len(low) >= 45
    assert np.mean((low < target) & (target < high)) >= 0.9


@pytest.mark.slow
def test_few_samples_rule_out_a_noise_that_is_mostly_the_misfit_of_rough_people():
    """A null interval rules out nothing. benchmarks/kernel_coverage.py counts those apart."""
    rng = np.random.default_rng(0)
    crowd, *fits = (
        kernel(unlike(count, 0.35, rng, noise_sd=0.01), kernel="rbf")[0]["kernels"]["rbf"]
        for count in [2000, *[30] * 25]
    )
    low, high = np.transpose([ends for fit in fits if (ends := fit["noise_sd_interval"])])
    assert np.sum((crowd["noise_sd"] < low) | (high < crowd["noise_sd"])) <= 0.08 * len(fits)


def test_only_unlike_people_lose_the_noises_interval_and_alike_ones_keep_a_narrow_lengthscale():
    (same,), (mixed,) = (
        kernel(unlike(20, spread, np.random.default_rng(0)), kernel="rbf") for spread in (0, 0.8)
    )
    low, high = same["kernels"]["rbf"]["lengthscale_interval"]
    assert 2.5 < low < 3 < high < 3.6
    assert same["kernels"]["rbf"]["noise_sd_interval"]
    assert mixed["kernels"]["rbf"]["noise_sd_interval"] is None
    assert ["differ widely" in " ".join(r["warnings"]) for r in (same, mixed)] == [False, True]


@pytest.mark.slow
def test_the_mixture_reaches_the_best_known_maximum_of_the_example():
    """134.77 is the highest of 300 ascents from random starts, of which 3 reached it."""
    table = pd.read_csv(Path(__file__).parents[2] / "examples" / "drawings.csv")
    fit = kernel(table, kernel="spectral_mixture")[0]["kernels"]["spectral_mixture"]
    assert (fit["status"], fit["log_likelihood"] > 134.75) == ("ok", True)


def conditions(paired):
    """Return 12 people's lines in two conditions. The second is steeper by 0.3, and smoother."""
    x, rng = np.arange(15.0) - 7, np.random.default_rng(0)
    slopes, tables = rng.normal(0, 1, (12, 1)), []
    for name, extra, scale in [("control", 0, 1.5), ("primed", 0.3, 3)]:
        table = long((slopes + extra) * x + GaussianProcess(scale, 0.3, 0.02).sample(x, rng, 12))
        who = table["participant"].astype(str) + ("" if paired else name)
        tables.append(table.assign(condition=name, participant=who))
    return pd.concat(tables)


def test_conditions_are_compared_within_the_people_who_did_both():
    options = {"by": "condition", "reference": "Control", "kernel": "linear_rbf"}
    (control, paired), (_, apart) = (kernel(conditions(same), **options) for same in (True, False))
    assert (paired["reference"], "reference" in control) == ({"condition": "control"}, False)
    within, between = (r["kernels"]["linear_rbf"]["versus_reference"] for r in (paired, apart))
    assert within["lengthscale_ratio"] == pytest.approx(2, rel=0.2)
    assert within["lengthscale_ratio_interval"][0] > 1
    assert within["slope_difference"] == pytest.approx(0.3, abs=0.05)
    assert between["slope_difference_interval"][0] < 0 < within["slope_difference_interval"][0]


def test_further_grouping_columns_must_match_the_reference():
    table = conditions(True).assign(task="a")
    table = pd.concat([table, table.query("condition == 'primed'").assign(task="b")])
    results = kernel(table, by="condition,task", reference="control", kernel="rbf")
    assert results[1]["reference"] == {"condition": "control", "task": "a"}
    assert "no usable reference group" in results[2]["warnings"][-1]
    assert "kernels.rbf.versus_reference.lengthscale_ratio" in results.to_frame()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"kernel": "cubic"}, "Choose from rbf"),
        ({"reference": "control"}, "needs groups"),
        ({"by": "condition", "reference": "other"}, "one value of 'condition': 'control'"),
        ({"by": "site", "reference": "1"}, "a second value"),
    ],
)
def test_wrong_options(options, cause):
    with pytest.raises(InputError, match=cause):
        kernel(conditions(True).assign(site=1), **options)


@pytest.mark.slow
@pytest.mark.parametrize("shown_slope", [-3, 0, 1])
def test_the_slope_is_the_drawn_one_whatever_the_given_points_show(shown_slope):
    x, rng = np.arange(14.0) - 2, np.random.default_rng(0)
    slopes = rng.normal(1, 0.2, (15, 1))
    heights = slopes * x + rng.normal(0, 0.05, (15, 14))
    heights[:, :5] = shown_slope * x[:5] + rng.normal(0, 0.05, 5)
    table = long(heights).assign(given=lambda table: table["x"] < 5)
    fit = kernel(table, kernel="linear")[0]["kernels"]["linear"]
    expected = ttest_1samp(slopes.ravel(), 0).confidence_interval()
    assert fit["slope_interval"] == pytest.approx(list(expected), abs=0.02)
    assert fit["slope_sd"] == pytest.approx(slopes.std(), rel=0.1)


@pytest.mark.parametrize(("count", "warned"), [(2, "need 3 or more"), (3, "")])
def test_intervals_need_three_participants(count, warned):
    (result,) = kernel(people(count), kernel="rbf")
    about_people = [warning for warning in result["warnings"] if "participants" in warning]
    assert [warned in warning for warning in about_people] == [True] * bool(warned)
    assert (result["kernels"]["rbf"]["lengthscale_interval"] is None) == (count == 2)
