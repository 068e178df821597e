"""A link and a kernel in the user's own file."""

import json
import shutil
import subprocess
import sys
import zipfile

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
def spread(x, y, truth): return np.ptp(x, axis=0) * truth["lengthscale"]
"""
OWN = """
oracle: {runs: 3, consistencies: [0.65, 0.9], models: [{link: "my twins.py:my_logistic"}]}
gp: {datasets: [10], max_n: 24, kernel: "my twins.py:bell"}
extensions: {passes: {passes: [2], runs: 2}}
scenarios:
  cube:
    study: gp
    set: {estimator: "my twins.py:spread", inputs: same_density, dimensions: 2, sizes: [24]}
"""


@pytest.mark.slow
def test_own_functions_give_the_built_in_results_on_a_cluster_too(finished, fresh):
    (fresh.root / "my twins.py").write_text(TWINS)
    (fresh.root / "tiny.yaml").write_text(OWN)
    tables = (
        "oracle/summary.csv",
        "gp/fits.parquet",
        "extensions/passes.csv",
        "scenarios/cube/summary.csv",
    )
    targets = [f"results/{table}" for table in tables]
    submit = "echo {rule} >> submitted; sh -c 'sh \"$0\" >&2; echo done'"
    executor = ["--executor=cluster-generic", "--cluster-generic-submit-cmd", submit, "--jobs=2"]
    fresh.run(*targets, *executor, "--seconds-between-status-checks=1")
    submitted = set((fresh.root / "submitted").read_text().split())
    assert submitted == {
        "oracle_simulate",
        "gp_fit",
        "gp_gather",
        "passes_simulate",
        "scenario_batch",
    }

    own, built_in = (pd.read_csv(run.results / tables[0]) for run in (fresh, finished))
    pd.testing.assert_frame_equal(own, built_in.query("model == 1").reset_index(drop=True))
    own, built_in = (
        pd.read_parquet(run.results / tables[1]).query("n == 24") for run in (fresh, finished)
    )
    assert np.allclose(own["log_likelihood"], built_in["log_likelihood"], atol=1e-6)

    cube = pd.read_csv(fresh.results / tables[3])["mean_log_lengthscale"]
    assert cube.item() == pytest.approx(np.log(4 * 24**0.5 * 23 / 25), abs=0.05)

    fresh.edit("my twins.py", "r2 / 2", "r2 / 3")
    assert {"oracle_simulate", "gp_fit", "passes_simulate", "scenario_batch"} <= fresh.planned(
        *targets
    )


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


KERNEL = """
from pathlib import Path
import numpy as np
from shapes import bell
WIDTH = np.loadtxt(Path(__file__).with_name("width.txt"))
def kernel(r2): return bell(r2 / WIDTH / float(Path("scale.txt").read_text()))
def link(v): return 1 / (1 + np.exp(-v))
"""


def write_kernel(folder, working):
    """A kernel that imports a helper, reads a file beside it, and reads another when called."""
    folder.mkdir(exist_ok=True)
    (folder / "mine.py").write_text(KERNEL)
    (folder / "shapes.py").write_text("import numpy as np\ndef bell(r2): return np.exp(-r2 / 2)")
    (folder / "width.txt").write_text("1")
    (working / "scale.txt").write_text("1")


@pytest.mark.slow
def test_what_a_file_imports_or_reads_is_part_of_it(fresh):
    write_kernel(fresh.root / "lab", fresh.root)
    target = "results/gp/parts/0-4.parquet", "--config", "gp.kernel=lab/mine.py:kernel"
    fresh.run(*target)
    assert fresh.planned(*target) == set()
    for file, old in ("lab/shapes.py", "/ 2"), ("lab/width.txt", "1"), ("scale.txt", "1"):
        fresh.edit(file, old, old[:-1] + "3")
        assert fresh.planned(*target) == {"gp_fit"}, file
        fresh.edit(file, old[:-1] + "3", old)


@pytest.mark.slow
def test_a_file_that_is_first_read_in_a_job_stops_it(fresh):
    (fresh.root / "late.py").write_text(
        "import numpy as np\n"
        "def kernel(r2):\n"
        "    if np.shape(r2) == (24, 24): open('LIC' + 'ENSE').close()\n"
        "    return np.exp(-r2 / 2)"
    )
    said = fresh.run(
        "results/gp/parts/0-4.parquet", "--config", "gp.kernel=late.py:kernel", status=1
    )
    assert "LICENSE only once the run had begun" in said
    assert not list(fresh.results.glob("gp/parts/*.parquet"))


def test_two_files_each_get_their_own_helper_and_its_libraries(tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "mine.py").write_text("from shapes import NAME")
        (tmp_path / name / "shapes.py").write_text(f"import sklearn\nNAME = {name!r}")
    code = (
        "from pathlib import Path; from fitlimits.own_code import *\n"
        "for file in sorted(Path.cwd().glob('*/mine.py')):\n"
        "    print(run_file(file)['NAME'], *(p.name for p in parts(file)), *library_versions(file))"
    )
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert said == "a mine.py shapes.py sklearn\nb mine.py shapes.py sklearn\n"


def test_files_that_compiled_code_reads_or_that_may_be_written_count_but_a_log_does_not(tmp_path):
    pd.DataFrame({"k": [2.0]}).to_parquet(tmp_path / "k.parquet")
    (tmp_path / "k.bin").write_bytes(bytes(8))
    (tmp_path / "mine.py").write_text(
        "import numpy as np, pandas as pd\n"
        "K = pd.read_parquet('k.parquet'), np.memmap('k' + '.bin'), open('log', 'a').write('.')\n"
        "np.save('cache.npy', 1), np.load('cache.npy'), pd.Timestamp(0, tz='Europe/Paris')"
    )
    code = "from fitlimits.own_code import *; print(*(p.name for p in parts(absolute('mine.py'))))"
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert said.split() == ["cache.npy", "k.bin", "k.parquet", "mine.py"]


PRIVATE = """
oracle: {{runs: 2, consistencies: [0.75], models: [{{link: "{file}:link"}}]}}
gp: {{datasets: [4], max_n: 6, kernel: "{file}:kernel", diagnostics: {{large_sample: 4}}}}
extensions:
  estimators: {{lengthscales: [4], sizes: [3], datasets: 2}}
  dimensions: {{dimensions: [1], sizes: [3], datasets: 2}}
