"""Time `kernel` with its default families, in CPU seconds from start to exit, in one process.

On 54 simulated tasks the peer is scikit-learn, which does far less: one local RBF fit to each
curve. Four curves of the greatest length must then take no longer than those tasks.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from commands import SCIKIT_LEARN, curve, drawings, rng
from measure import FITLIMITS, cpu_cost, judge

KERNEL = ["env", "LOKY_MAX_CPU_COUNT=1", *FITLIMITS, "kernel", "--json"]


def long_curves() -> pd.DataFrame:
    """Twenty given points and 480 drawn ones, at each person's own x."""
    return pd.concat(
        curve(np.sort(rng.uniform(0, 100, 500)), participant=person, given=np.arange(500) < 20)
        for person in range(4)
    )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        file = Path(folder, "drawings.csv")
        drawings(54, 13).to_csv(file, index=False)
        tasks, peer = cpu_cost(*KERNEL, file), cpu_cost(sys.executable, "-c", SCIKIT_LEARN, file)
        met = judge("kernel: 54 tasks of 13 people", tasks, peer, 15)
        long_curves().to_csv(file, index=False)
        met &= judge("kernel: four curves of 500 points", cpu_cost(*KERNEL, file), tasks, 1)
    sys.exit(not met)
