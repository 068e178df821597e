import pandas as pd
import pytest

pytestmark = pytest.mark.slow


def table(project, path):
    return pd.read_csv(project.results / path / "summary.csv")


def test_cells_equal_the_main_study_whether_small_or_in_chunks(finished):
    noise = table(finished, "scenarios/noise")
    assert noise.query("n == 9 and datasets == 10")["mean_log_lengthscale"].nunique() == 2
    for cell, main in [
        (noise.query("noise_sd == 0.2"), table(finished, "gp")),
        (table(finished, "scenarios/passes"), table(finished, "oracle")),
    ]:
        pd.testing.assert_frame_equal(cell.iloc[:, 1:].reset_index(drop=True), main, rtol=1e-12)
    assert len(list(finished.results.glob("cells/oracle/parts/*/*"))) == 2
    assert len(list(finished.results.glob("scenarios/*/figure.p[nd][gf]"))) == 6
    assert 'id="scenario-noise"' in (finished.results / "report.html").read_text()


def test_a_new_value_computes_only_the_new_cell(project):
    project.edit("tiny.yaml", "[0.2, 0.5]", "[0.5, 0.3, 0.2]")
    assert project.run("results/scenarios/noise/summary.csv").count("rule scenario_batch:") == 1
    assert table(project, "scenarios/noise")["noise_sd"].unique().tolist() == [0.2, 0.3, 0.5]


def test_cells_that_share_a_count_of_datasets_give_its_rows_once(fresh):
    fresh.edit("tiny.yaml", "noise_sd: [0.2, 0.5]", "datasets: [[5, 10], [5, 20]]")
    fresh.run("results/scenarios/noise/summary.csv")
    rows = table(fresh, "scenarios/noise").groupby("datasets")["n"].agg(list)
    assert rows.to_dict() == {count: list(range(1, 25)) for count in (5, 10, 20)}


def test_a_cell_of_claims_equals_the_main_run(finished, fresh):
    fresh.edit("tiny.yaml", "study: gp, vary: {noise_sd: [0.2, 0.5]}", "study: claims")
    fresh.run("results/scenarios/noise/figure.png")
    claims = pd.read_csv(finished.results / "claims.csv")
    pd.testing.assert_frame_equal(table(fresh, "scenarios/noise"), claims)


def test_no_scenario_is_said_in_a_line(fresh):
    assert "list some under scenarios" in fresh.run("scenarios", config=None, status=2)
