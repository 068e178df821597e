"""How `kernel` makes curves of a table's rows: gross errors, repeated drawings and copies."""

import numpy as np
import pandas as pd
import pytest

from fitlimits import InputError, kernel
from fitlimits.analyses.files import analyse_file
from fitlimits.analyses.kernel.curves import merged_drawings
from fitlimits.analyses.kernel.outliers import gross_heights
from fitlimits.gp import GaussianProcess

SHOWN = [0.3, 1.0, 0.8, -0.2]


def drawings(people=6, points=20, given=0, own_x=False, seed=0, lengthscale=3):
    rng, tables = np.random.default_rng(seed), []
    for person in range(people):
        x = np.sort(rng.uniform(given, points, points)) if own_x else np.arange(points, dtype=float)
        y = GaussianProcess(lengthscale, 1, 0.05).sample(x, rng)
        x[:given], y[:given] = np.arange(given), SHOWN[:given]
        columns = {"x": x, "y": y, "given": np.arange(points) < given}
        tables.append(pd.DataFrame({"participant": f"s{person}", "task": "a", **columns}))
    return pd.concat(tables, ignore_index=True)


def numbered(table):
    return table.assign(curve=table.groupby("participant").ngroup())


def fit(table, **options):
    (result,) = kernel(table, kernel="rbf", **options)
    return result


@pytest.mark.parametrize(
    ("rows", "column", "change"),
    [
        ([25], "y", lambda y: -999),
        ([19], "y", lambda y: 999),
        ([25, 26, 27, 90], "y", lambda y: -99),
        (list(range(28, 40)), "y", lambda y: -999),
        ([25, 70], "y", lambda y: 10 * y),
        ([25], "y", lambda y: y / 10),
        ([25], "x", lambda x: -999),
    ],
)
def test_gross_errors_are_named_and_the_fit_is_that_without_them(rows, column, change):
    table = drawings().assign(y=lambda table: table["y"] + 20)
    table.loc[rows, column] = change(table.loc[rows, column])
    result = fit(table)
    assert result["outliers"] == rows
    assert f"at row {rows[0]}" in result["warnings"][0]
    assert result["kernels"] == fit(table.drop(index=rows))["kernels"]


def test_outliers_can_be_kept():
    table = drawings()
    table.loc[25, "y"] = -999
    kept = fit(table, keep_outliers=True)
    assert (kept["outliers"], kept["points"]) == ([], 120)
    assert kept["kernels"]["rbf"]["noise_sd"] > 10


def test_a_code_is_found_in_curves_too_short_to_show_it_alone():
    table = drawings(points=3)
    table.loc[4, "y"] = -999
    assert list(np.flatnonzero(gross_heights(numbered(table)))) == [4]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["smooth", "heavy tails", "jumps", "unlike", "positive"])
def test_clean_drawings_keep_their_points(kind):
    rng, x, lost = np.random.default_rng(0), np.arange(15), 0
    curve, place = np.indices((8, 15)).reshape(2, -1)
    for _ in range(100):
        y = GaussianProcess(3, 1, 0.05).sample(x, rng, 8)
        y = {
            "smooth": y,
            "heavy tails": y + 0.3 * rng.standard_t(3, y.shape),
            "jumps": y + 20 * (x > rng.integers(2, 12, (8, 1))),
            "unlike": y * rng.lognormal(0, 1.5, (8, 1)),
            "positive": np.exp(y),
        }[kind]
        rows = {"task": "a", "curve": curve, "given": False, "x": place, "y": y.ravel()}
        lost += len(set(curve[gross_heights(pd.DataFrame(rows))]))
    assert lost < 800 / 200


def test_spikes_that_belong_to_the_task_stay():
    shown, drawn = drawings(given=4), drawings()
    shown.loc[shown["x"] == 2, "y"] = 100
    drawn.loc[drawn["x"] == 9, "y"] = np.linspace(90, 110, 6)
    assert not gross_heights(numbered(shown)).any()
    assert not gross_heights(numbered(drawn)).any()


def twice(**options):
    """Return drawings in which s0 also made those of s1, as a second attempt."""
    table = drawings(**options)
    table["sheet"] = np.where(table["participant"] == "s1", 2, 1)
    return table.replace({"participant": {"s1": "s0"}})


