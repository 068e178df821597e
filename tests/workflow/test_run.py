"""A run from the user's side: its targets, what it says, and Snakemake's own options."""

import hashlib
import json
import os
import re
import shutil
import signal
import time

import pandas as pd
import pytest

from fitlimits.pipeline.arguments import check_folders

pytestmark = pytest.mark.slow
REPRODUCE = ("fitlimits", "reproduce")


def test_run_is_complete_and_then_idle(project):
    assert len(pd.read_parquet(project.results / "gp/fits.parquet")) == 10 * 24
    assert len(pd.read_csv(project.results / "oracle/runs.csv")) == 6 * 2 * 3
    assert len(json.loads((project.results / "own_data/ceiling/a.json").read_text())) == 3
    assert len(list(project.results.glob("own_data/*/a.png"))) == 4
    assert project.planned("extensions", "own_data") == set()


def test_run_shows_progress_and_ends_with_the_verdicts(finished):
    counts = re.findall(r"^\[ *(\d+)/(\d+)\] \w+", finished.said, re.M)
    assert [int(done) for done, _ in counts] == list(range(1, int(counts[0][1]) + 1))
    assert "input:" not in finished.said
    _, _, closing = finished.said.rpartition("] ")
    for claim in pd.read_csv(finished.results / "claims.csv").itertuples():
        assert re.search(f"^{claim.id} +{claim.verdict} ", closing, re.M)
    assert "results/report.html" in closing


def test_provenance_describes_the_tables(finished):
    record = json.loads((finished.results / "provenance.json").read_text())
    assert record["config"]["gp"]["max_n"] == 24
    for name, content in finished.tables().items():
        assert record["checksums"][name] == hashlib.sha256(content).hexdigest()


def test_the_target_decides_what_the_report_covers(project):
    assert 'id="kernel_recovery"' in (project.results / "report.html").read_text()
    shutil.rmtree(project.results / "paper")  # which would keep the further studies in the report
    (project.results / "extensions/recovery.csv").unlink()
    (project.root / "examples/series.csv").unlink()  # a user's missing file blocks no other target
    output = project.run("all")
    assert 'id="kernel_recovery"' not in (project.results / "report.html").read_text()
    assert not (project.results / "extensions/recovery.csv").exists()
    assert not (project.results / "paper").exists()
    assert "The report is results/report.html" in output


def test_bad_config_stops_before_any_job(fresh):
    """Snakemake itself takes dotted keys, and files of comments alone."""
    for name in "config.yaml", "comments.yaml":
        (fresh.root / name).write_text("# seed: 2\n")
    output = fresh.run("--config", "gp.noise_sd=-1", config="comments.yaml", status=2)
    assert "gp.noise_sd is -1" in output
    (fresh.root / "latin.yaml").write_bytes("seed: 2  # café".encode("latin-1"))
    output += fresh.run(config="latin.yaml", status=2)
    assert "not UTF-8" in output
    assert "Traceback" not in output
    assert not fresh.results.exists()


def test_forceall_and_delete_all_output_start_from_nothing(project):
    part, table = "extensions/parts/dimensions/1_2.parquet", "results/extensions/dimensions.csv"
    right = (project.root / table).read_bytes()
    pd.read_parquet(project.results / part).assign(bias=99.0).to_parquet(project.results / part)
    project.run(table, "--forceall")
    assert (project.root / table).read_bytes() == right

    project.run("extensions", "own_data", "paper", "datasets", "bundle", "--delete-all-output")
    left = {path.suffix for path in project.results.rglob("*.*[a-z]") if path.name[0] != "."}
    assert left <= {".log", ".tsv"}


