"""Time `kernel` on simulated drawings, beside release e1a04e0 with the same three families.

Times are CPU seconds from start to exit, in one process. It needs the Git history.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from commands import drawings
from measure import FITLIMITS, Cost, cost, judge, released

FAMILIES, MOST = "rbf,rational_quadratic,spectral_mixture", 1 / 3


def cpu_cost(*command: object) -> Cost:
    before = sum(os.times()[2:4])
    megabytes = cost("env", "LOKY_MAX_CPU_COUNT=1", *command).megabytes
    return Cost(sum(os.times()[2:4]) - before, megabytes)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, released() as release:
        file = Path(folder, "drawings.csv")
        drawings(54, 13).to_csv(file, index=False)
        ours = cpu_cost(*FITLIMITS, "kernel", file, "--json", "--kernel", FAMILIES)
        peer = cpu_cost(*release, "kernel", file, "--json")
    sys.exit(not judge("kernel: 54 tasks of 13 people", ours, peer, MOST))
