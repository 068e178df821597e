"""Deviance, −2·log likelihood, of yes/no responses: realised, and expected of the oracle."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr, xlog1py, xlogy

CHANCE = 2 * float(np.log(2))  # a trial, for a model that always predicts ½


def expected_deviance(mu: ArrayLike) -> np.ndarray:
    """Return 2·H(μ), the oracle's expected deviance on one trial; H is the entropy in nats."""
    mu = np.asarray(mu, dtype=float)
    return 2 * (entr(mu) + entr(1 - mu))


def deviance(probability: ArrayLike, positives: np.ndarray, passes: np.ndarray) -> np.ndarray:
    """Return −2·[k·log p + (n − k)·log(1 − p)] elementwise, for k `positives` in n `passes`."""
    probability = np.asarray(probability, dtype=float)
    return -2 * (xlogy(positives, probability) + xlog1py(passes - positives, -probability))
