import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PARTS = ["Snakefile", "config.yaml", "configs", "examples"]
FOLDERS = ["docs", "profiles", "scripts", "src", "workflow"]
TINY = """
oracle: {runs: 3, consistencies: [0.65, 0.9]}
gp: {datasets: [4, 10], max_n: 24, chunk_size: 5, diagnostics: {datasets: 10}}
extensions:
  passes: {passes: [2, 4], runs: 2}
  coverage: {runs: 2, other_passes: []}
  power: {designs: [[50, 4]], runs: 2}
  estimators: {lengthscales: [4], sizes: [3, 5], datasets: 10}
  dimensions: {dimensions: [1, 2], sizes: [5], datasets: 10}
  recovery: {people: [2], runs: 2}
"""


class Project:
    """A throw-away copy of the project, in a folder with a space in its name."""

    def __init__(self, parent, source=None):
        self.root = parent / "my project"
        self.results = self.root / "results"
        # The workflow must not need an activated environment.
        self.environment = os.environ | {"PYTHONPATH": str(self.root / "src")}
        if source:
            shutil.copytree(source.root, self.root)
            return
        self.root.mkdir()
        for name in PARTS + FOLDERS:
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(
                ROOT / name, self.root / name
            )
        (self.root / "tiny.yaml").write_text(TINY)

    def start(self, *arguments, config="tiny.yaml", prefix=()):
        return subprocess.Popen(
            [*prefix, sys.executable, "-m", "snakemake", *arguments, "--configfile", config],
            cwd=self.root,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        output = process.communicate(timeout=900)[0]
        assert process.returncode == status, output
        return output

    def planned(self, *arguments):
        """Return the rules that a run would execute."""
        return set(re.findall(r"^(?:local)?rule (\w+):", self.run(*arguments, "-n"), re.M))

    def tables(self, folder="results"):
        folder = self.root / folder
        files = [*folder.glob("[og]*/*.csv"), *folder.glob("gp/*.parquet")]
        assert len(files) > 8
        return {str(file.relative_to(folder)): file.read_bytes() for file in files}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("finished"))
    project.run("--cores", "2")
    return project


@pytest.fixture
def project(finished, tmp_path):
    """A finished run that a test may change."""
    return Project(tmp_path, finished)


@pytest.fixture
def fresh(tmp_path):
    return Project(tmp_path)
