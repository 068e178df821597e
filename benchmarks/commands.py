"""Time each command on simulated files, from start to exit, beside a peer on the same file.

The peers do far less: pandas only reads and counts, and scikit-learn makes one local fit a series.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from measure import FITLIMITS, cost, judge

from fitlimits.gp import GaussianProcess

PANDAS = """
import sys, pandas
pandas.read_csv(sys.argv[1], dtype=str).groupby(["observer", "stimulus", "response"]).size()
"""
SCIKIT_LEARN = """
import sys, pandas
from sklearn.gaussian_process import GaussianProcessRegressor as Regressor, kernels
table = pandas.read_csv(sys.argv[1])
for _, rows in table.groupby([name for name in ("task", "participant") if name in table]):
    kernel = kernels.ConstantKernel() * kernels.RBF(rows.x.std() / 5) + kernels.WhiteKernel()
    Regressor(kernel, normalize_y=True).fit(rows[["x"]], rows.y)
"""
rng = np.random.default_rng(1)


def trials(observers: int, stimuli: int) -> pd.DataFrame:
    """Two passes of each stimulus, by observers who differ in noise and bias."""
    mu = rng.beta(*rng.uniform(0.2, 3, (2, observers, 1)), (observers, stimuli))
    observer, stimulus = np.divmod(np.arange(2 * mu.size) // 2, stimuli)
    response = rng.binomial(1, mu.repeat(2))
    return pd.DataFrame({"observer": observer, "stimulus": stimulus, "response": response})


def curve(x: np.ndarray, kernel: str = "rbf", **labels: object) -> pd.DataFrame:
    return pd.DataFrame(
        {"x": x, "y": GaussianProcess(4, 1, 0.2, 0, kernel).sample(x, rng), **labels}
    )


def series(count: int, n: int, kernel: str = "rbf") -> pd.DataFrame:
    return pd.concat(curve(rng.uniform(0, n, n), kernel, task=task) for task in range(count))


def drawings(tasks: int, people: int) -> pd.DataFrame:
    """Five given points, then 13 at each person's own x."""
    return pd.concat(
        curve(
            np.sort(rng.choice(1460, 18, False)) / 50,
            task=t,
            participant=p,
            given=np.arange(18) < 5,
        )
        for t in range(tasks)
        for p in range(people)
    )


CEILING = "ceiling --by observer --stimulus stimulus --response response"
LENGTHSCALE = "lengthscale --x x --y y --by task"
CASES = [
    ("ceiling: 37 observers, 800 pairs each", lambda: trials(37, 800), CEILING, PANDAS, 8),
    ("ceiling: a million rows, 100 observers", lambda: trials(100, 5000), CEILING, PANDAS, 10),
    ("lengthscale: 300 series of 12 points", lambda: series(300, 12), LENGTHSCALE, SCIKIT_LEARN, 3),
    ("lengthscale: 2000 points", lambda: series(1, 2000), LENGTHSCALE, SCIKIT_LEARN, 5),
    ("kernel: 54 tasks of 13 people", lambda: drawings(54, 13), "kernel", SCIKIT_LEARN, 15),
]

if __name__ == "__main__":
    met = []
    with TemporaryDirectory() as folder:
        file = Path(folder, "data.csv")
        for name, make, command, peer, most in CASES:
            make().to_csv(file, index=False)
            ours = cost(*FITLIMITS, *command.split(), file, "--json")
            met.append(judge(name, ours, cost(sys.executable, "-c", peer, file), most))
    sys.exit(not all(met))
