import re

import pandas as pd

SCENARIOS = """
scenarios:
  noise: {study: gp, vary: {noise_sd: %s, fit_kernel: [rbf, matern32]}}
  chunked: {study: gp, set: {chunk_size: 4}}
  passes: {study: oracle, vary: {passes: [3, 2]}}
"""


def test_cells_equal_the_main_study_and_are_computed_once(project):
    config = project.root / "tiny.yaml"
    tiny = config.read_text()
    assert "list some under scenarios" in project.run("scenarios", status=2)

    def computed(values, *targets):
        config.write_text(tiny + SCENARIOS % values)
        return sum(map(int, re.findall(r"Cells to compute: (\d+)", project.run(*targets))))

    def table(path):
        return pd.read_csv(project.results / path / "summary.csv")

    assert computed([0.2, 0.5], "all") == 4 + 2
    noise = table("scenarios/noise")
    assert list(noise)[:2] == ["noise_sd", "fit_kernel"]
    assert noise.query("n == 9 and datasets == 10")["mean_log_lengthscale"].nunique() == 4
    for cell, main in [
        (noise.query("noise_sd == 0.2 and fit_kernel == 'rbf'").iloc[:, 2:], table("gp")),
        (table("scenarios/chunked"), table("gp")),
        (table("scenarios/passes").query("passes == 2").iloc[:, 1:], table("oracle")),
    ]:
        pd.testing.assert_frame_equal(cell.reset_index(drop=True), main, rtol=1e-12)
    assert len(list(project.results.glob("cells/chunks/gp-*/*"))) == 3
    assert len(list(project.results.glob("scenarios/*/figure.p[nd][gf]"))) == 6
    assert 'id="scenario-noise"' in (project.results / "report.html").read_text()

    config.write_text(tiny + SCENARIOS % [0.5, 0.2])
    assert project.planned("scenarios") == set()
    assert computed([0.5, 0.3, 0.2], "results/scenarios/noise/summary.csv") == 2
    assert table("scenarios/noise")["noise_sd"].unique().tolist() == [0.2, 0.3, 0.5]

    config.write_text(tiny + SCENARIOS % [0.2, -1])
    assert "scenarios.noise, noise_sd -1" in project.run("scenarios", status=2)
