"""A job that waits on a cluster publishes what its own run asked for, or nothing."""

import math
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pandas as pd
import pytest

pytestmark = pytest.mark.slow

CHUNK = "results/gp/parts/0-4.parquet"
SETTINGS = "gp: {datasets: [5], max_n: 24, lengthscale: 4}\n"
AFTER_A_KILL = "--cores=1", "--nolock", "--rerun-incomplete"  # a module has no profile
QUEUE = [
    *("--executor=cluster-generic", "--jobs=1", "--seconds-between-status-checks=1"),
    *("--cluster-generic-submit-cmd", "sh -c 'cp \"$0\" queued; mv queued waiting.sh; echo 1'"),
]


class Queue:
    """A cluster on which one job waits until the test lets it start."""

    def __init__(self, project, folder, *arguments):
        self.project, self.folder = project, folder
        self.launcher = project.start(*arguments, *QUEUE, config=None, cwd=folder)
        while not (folder / "waiting.sh").exists():
            assert self.launcher.poll() is None, self.launcher.communicate()[0]
            time.sleep(0.05)

    def release(self):
        """Run the job, and return what it said."""
        where = {"cwd": self.folder, "env": self.project.environment}
        return subprocess.run(["sh", "waiting.sh"], **where, capture_output=True, text=True).stderr

    def status(self):
        self.launcher.communicate(timeout=100)
        return self.launcher.returncode

    def kill(self):
        os.killpg(self.launcher.pid, signal.SIGKILL)
        self.launcher.communicate()


@pytest.fixture(params=["alone", "module"])
def setting(request, fresh, tmp_path):
    """A working folder, and in it the path of a chunk."""
    folder, chunk = fresh.root, CHUNK
    if request.param == "module":
        (folder := tmp_path / "mine").mkdir()
        manual = (fresh.root / "docs/workflow.md").read_text()
        (snakefile,) = re.findall(r"```python\n(.*?module .*?)```", manual, re.S)
        (folder / "Snakefile").write_text(snakefile)
        chunk = f"papers/{CHUNK}"
    (folder / "config.yaml").write_text(SETTINGS + "custom: {word: a}")
    return folder, chunk


def starting_lengthscale(chunk):
    """At n = 1 a fit stays at the truth."""
    return pytest.approx(math.exp(pd.read_parquet(chunk)["log_lengthscale"][0]))


def test_a_run_finishes_with_the_settings_that_it_began_with(fresh, setting):
    folder, chunk = setting
    queue = Queue(fresh, folder, chunk)
    (folder / "config.yaml").write_text(SETTINGS.replace(": 4", ": 9") + "custom: {word: a}")
    assert "gp_fit" in fresh.run(chunk, "-n", "--nolock", "--ri", config=None, cwd=folder)
    queue.release()
    assert queue.status() == 0
    assert starting_lengthscale(folder / chunk) == 4
    assert "Params have changed" in fresh.run(chunk, "-n", config=None, cwd=folder)
    assert not list(folder.glob(".snakemake/run-*"))


def test_a_job_that_outlives_its_run_publishes_and_deletes_nothing(fresh, setting):
    folder, chunk = setting
    queue = Queue(fresh, folder, chunk, "--config", "gp={lengthscale: 9}")
    queue.kill()
    fresh.run(chunk, *AFTER_A_KILL, config=None, cwd=folder)
    assert "has ended or been replaced" in queue.release()
    assert starting_lengthscale(folder / chunk) == 4


def test_what_a_killed_launcher_never_recorded_is_made_again(fresh, setting):
    folder, chunk = setting
    queue = Queue(fresh, folder, chunk, "--config", "gp={lengthscale: 9}")
    queue.kill()
    queue.release()
    assert starting_lengthscale(folder / chunk) == 9
    fresh.run(chunk, *AFTER_A_KILL, config=None, cwd=folder)
    assert starting_lengthscale(folder / chunk) == 4


def test_own_data_keeps_its_options_and_files_and_an_edit_stops_the_job(fresh):
    entry = (
        "own_data: {ceiling: {a: {file: 'examples/tri*.csv', stimulus: stimulus, response: %s}}}"
    )
    (fresh.root / "config.yaml").write_text(entry % "response, by: observer")
    queue = Queue(fresh, fresh.root, "own_data")
    (fresh.root / "config.yaml").write_text(entry % "response")
    (fresh.root / "examples/trial run.csv").write_text("not a table")
    queue.release()
    assert queue.status() == 0
    assert len(pd.read_csv(fresh.results / "own_data/ceiling/a.csv")) == 3

    for name in "waiting.sh", "examples/trial run.csv":
        (fresh.root / name).unlink()
    queue = Queue(fresh, fresh.root, "own_data")
    fresh.edit("examples/trials.csv", "sim1", "sim4")
    assert "examples/trials.csv has changed since this run began" in queue.release()
    assert queue.status() == 1
    assert not list(fresh.results.glob("own_data/*/a.*"))


def test_edited_code_stops_a_waiting_job_with_one_line(fresh):
    queue = Queue(
        fresh, fresh.root, CHUNK, "--config", "gp.kernel=examples/mine.py:bump", "gp.datasets=[5]"
    )
    fresh.edit("src/fitlimits/gp/ascent.py", "= 400", "= 4")
    said = queue.release()
    assert said.endswith("gp/ascent.py has changed since this run began. Run again.\n")
    assert "Traceback" not in said
    assert queue.status() == 1
    assert not (fresh.root / CHUNK).exists()


def test_an_edit_while_a_local_job_runs_stops_it(fresh):
    fresh.edit(
        "scripts/gp_fit.py",
        "    fits.to_",
        "    open('examples/mine.py', 'a').write('#')\n    fits.to_",
    )
    said = fresh.run(CHUNK, "--config", "gp.kernel=examples/mine.py:bump", status=1)
    assert "mine.py has changed since this run began" in said
    assert not (fresh.root / CHUNK).exists()


# Holds the first run's job while config.yaml is edited. Then lets a killed run's job start late.
ON_SLURM = """
hold() { scontrol update PartitionName=short State=$1; }
queued() { until [ -n "$(squeue -h -t PD)" ]; do sleep 0.1; done; }
hold DOWN
"$@" &
queued
sed -i 's/: 4/: 9/' config.yaml
hold UP
wait $! && cp results/gp/parts/0-4.parquet first.parquet
hold DOWN
"$@" &
queued
kill -9 $!
sed -i 's/: 9/: 5/' config.yaml
"$@" --executor=local --cores=1
hold UP
while [ -n "$(squeue -h)" ]; do sleep 0.1; done
"""


@pytest.mark.slurm
def test_both_hold_on_slurm(fresh):
    (fresh.root / "config.yaml").write_text(SETTINGS)
    slurm = ["bash", str(Path(__file__).with_name("one-node-slurm")), "bash", "-c", ON_SLURM, "-"]
    eager = ["--slurm-init-seconds-before-status-checks=1", "--seconds-between-status-checks=1"]
    account = ["--default-resources", "slurm_partition=short", "slurm_account=lab"]
    fresh.run(CHUNK, "--profile=profiles/slurm", *eager, *account, prefix=slurm, config=None)
    assert starting_lengthscale(fresh.root / "first.parquet") == 4
    assert starting_lengthscale(fresh.root / CHUNK) == 5
    logs = "".join(log.read_text() for log in fresh.root.glob(".snakemake/slurm_logs/**/*.log"))
    assert "has ended or been replaced" in logs