def test_a_part_that_was_cut_short_is_never_summarised(project):
    parts = "results/oracle/parts/0-2.csv", "results/gp/parts/5-9.parquet"
    targets, right = [f"results/{name}" for name in project.tables()], project.tables()
    for part in parts:
        os.truncate(project.root / part, (project.root / part).stat().st_size // 2)
    output = project.run(*targets, "--keep-going", status=1, program=REPRODUCE)
    for part in parts:
        assert f"Error: {part} is cut short or damaged. Delete it and run again." in output
        (project.root / part).unlink()
    assert "0-2.csv is cut short" in (project.results / "logs/oracle_gather.log").read_text()
    assert not list(project.results.glob("[og]*/summary.csv"))
    project.run(*targets)
    assert project.tables() == right


def test_more_datasets_keep_the_first_ones(project):
    before = pd.read_parquet(project.results / "gp/fits.parquet")
    output = project.run("results/gp/fits.parquet", "--config", "gp={datasets: [4, 15]}")
    assert output.count("rule gp_fit:") == 1
    after = pd.read_parquet(project.results / "gp/fits.parquet")
    assert len(after) == 15 * 24
    pd.testing.assert_frame_equal(after[: len(before)], before, check_exact=True)


def test_same_bytes_after_kills_with_other_chunks_and_cores_in_another_folder(project):
    targets = [f"other/{name}" for name in project.tables()]
    chunks = ["results_dir=other", "gp={chunk_size: 7}", "oracle={chunk_size: 2}"]
    arguments = [*targets, "--cores", "1", "--config", *chunks]
    for moment in ("oracle/.draft-*", "*/parts/[0-9]*"):
        process = project.start(*arguments)
        while process.poll() is None and not any((project.root / "other").glob(moment)):
            time.sleep(0.005)
        os.killpg(process.pid, signal.SIGSTOP)
        if moment == "oracle/.draft-*":
            assert "Another run is writing to other" in project.run(*arguments, status=2)
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
    project.run(*arguments)
    assert project.tables("other") == project.tables()
    assert not list((project.root / "other").rglob(".draft-*"))


def test_summary_shows_logs_that_hold_what_a_job_said(project):
    rows = [line.split("\t") for line in project.run("own_data", "--summary").splitlines()]
    (log,) = (row[3] for row in rows if row[0] == "results/own_data/lengthscale/a.json")
    results = json.loads((project.results / "own_data/lengthscale/a.json").read_text())
    warnings = [warning for result in results for warning in result["warnings"]]
    assert warnings
    assert all(warning in (project.root / log).read_text() for warning in warnings)


def test_lint_finds_only_the_lack_of_conda(project):
    found = set(re.findall(r"^ +\* (.*)", project.run("--lint", status=1), re.M))
    assert found == {"Specify a conda environment or container for each rule.:"}


def test_snakemakes_own_report(project, tmp_path):
    project.run("gp", "--report", str(tmp_path / "report.html"))
    assert "gp_underfitting" in (tmp_path / "report.html").read_text()


def test_reproduce_is_not_disturbed_by_the_users_folder_and_obeys_their_profile(fresh, tmp_path):
    folder = tmp_path / "work"
    for name, text in {
        "default/notes.txt": "",
        "profiles/default/config.yaml": "dry-run: true",
        "mine/config.yaml": "cores: 7",
        "random.py": "raise SystemExit('the wrong random')",
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    fresh.run("stimuli_data", "--profile", "mine", program=REPRODUCE, cwd=folder, config=None)
    assert (folder / "results/stimuli/occam.json").exists()
    (log,) = folder.glob(".snakemake/log/*")
    assert "Provided cores: 7" in log.read_text()
    # Snakemake itself would let the workflow's profile win.
    shutil.copytree(folder / "mine", fresh.root / "mine")
    assert "Provided cores: 7" in fresh.run("stimuli_data", "--touch", "--profile", "mine")


def test_an_unwritable_home_gets_one_line(fresh):
    fresh.environment["HOME"] = str(fresh.root / "tiny.yaml")  # even root cannot write under a file
    fresh.environment.pop("XDG_CACHE_HOME", None)
    (line,) = fresh.run(program=REPRODUCE, status=2).splitlines()
    assert "Set XDG_CACHE_HOME" in line


def test_an_unwritable_working_folder_gets_one_line_unless_another_is_named(fresh, tmp_path):
    (fresh.root / ".snakemake").touch()  # even root cannot write under a file
    for program in ("snakemake",), REPRODUCE:
        said = fresh.run(program=program, status=2)
        assert "--directory" in said.splitlines()[-1]
        assert "Traceback" not in said
    check_folders(["--dry-run", "-d", str(tmp_path / "other")])
    assert (tmp_path / "other/.snakemake").is_dir()


def test_as_a_module_renamed_and_with_a_prefix(fresh, tmp_path):
    (folder := tmp_path / "mine").mkdir()
    (folder / "config.yaml").write_text(
        "gp: {datasets: [4], max_n: 5, diagnostics: {sizes: [3], large_sample: 4}}\n"
        "custom: {word: hello}\n"
    )
    manual = (fresh.root / "docs/workflow.md").read_text()
    (snakefile,) = re.findall(r"```python\n(.*?module .*?)```", manual, re.S)
    (folder / "Snakefile").write_text(snakefile)
    options = {"cwd": folder, "config": None}

    fresh.run("fl_gp", "--cores", "2", **options)
    assert (folder / "papers/results/figures/gp_underfitting.pdf").exists()
    assert not (folder / "gp_table.txt").exists()
    fresh.run("--cores", "1", **options)
    assert (folder / "gp_table.txt").read_text().startswith("hello\ndatasets,n,")
    plan = fresh.run("fl_extensions", "--dry-run", **options)
    (inputs,) = re.findall(r"rule fl_report:\n +input: (.*)", plan)
    assert "papers/results/extensions/recovery.csv" in inputs
    assert all(path.startswith("papers/results/") for path in inputs.split(", "))
