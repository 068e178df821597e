import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CONFIG = """
oracle: {runs: 2, models: [{link: "mine.py:cauchy"}]}
gp: {datasets: [6], max_n: 12, kernel: "mine.py:bump", diagnostics: {large_sample: 10}}
extensions: {estimators: {datasets: 4}, dimensions: {datasets: 4}}
"""

pytestmark = [pytest.mark.install, pytest.mark.slow]


def call(*command, **options):
    return subprocess.run(command, check=True, **options)


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install") / "my environment"
    call(sys.executable, "-m", "venv", folder)
    return folder


def install(environment, package):
    pip = [environment / "bin/python", "-m", "pip", "--quiet"]
    call(*pip, "uninstall", "--yes", "fitlimits")
    call(*pip, "install", "--constraint", ROOT / "requirements/run.txt", package)


def run(environment, folder, *arguments):
    plain = {"PATH": os.defpath, "HOME": str(folder.parent)}
    call(environment / "bin/fitlimits", *arguments, cwd=folder, env=plain)


def prepared(folder):
    folder.mkdir()
    shutil.copy(ROOT / "examples/mine.py", folder)
    (folder / "config.yaml").write_text(CONFIG)
    return folder


def test_a_wheel_reproduces_and_so_does_the_source_in_its_bundle(environment, tmp_path):
    call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    install(environment, *tmp_path.glob("*.whl"))
    (installed,) = environment.glob("lib/*/site-packages/fitlimits")
    before = sorted(installed.rglob("*"))
    run(environment, folder := prepared(tmp_path / "empty folder"), "reproduce", "bundle")
    assert (folder / "results/report.html").stat().st_size > 100_000
    assert sorted(installed.rglob("*")) == before  # so a read-only installation works

    shutil.unpack_archive(folder / "results/bundle.zip", unpacked := tmp_path / "unpacked")
    install(environment, unpacked / "source")
    run(environment, unpacked, "reproduce")
    run(environment, unpacked, "verify", "rerun", "--against", "results")
    first, second = (
        json.loads((unpacked / name / "provenance.json").read_text())
        for name in ("results", "rerun")
    )
    assert first["config"]["gp"]["kernel"] == "mine.py:bump"
    assert first["checksums"] == second["checksums"]
    assert first["source_hash"] == second["source_hash"]


def test_an_installation_from_git_reproduces_and_records_its_commit(environment, tmp_path):
    install(environment, f"git+{ROOT.as_uri()}")
    run(environment, folder := prepared(tmp_path / "empty folder"), "reproduce")
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    assert json.loads((folder / "results/provenance.json").read_text())["git_commit"] == commit
