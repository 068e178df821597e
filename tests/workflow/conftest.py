import atexit
import fcntl
import json
import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile

import pytest

ROOT = Path(__file__).parents[2]
STARTUP = Path(__file__).with_name("startup")
PARTS = ["CITATION.cff", "LICENSE", "README.md", "Snakefile", "config.yaml", "pyproject.toml"]
FOLDERS = [
    "configs",
    "docs",
    "examples",
    "profiles",
    "reference",
    "requirements",
    "scripts",
    "src",
    "workflow",
]
TINY = """
oracle: {runs: 3, consistencies: [0.65, 0.9]}
gp: {datasets: [4, 10], max_n: 24, chunk_size: 5, diagnostics: {datasets: 10, large_sample: 10}}
extensions:
  passes: {passes: [2], runs: 2}
  coverage: {runs: 2, other_passes: []}
  power: {designs: [[50, 4]], runs: 2}
  estimators: {lengthscales: [4], sizes: [3, 5], datasets: 10}
  dimensions: {dimensions: [1, 2], sizes: [5], datasets: 10}
  choices: {datasets: 4}
  recovery: {people: [2], runs: 2}
scenarios:
  noise: {study: gp, vary: {noise_sd: [0.2, 0.5]}}
  passes: {study: oracle, set: {chunk_size: 2}, vary: {passes: [2]}}
  own: {study: gp, vary: {kernel: [rbf, "examples/mine.py:bump"]}}
experiment: {completion_code: PAID-IN-FULL}
own_data:
  ceiling: {a: {file: examples/trials.csv, stimulus: [stimulus], response: response, by: observer}}
  lengthscale: {a: {file: examples/series.csv, x: date, y: level, by: site}}
  kernel: {a: {file: examples/drawings.csv, kernel: rbf}}
  ranks: {a: {file: examples/ranks.csv}}
"""


@cache
def fork_server():
    """Start fork_server.py, which ends with this process."""
    command = [sys.executable, "-P", Path(__file__).with_name("fork_server.py")]
    environment = os.environ | {"PYTHONPATH": str(STARTUP)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    server = subprocess.Popen(command, env=environment, text=True, **pipes)
    atexit.register(server.communicate)
    return server


class Project:
    """A throw-away copy of the project, in a folder with a space in its name."""

    def __init__(self, parent):
        self.root = parent / "my project"
        self.results = self.root / "results"
        # The workflow must not need an activated environment.
        paths = self.root / "src", STARTUP
        self.environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))}
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)  # or each job would compile anew

    def create(self):
        self.root.mkdir()
        for name in PARTS:
            shutil.copy2(ROOT / name, self.root / name)
        for name in FOLDERS:
            shutil.copytree(ROOT / name, self.root / name)
        (self.root / "tiny.yaml").write_text(TINY)
        return self

    def edit(self, path, old, new):
        text = (self.root / path).read_text()
        assert old in text
        (self.root / path).write_text(text.replace(old, new))

    def start(self, *arguments, config="tiny.yaml", prefix=(), program=("snakemake",), cwd=None):
        command = [*prefix, sys.executable, "-P", "-m", *program, *arguments]
        return subprocess.Popen(
            [*command, *(["--configfile", config] if config else [])],
            cwd=cwd or self.root,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, status=0, **options):
        """Return what a command says. Plain `snakemake` is forked, and any other is started."""
        if options.keys() & {"prefix", "program"}:
            process = self.start(*arguments, **options)
            output, ended = process.communicate(timeout=900)[0], process.returncode
        else:
            output, ended = self._fork(*arguments, **options)
        assert ended == status, output
        return output

    def _fork(self, *arguments, config="tiny.yaml", cwd=None):
        arguments = [*arguments, *(["--configfile", config] if config else [])]
        with NamedTemporaryFile("r") as output:
            request = arguments, cwd or self.root, self.environment, output.name
            print(json.dumps(request, default=str), file=fork_server().stdin, flush=True)
            ended = int(fork_server().stdout.readline())
            return output.read(), ended

    def planned(self, *arguments, **options):
        """Return the rules that a run would execute."""
        plan = self.run(*arguments, "--dry-run", **options)
        return set(re.findall(r"^(?:local)?rule (\w+):", plan, re.M))

    def tables(self, folder="results"):
        """Return the bytes of the two papers' main tables."""
        names = "oracle/runs.csv", "oracle/summary.csv", "gp/fits.parquet", "gp/summary.csv"
        return {name: (self.root / folder / name).read_bytes() for name in names}


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A small run of every target, made once for all of pytest's workers. Tests only read it."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    project, said = Project(shared), shared / "finished.txt"
    with (shared / "finished.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not project.root.exists():
            targets = "extensions", "own_data", "paper", "datasets", "bundle"
            said.write_text(project.create().run(*targets, program=("fitlimits", "reproduce")))
    project.said = said.read_text()
    return project


@pytest.fixture
def project(finished, tmp_path):
    """A finished run that a test may change."""
    shutil.copytree(finished.root, tmp_path / finished.root.name)
    return Project(tmp_path)


@pytest.fixture
def fresh(tmp_path):
    return Project(tmp_path).create()
