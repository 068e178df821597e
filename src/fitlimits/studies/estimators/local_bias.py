"""The bias of the paper's own fit, measured precisely, as the yardstick of claim G6.

Its runaways make this fit about ten times as noisy as a posterior's median, but it is far cheaper,
so it gets more datasets than the other estimators do.
"""

import numpy as np
import pandas as pd

from fitlimits.gp.prefixes import fit_prefixes
from fitlimits.gp.process import GaussianProcess
from fitlimits.seeds import generator

MAX_N = 10  # the claim is judged on few points
MORE_DATASETS = 10  # times the study's own number


def local_bias_table(
    truth: GaussianProcess, bounds: tuple[float, float], datasets: int, seed: int
) -> pd.DataFrame:
    """Return the mean of log(fitted / true lengthscale), with a row for each n up to MAX_N.

    The fit starts from the `truth`, and keeps the lengthscale within the `bounds`.
    """
    lengthscale = float(truth.lengthscale)
    rng = generator(seed, "local_bias", lengthscale)
    fits = fit_prefixes(
        truth.sample(np.arange(MAX_N), rng, MORE_DATASETS * datasets),
        lengthscale=lengthscale,
        signal_sd=truth.signal_sd,
        noise_sd=truth.noise_sd,
        lengthscale_bounds=bounds,
    )
    errors = (fits["log_lengthscale"] - np.log(lengthscale)).groupby(fits["n"])
    table = errors.agg(datasets="size", bias="mean", bias_se="sem").reset_index()
    table.insert(0, "true_lengthscale", lengthscale)
    return table
