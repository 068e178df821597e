import runpy
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def result_tables():
    """The function that computes, from a config, the tables which the claims read."""
    return runpy.run_path(Path(__file__).parents[2] / "benchmarks/seeds.py")["result_tables"]
