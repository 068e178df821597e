"""Time `kernel` on simulated drawings, beside release e1a04e0 with the same three families.

Those times are CPU seconds from start to exit, in one process, and need the Git history. Then four
curves of the greatest length must take no longer than those tasks, with every family and core.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from commands import curve, drawings, rng
from measure import FITLIMITS, Cost, cost, judge, released

FAMILIES, MOST = "rbf,rational_quadratic,spectral_mixture", 1 / 3


def cpu_cost(*command: object) -> Cost:
    before = sum(os.times()[2:4])
    megabytes = cost("env", "LOKY_MAX_CPU_COUNT=1", *command).megabytes
    return Cost(sum(os.times()[2:4]) - before, megabytes)


def long_curves() -> pd.DataFrame:
    """Twenty given points and 480 drawn ones, at each person's own x."""
    return pd.concat(
        curve(np.sort(rng.uniform(0, 100, 500)), participant=person, given=np.arange(500) < 20)
        for person in range(4)
    )


if __name__ == "__main__":
    with TemporaryDirectory() as folder, released() as release:
        file = Path(folder, "drawings.csv")
        drawings(54, 13).to_csv(file, index=False)
        ours = cpu_cost(*FITLIMITS, "kernel", file, "--json", "--kernel", FAMILIES)
        peer = cpu_cost(*release, "kernel", file, "--json")
        met = judge("kernel: 54 tasks of 13 people", ours, peer, MOST)
        tasks = cost(*FITLIMITS, "kernel", file, "--json")
        long_curves().to_csv(file, index=False)
        ours = cost(*FITLIMITS, "kernel", file, "--json")
        met &= judge("kernel: four curves of 500 points", ours, tasks, 1)
    sys.exit(not met)
