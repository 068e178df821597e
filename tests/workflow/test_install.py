import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.install


def call(*command, **options):
    return subprocess.run(command, check=True, **options)


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install") / "my environment"
    call(sys.executable, "-m", "venv", folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_package_reproduces_in_an_empty_folder(source, environment, tmp_path):
    pip = [environment / "bin/python", "-m", "pip", "--quiet"]
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        call(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    call(*pip, "uninstall", "--yes", "fitlimits")
    call(*pip, "install", "--constraint", ROOT / "requirements/run.txt", package)
    (installed,) = environment.glob("lib/*/site-packages/fitlimits")
    before = sorted(installed.rglob("*"))

    folder = tmp_path / "empty folder"
    folder.mkdir()
    (folder / "config.yaml").write_text(
        "oracle: {runs: 2}\ngp: {datasets: [6], max_n: 12}\n"
        "extensions: {estimators: {datasets: 4}, dimensions: {datasets: 4}}\n"
    )
    plain = {"PATH": os.defpath, "HOME": str(tmp_path)}
    call(environment / "bin/fitlimits", "reproduce", cwd=folder, env=plain)

    assert (
        json.loads((folder / "results/provenance.json").read_text())["config"]["gp"]["max_n"] == 12
    )
    assert (folder / "results/report.html").stat().st_size > 100_000
    assert sorted(installed.rglob("*")) == before  # so a read-only installation works
