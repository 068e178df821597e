"""Count the warnings of `lengthscale` on draws from its own model, and the coverage there.

Draws differ in kernel, lengthscale and noise. Half have uneven x, a fifth a trend that is declared,
and a fifteenth known errors. No warning may fire on over 5% of them.
"""

import sys
from unittest.mock import patch

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from fitlimits.gp import GaussianProcess
from fitlimits.lengthscales.assessment import assess

KERNELS = ("rbf", "rbf", "rbf", "matern12", "matern32", "matern52")
DRAWS = {(15, 1): 400, (30, 1): 400, (100, 1): 200, (400, 1): 100, (30, 2): 100}  # points, columns


def findings(seed: int, n: int, columns: int) -> dict[str, float]:
    """Fit one draw, and note what was flagged."""
    rng = np.random.default_rng([n, columns, seed])
    x = rng.uniform(0, n, (n, columns))
    x[:, 0] = np.sort(x[:, 0]) if rng.random() < 0.5 else np.arange(n)
    kernel, errors = rng.choice(KERNELS), None
    scale = np.exp(rng.uniform(np.log(n) * (1 - 1 / columns), np.log(n / 2), columns))
    y = GaussianProcess(scale, 1, 10 ** rng.uniform(-1.3, 0), 0, kernel).sample(x, rng)
    if sloped := rng.random() < 1 / 5:
        y += x[:, 0] / 10
    if rng.random() < 1 / 15 and columns == 1:
        errors = np.exp(rng.normal(-1.5, 0.5, n))
        y += rng.normal(0, errors)
    with patch("fitlimits.lengthscale.assessment.refit_draws", return_value=np.zeros((1, 1))):
        found = assess(x, y, kernel, "linear" if sloped else "constant", errors)
    flags = vars(found.misfit) | {"misfit": found.misfit, "rival": found.rival}
    low, high = found.interval[0]
    return {name: bool(flag) for name, flag in flags.items()} | {
        "covered": low < scale[0] < high,
        "log width": np.log(high / low),
    }


if __name__ == "__main__":
    with threadpool_limits(1):
        tables = {
            design: pd.DataFrame(findings(seed, *design) for seed in range(count))
            for design, count in DRAWS.items()
        }
    rates = pd.concat(tables, names=["points", "columns"]).groupby(["points", "columns"]).mean()
    print(rates.round(3).to_string())
    sys.exit(int(rates.drop(columns=["covered", "log width"]).max(axis=None) > 0.05))
