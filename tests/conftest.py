import compileall
import gc
import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from fitlimits.jit import batches
from fitlimits.oracle.counts import Counts

gc.set_threshold(50_000)  # a worker holds every library, so each collection is slow
batches.check_bounds = True
settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

NEEDS = {
    "browser": ["chromium", "npm"],
    "firefox": ["firefox-esr", "npm"],
    "webkit": ["WebKitWebDriver", "Xvfb", "npm"],
    "nginx": ["nginx", "openssl"],
    "latex": ["pdflatex", "pdftotext"],
    "slurm": ["slurmctld", "slurmd", "sbatch", "munged", "ip", "unshare"],
}


def pytest_configure():
    """Compile the source once, for the many processes and copies of the project that tests make."""
    if "PYTEST_XDIST_WORKER" not in os.environ:
        compileall.compile_dir(Path(__file__).parents[1] / "src", quiet=1)


def pytest_collection_modifyitems(items):
    """Start the long files first, so that the workers finish together."""
    first = ["workflow", "browser", "lengthscale", "analyses", "ceiling"]
    items.sort(key=lambda item: [*first, item.path.parent.name].index(item.path.parent.name))
    # The workflow's tests all wait for one shared run, so another file fills that time.
    items.sort(key=lambda item: item.path.name != "test_kernel.py")


def pytest_runtest_setup(item):
    """Skip, with the reason, what this machine cannot run. In CI that is a failure."""
    in_ci = bool(os.environ.get("CI"))
    if item.get_closest_marker("install") and not in_ci:
        pytest.skip("installs every dependency again; set CI=true to run it")
    for marker, programs in NEEDS.items():
        if item.get_closest_marker(marker):
            missing = [program for program in programs if not shutil.which(program)]
            missing += ["root"] if marker == "slurm" and os.geteuid() else []
            if missing:
                (pytest.fail if in_ci else pytest.skip)(f"needs {', '.join(missing)}")


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """Tests and their subprocesses run in parallel, where BLAS threads would only compete."""
    import scipy.linalg  # noqa: F401  SciPy loads a BLAS of its own

    with threadpool_limits(1), pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENBLAS_NUM_THREADS", "1")
        yield


@pytest.fixture(scope="session")
def reference():
    folder = Path(__file__).parent / "reference"
    return lambda name, **options: pd.read_csv(folder / f"{name}.csv", **options)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="session")
def counts():
    """Build Counts from rows [C0, C1, ...], whose length is one more than their passes."""

    def build(*rows):
        cells = [(len(row) - 1, k, n) for row in rows for k, n in enumerate(row) if n]
        return Counts(*map(np.array, zip(*cells, strict=True)))

    return build
