"""A link and a kernel in the user's own file."""

import json

import numpy as np
import pandas as pd
import pytest

from fitlimits.errors import InputError
from fitlimits.pipeline.config import resolve

# The same functions as two built-in ones, so that those give the right answers.
TWINS = """
import numpy as np
def my_logistic(v): return 1 / (1 + np.exp(-v))
def bell(r2): return np.exp(-r2 / 2)
"""
OWN = """
oracle: {runs: 3, consistencies: [0.65, 0.9], models: [{link: "my twins.py:my_logistic"}]}
gp: {datasets: [10], max_n: 24, kernel: "my twins.py:bell"}
extensions: {passes: {passes: [2], runs: 2}}
"""


@pytest.mark.slow
def test_own_functions_give_the_built_in_results_on_a_cluster_too(finished, fresh):
    (fresh.root / "my twins.py").write_text(TWINS)
    (fresh.root / "tiny.yaml").write_text(OWN)
    tables = "oracle/summary.csv", "gp/fits.parquet", "extensions/passes.csv"
    targets = [f"results/{table}" for table in tables]
    submit = "echo {rule} >> submitted; sh -c 'sh \"$0\" >&2; echo done'"
    executor = ["--executor=cluster-generic", "--cluster-generic-submit-cmd", submit, "--jobs=2"]
    fresh.run(*targets, *executor, "--seconds-between-status-checks=1")
    submitted = set((fresh.root / "submitted").read_text().split())
    assert submitted == {"oracle_simulate", "gp_fit", "gp_gather", "passes_simulate"}

    own, built_in = (pd.read_csv(run.results / tables[0]) for run in (fresh, finished))
    pd.testing.assert_frame_equal(own, built_in.query("model == 1").reset_index(drop=True))
    own, built_in = (
        pd.read_parquet(run.results / tables[1]).query("n == 24") for run in (fresh, finished)
    )
    assert np.allclose(own["log_likelihood"], built_in["log_likelihood"], atol=1e-6)

    fresh.edit("my twins.py", "r2 / 2", "r2 / 3")
    assert {"oracle_simulate", "gp_fit", "passes_simulate"} <= fresh.planned(*targets)


@pytest.mark.slow
def test_an_edit_reruns_only_the_cells_that_used_the_file(project):
    cells = pd.read_csv(project.results / "scenarios/own/summary.csv").query("n == 9")
    assert cells.groupby("kernel")["mean_log_lengthscale"].first().nunique() == 2
    record = json.loads((project.results / "provenance.json").read_text())
    assert list(record["own_files"]) == ["examples/mine.py"]
    project.edit("examples/mine.py", "/ 3", "/ 4")
    plan = project.run("gp", "oracle", "scenarios", "--dry-run")
    assert plan.count("rule scenario_batch:") == 1
    assert "rule gp_fit:" not in plan


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        ("", "mine:f", "or your own as FILE.py:NAME"),
        ("", "{}/other.py:f", "There is no file .*other.py"),
        ("f = 1", "{}/mine.py:f", "has no function called f"),
        ("def f(:", "{}/mine.py:f", "cannot be run: SyntaxError"),
        ("raise SystemExit", "{}/mine.py:f", "cannot be run: SystemExit"),
        ("def f(x): return 2 * x", "{}/mine.py:f", "The (link|kernel) .*mine.py:f is "),
    ],
)
def test_the_config_refuses_what_cannot_be_used(tmp_path, source, name, message):
    (tmp_path / "mine.py").write_text(source)
    name = name.format(tmp_path)
    for config in {"oracle": {"models": [{"link": name}]}}, {"gp": {"fit_kernel": name}}:
        with pytest.raises(InputError, match=message):
            resolve(config)
