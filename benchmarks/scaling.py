"""Run the workflow on two cores: beside the first release, at ten times the size, and on grids.

Each run starts in an empty folder, so compiling is included. It needs the Git history.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import FITLIMITS, Cost, cost, judge, released

LARGE = Path(__file__).resolve().parents[1] / "configs" / "large.yaml"
SMALL_CELL = {"datasets": [100], "max_n": 30}


def reproduce(*arguments: object, program: list[object] = FITLIMITS) -> Cost:
    with TemporaryDirectory() as folder:
        return cost(*program, "reproduce", *arguments, "--cores", 2, cwd=folder)


def grid(cells: int) -> Cost:
    scenario = {"study": "gp", "set": SMALL_CELL, "vary": {"seed": list(range(cells))}}
    return reproduce("scenarios", "--config", f"scenarios={json.dumps({'a': scenario})}")


if __name__ == "__main__":
    papers, default = ("oracle", "gp", "stimuli"), reproduce()
    with released() as first:
        met = [
            judge("both papers", reproduce(*papers), reproduce(*papers, program=first), 0.7),
            judge("the default run", default, reproduce(program=first), 2),
        ]
    hundred = grid(100)
    met += [
        judge("10,000 datasets and 500 runs", reproduce("--configfile", LARGE), default, 10),
        judge("100 small cells, beside 1", hundred, grid(1), 3),
        judge("1000 small cells, beside 100", grid(1000), hundred, 10),
    ]
    sys.exit(not all(met))