@pytest.mark.parametrize(
    ("table", "sign"),
    [
        (twice(), "20 drawn points have the x of an earlier one"),
        (twice().sample(frac=1, random_state=0), "have the x of an earlier one"),
        (twice().drop(index=range(27, 40)), "7 drawn points have the x"),
        (twice(own_x=True), "go over the same stretch of x again"),
        (twice(own_x=True).eval("Session = sheet").sort_values("x"), "values of 'session'"),
        (twice(own_x=True).iloc[::-1], "go over the same stretch of x again"),
        (twice(own_x=True, given=4).sort_values("x"), "given points are listed more than once"),
    ],
)
def test_two_drawings_by_one_person_are_refused_until_told_apart(table, sign):
    with pytest.raises(InputError, match=f"'s0' seems to have several .*{sign}.*--attempt"):
        fit(table)
    result = fit(table, attempt="sheet")
    apart = fit(table.assign(participant=table["participant"] + table["sheet"].astype(str)))
    assert result["participants"] == 5
    for key in "lengthscale", "log_likelihood":
        assert result["kernels"]["rbf"][key] == pytest.approx(apart["kernels"]["rbf"][key], 1e-3)


def test_given_points_are_recognised_again_with_jitter_but_a_step_function_is_no_repeat():
    table = numbered(twice(own_x=True, given=4))
    table.loc[table["sheet"] == 2, "x"] += 0.02
    assert "listed more than once" in merged_drawings(table.sort_values("x"))
    steps = numbered(drawings(points=40)).assign(given=lambda table: table["x"] < 30)
    assert merged_drawings(steps.assign(y=steps["x"] // 5 % 2)) is None


def test_a_files_column_named_attempt_is_used(tmp_path):
    twice().rename(columns={"sheet": "Attempt"}).to_csv(file := tmp_path / "a.csv", index=False)
    (result,) = analyse_file("kernel", file, kernel="rbf")
    assert result["empirical"]["curves"] == 6


def test_repeats_within_one_curve_can_be_insisted_on():
    result = fit(twice(), attempt="participant")
    assert "count as one curve" in result["warnings"][0]


def test_one_drawing_may_be_listed_in_any_order():
    for seed in range(10):
        table = numbered(drawings(own_x=True, seed=seed, points=40))
        filled_in = table.iloc[np.argsort(np.arange(len(table)) % 2, kind="stable")]
        for rows in filled_in, table.sample(frac=1, random_state=seed), table.sort_values("y"):
            assert merged_drawings(rows) is None


def test_a_column_that_counts_points_or_stretches_of_one_drawing_is_no_attempt():
    table = drawings(own_x=True)
    assert fit(table.assign(trial=table.index, block=table["x"] > 9)) == fit(table)


def test_a_second_drawing_close_to_the_first_is_refused_if_no_points_were_given():
    table = drawings(own_x=True)
    x = np.linspace(0, 19, 10)
    pair = pd.DataFrame({"x": np.r_[x, x + 0.5], "y": np.r_[x, x + 7] / 10})
    with pytest.raises(InputError, match="'z' seems to have several drawings"):
        fit(
            pd.concat(
                [table, pair.assign(participant="z", task=table["task"].iloc[0], given=False)]
            )
        )


def test_given_points_that_are_listed_once_serve_the_whole_task():
    table = drawings(given=4)
    stimulus = table.head(4).assign(participant="stimulus")
    result = fit(pd.concat([stimulus, table[~table["given"]]]))
    assert result["kernels"] == fit(table)["kernels"]
    assert "6 of 6 curves have no given point of their own" in result["warnings"][0]


def test_missing_given_points_are_not_guessed_where_people_saw_different_ones():
    table = drawings().assign(given=lambda table: table["x"] < 4).drop(index=range(4))
    with pytest.raises(InputError, match="participant 's0' has no given point"):
        fit(table)


def test_a_copied_curve_counts_once_unless_people_could_have_agreed():
    table = drawings()
    copy = table.query("participant == 's2'").assign(participant="s9")
    result = fit(pd.concat([table, copy]))
    assert (result["kernels"], result["dropped"]) == (fit(table)["kernels"], ["s9"])
    flat = [copy.assign(participant=name, y=0) for name in ("s8", "s9")]
    assert fit(pd.concat([table, *flat]))["participants"] == 8
