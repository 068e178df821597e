"""Run the workflow on two cores: beside one that does nothing, at ten times the size, and on grids.

Each run starts in an empty folder, so compiling is included.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import FITLIMITS, Cost, cost, judge

LARGE = Path(__file__).resolve().parents[1] / "configs" / "large.yaml"
SMALL_CELL = {"datasets": [100], "max_n": 30}
# About as many jobs as the default run has, each of which only loads the numerical libraries.
IDLE_WORKFLOW = f"""
rule all:
    input: expand("{{job}}.done", job=range(30))

rule idle:
    output: touch("{{job}}.done")
    params: python={sys.executable!r}
    shell: "{{params.python:q}} -c 'import pandas, scipy.special'"
"""


def idle() -> Cost:
    with TemporaryDirectory() as folder:
        Path(folder, "Snakefile").write_text(IDLE_WORKFLOW)
        options = "--cores", 2, "--scheduler", "greedy"
        return cost(sys.executable, "-m", "snakemake", *options, cwd=folder)


def reproduce(*arguments: object) -> Cost:
    with TemporaryDirectory() as folder:
        return cost(*FITLIMITS, "reproduce", *arguments, "--cores", 2, cwd=folder)


def grid(cells: int) -> Cost:
    scenario = {"study": "gp", "set": SMALL_CELL, "vary": {"seed": list(range(cells))}}
    return reproduce("scenarios", "--config", f"scenarios={json.dumps({'a': scenario})}")


if __name__ == "__main__":
    default, hundred = reproduce(), grid(100)
    met = [
        judge("the default run, beside 30 idle jobs", default, idle(), 5),
        judge("10,000 datasets and 500 runs", reproduce("--configfile", LARGE), default, 10),
        judge("100 small cells, beside 1", hundred, grid(1), 3),
        judge("1000 small cells, beside 100", grid(1000), hundred, 10),
    ]
    sys.exit(not all(met))
