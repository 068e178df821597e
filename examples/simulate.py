"""Write the example files. Every response in them is simulated."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from fitlimits.gp import GaussianProcess
from fitlimits.studies.stimuli.simulation import occam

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


def sensor(rng: np.random.Generator) -> pd.DataFrame:
    """Daily readings of a process of lengthscale 5 days, with a rise, a weekly cycle and a −999."""
    days = np.arange(120)
    mean = days / 15 + 1.5 * np.sin(2 * np.pi * days / 7)
    level = (GaussianProcess(5, 1, 0.2, mean=20).sample(days, rng) + mean).round(2)
    level[40] = -999
    return pd.DataFrame({"date": np.datetime64("2025-03-01") + days, "level": level})


def drawings(rng: np.random.Generator) -> pd.DataFrame:
    """Twelve people continue a process of lengthscale 6 as if its lengthscale were 3."""
    x = np.arange(1, 31)
    given = GaussianProcess(6, 1, 0.05).sample(x[:10], rng)
    mean, covariance = GaussianProcess(3, 1, 0.05).predict(x[:10], given, x[10:])
    tables = []
    for person in range(1, 13):
        drawn = rng.multivariate_normal(mean, covariance + 0.05**2 * np.eye(20), method="cholesky")
        points = {"given": x <= 10, "x": x, "y": np.append(given, drawn).round(3)}
        tables.append(pd.DataFrame({"participant": f"sim{person}", "task": "wave", **points}))
    return pd.concat(tables)


def ranks(rng: np.random.Generator) -> pd.DataFrame:
    """Twelve people rank the curves, and like a log factor of about −0.7 best."""
    settings = {"datasets": 4, "points": 7, "span": 20, "lengthscale": 4, "noise_sd": 0.2}
    tables = []
    for person, task in product(range(1, 13), occam(settings, seed=1)["sets"][0]):
        curves = pd.DataFrame(task["curves"]).rename(columns={"name": "curve"})
        distaste = (curves["log_factor"].fillna(0) + 0.7).abs() + rng.normal(0, 0.5, len(curves))
        tables.append(
            curves.assign(
                participant=f"sim{person}", task=task["name"], rank=distaste.rank().astype(int)
            )
        )
    return pd.concat(tables)[
        ["participant", "task", "curve", "rank", "log_factor", "log_likelihood"]
    ]


if __name__ == "__main__":
    for make in trials, series, sensor, drawings, ranks:
        make(np.random.default_rng(1)).to_csv(HERE / f"{make.__name__}.csv", index=False)
