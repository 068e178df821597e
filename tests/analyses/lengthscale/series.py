"""A short series drawn from the model, and a brief way to fit one."""

import numpy as np
import pandas as pd

from fitlimits import lengthscale
from fitlimits.gp import GaussianProcess

X = np.sort(np.random.default_rng(0).uniform(0, 30, 25))
Y = GaussianProcess(3, 1, 0.2, mean=5).sample(X, np.random.default_rng(1))
DAYS = np.arange(60.0)
WIGGLE = GaussianProcess(3, 1, 0.2, mean=15).sample(DAYS, np.random.default_rng(3))
SIMPLEST = {"kernel": "rbf", "trend": "none", "period": "none"}


def fit(x, y, **options):
    table = pd.DataFrame(x).rename(columns=str)
    return lengthscale(table.assign(y=y), x=list(table), y="y", **options)[0]
