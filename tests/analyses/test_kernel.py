import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config

from fitlimits import InputError, kernel
from fitlimits.gp import GaussianProcess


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
    (result,) = kernel(table.assign(x=1e9 + 1000 * table["x"], y=50 + table["y"] / 100))
    assert result["kernels"]["rbf"]["lengthscale"] == pytest.approx(3000, rel=0.15)
    assert result["kernels"]["rbf"]["noise_sd"] == pytest.approx(0.001, rel=0.25)
    assert result["empirical"] is None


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
    (result,) = kernel(table, min_time=0.5, max_roughness=2)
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


def test_curves_without_their_given_points_are_reported():
    (result,) = kernel(people(2).drop(index=range(4)))
    assert result["warnings"][0].startswith("1 of 2 curves have no given point")


def test_copied_points_change_nothing():
    table = people(3)
    anchors = table.query("x == 6").assign(given=False)
    (result,) = kernel(pd.concat([table, table, anchors]))
    assert result["kernels"] == kernel(table)[0]["kernels"]
    assert "copies of a point in their curve: 51" in result["warnings"][0]


def test_pure_noise_identifies_no_kernel():
    table = people(6)
    assert kernel(table)[0]["kernels"]["rbf"]["status"] == "ok"
    (result,) = kernel(table.assign(y=np.random.default_rng(0).normal(size=len(table))))
    assert result["kernels"]["rbf"]["status"] == result["given_kernel"]["status"] == "unidentified"
    assert "cannot identify the rbf kernel" in result["warnings"][0]


def test_a_mean_that_runs_off_identifies_no_kernel():
    table, rng = people(10), np.random.default_rng(0)
    # Everyone ignores the given points' wiggles, and climbs away from them at their own pace.
    slopes = np.repeat(rng.normal(1, 0.1, 10), 16)
    climb = slopes * (table["x"] - 6) + rng.normal(0, 0.3, len(table))
    (result,) = kernel(table.assign(y=table["y"].where(table["given"], climb)))
    assert result["kernels"]["rbf"]["status"] == "unidentified"
    assert "rbf kernel: its mean or signal sd runs far" in " ".join(result["warnings"])


def test_tasks_without_a_task_column_are_reported():
    table = people(2)
    table = pd.concat([table.assign(task_id=1), table.assign(task_id=2, y=-table["y"])])
    assert "with --task" in kernel(table)[0]["warnings"][0]


def test_results_do_not_depend_on_the_cores(monkeypatch):
    monkeypatch.setattr("fitlimits.analyses.parallel.cpu_count", lambda: 2)
    table = people(7).assign(task=lambda table: table["participant"])
    table.loc[table["task"] == "s2", "y"] = 0
    shared = kernel(table)
    with parallel_config("sequential"):
        assert kernel(table) == shared
    assert [result["status"] for result in shared].index("unusable") == 2
    assert sum(bool(result["kernels"]) for result in shared) == 6
