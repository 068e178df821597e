"""Write the example files. Every response in them is simulated."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from fitlimits.gp import GaussianProcess

HERE = Path(__file__).parent


def trials(rng: np.random.Generator) -> pd.DataFrame:
    """Three observers weigh two features of 200 stimuli, and see each stimulus twice."""
    features = np.tile(rng.normal(size=(200, 2)), (2, 1))
    tables = []
    for observer, gain in {"sim1": 1.2, "sim2": 2.0, "sim3": 3.0}.items():
        mu = expit(gain * features @ [1, 0.7])
        table = {
            "observer": observer,
            "stimulus": [f"s{i % 200:03}" for i in range(400)],
            "response": np.where(rng.random(400) < mu, "yes", "no"),
            # Two models, fixed beforehand: one knows both features, the other only the first.
            "both_features": mu.clip(0.001, 0.999).round(3),
            "one_feature": expit(1.2 * features[:, 0]).round(3),
        }
        tables.append(pd.DataFrame(table))
    return pd.concat(tables)


def series(rng: np.random.Generator) -> pd.DataFrame:
    """Two sites read on uneven days, from a process whose lengthscale is 4 days."""
    tables = []
    for site, readings in {"long": 40, "short": 6}.items():
        days = np.sort(rng.choice(3 * readings // 2, readings, replace=False))
        level = GaussianProcess(4, 1, 0.2, mean=20).sample(days, rng).round(2)
        dates = np.datetime64("2025-03-01") + days
        tables.append(pd.DataFrame({"site": site, "date": dates, "level": level}))
    return pd.concat(tables)


if __name__ == "__main__":
    for make in trials, series:
        make(np.random.default_rng(1)).to_csv(HERE / f"{make.__name__}.csv", index=False)