scenarios: {{own: {{study: gp, vary: {{kernel: ["{file}:kernel"]}}}}}}
experiment: {{completion_code: SECRET-CODE}}
own_data: {{ranks: {{SECRET-study: {{file: SECRET-clinic.csv, where: participant=SECRET-7}}}}}}
results_dir: "{results}"
"""


@pytest.mark.slow
def test_a_bundle_shows_no_path_or_data_of_the_user_and_can_be_rerun(fresh, tmp_path):
    write_kernel(home := tmp_path / "SECRET-home", fresh.root)
    config = PRIVATE.format(file=home / "mine.py", results=home / "out")
    for name in "config.yaml", "configs/mine.yaml":
        (fresh.root / name).write_text(config)
    fresh.run("bundle", config=None)
    with zipfile.ZipFile(home / "out/bundle.zip") as archive:
        leaks = [
            name for name in archive.namelist() if b"SECRET" in name.encode() + archive.read(name)
        ]
        archive.extractall(unpacked := tmp_path / "unpacked")
    assert leaks == []

    shutil.rmtree(home)
    fresh.environment["PYTHONPATH"] = str(unpacked / "source/src")
    options = {"program": ("fitlimits",), "cwd": unpacked, "config": None}
    tables = "gp/summary.csv", "oracle/calibration.csv"
    fresh.run("reproduce", *(f"rerun/{table}" for table in tables), **options)
    for table in tables:
        assert (unpacked / "rerun" / table).read_text() == (
            unpacked / "results" / table
        ).read_text()
