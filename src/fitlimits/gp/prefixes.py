"""Fit every prefix of every dataset on an even grid: the fast path of the main study."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fitlimits.errors import InputError
from fitlimits.gp.local_fit import LENGTHSCALE_BOUNDS, RATIO_BOUNDS, STATUSES, fit_locally
from fitlimits.gp.process import profiled_log_likelihood
from fitlimits.gp.solvers import levinson

MAX_POINTS = 2000
BLOCK = 20_000  # fits that ascend together; few enough that their state stays in cache


def fit_prefixes(
    y: ArrayLike,
    *,
    lengthscale: float,
    signal_sd: float,
    noise_sd: float,
    spacing: float = 1.0,
    lengthscale_bounds: tuple[float, float] = LENGTHSCALE_BOUNDS,
) -> pd.DataFrame:
    """Fit a zero-mean RBF process to the first n points of each dataset, for every n.

    `y` is datasets × points, at inputs `spacing` apart. Each fit is a local ascent of the marginal
    likelihood from the given values, on one thread. The result has one row for each dataset
    (numbered from 0) and n: log_lengthscale, log_signal_sd, log_noise_sd, log_likelihood, status.
    """
    data = np.ascontiguousarray(np.atleast_2d(y), dtype=float)
    _check(data, lengthscale, signal_sd, noise_sd, spacing, lengthscale_bounds)
    datasets, points = data.shape
    start = np.log([lengthscale, noise_sd / signal_sd])
    guess = _inverse_information(lengthscale / spacing, noise_sd / signal_sd, points)
    step = max(1, BLOCK // points)
    blocks = [
        _fit_block(data[first : first + step], start, guess, spacing, lengthscale_bounds)
        for first in range(0, datasets, step)
    ]
    columns = {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
    columns["status"] = pd.array(STATUSES, dtype="str").take(columns["status"])
    dataset, n = np.divmod(np.arange(datasets * points), points)
    return pd.DataFrame({"dataset": dataset, "n": n + 1, **columns})


def _check(
    data: np.ndarray,
    lengthscale: float,
    signal_sd: float,
    noise_sd: float,
    spacing: float,
    bounds: tuple[float, float],
) -> None:
    if data.ndim != 2 or not data.size or data.shape[1] > MAX_POINTS:
        raise InputError(f"y must be datasets × points, with 1 to {MAX_POINTS} points")
    if not np.isfinite(data).all():
        raise InputError("y holds a missing or infinite value; the grid must be complete")
    if not (np.abs(data[:, 0]) > 1e-100).all() or np.abs(data).max() > 1e100:
        raise InputError(
            "a dataset starts with 0, where the likelihood has no maximum, "
            "or its scale is outside 1e-100 to 1e100"
        )
    if not all(0 < value < np.inf for value in (signal_sd, noise_sd, spacing, *bounds)):
        raise InputError("signal_sd, noise_sd, spacing and lengthscale_bounds must be positive")
    if not bounds[0] < lengthscale < bounds[1]:
        raise InputError(f"lengthscale must lie inside lengthscale_bounds, {bounds}")
    if not RATIO_BOUNDS[0] < noise_sd / signal_sd < RATIO_BOUNDS[1]:
        raise InputError(f"noise_sd / signal_sd must lie inside {RATIO_BOUNDS}")


def _inverse_information(lengthscale: float, ratio: float, points: int) -> np.ndarray:
    """Guess each n's inverse curvature from Whittle's approximation to the Fisher information.

    It depends on the start and n alone, and saves about two evaluations in every fit.
    """
    frequency = np.linspace(0, np.pi, 1024)
    aliases = (lengthscale * (frequency + 2 * np.pi * np.arange(-3, 4)[:, None])) ** 2
    power = np.sqrt(2 * np.pi) * lengthscale * np.exp(-aliases / 2)
    spectrum = power.sum(0) + ratio**2
    slopes = np.stack([(power * (1 - aliases)).sum(0), np.full(1024, 2 * ratio**2)]) / spectrum
    information = np.cov(slopes) / 2 * np.arange(points)[:, None, None] + np.eye(2)
    return np.linalg.inv(information).transpose(1, 2, 0)


def _fit_block(
    data: np.ndarray,
    start: np.ndarray,
    guess: np.ndarray,
    spacing: float,
    bounds: tuple[float, float],
) -> dict[str, np.ndarray]:
    datasets, points = data.shape
    # Problems run through the datasets for each n in turn, so that SIMD lanes finish together.
    n, dataset = np.divmod(np.arange(datasets * points), datasets)
    n += 1
    signal_variance, log_likelihood = np.empty((2, len(n)))
    evaluated_at = np.empty((2, len(n)))

    def objective(problems: np.ndarray, position: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        lengthscale, ratio = np.exp(position[0]) / spacing, np.exp(position[1])
        sizes = n[problems]
        terms = levinson.toeplitz_terms(data, dataset[problems], sizes, lengthscale, ratio)
        variance = terms[levinson.QUADRATIC] / sizes
        value = profiled_log_likelihood(sizes, variance, terms[levinson.LOG_DETERMINANT])
        slopes = terms[levinson.QUADRATIC_SLOPES] / variance
        signal_variance[problems], log_likelihood[problems] = variance, value
        evaluated_at[:, problems] = position
        return value, -(slopes + terms[levinson.LOG_DETERMINANT_SLOPES]) / 2

    mean_square = np.cumsum(data**2, axis=1).T.ravel() / n
    white_noise = np.where(n > 1, profiled_log_likelihood(n, mean_square, 0.0), np.inf)
    starts = np.repeat(start[:, None], len(n), axis=1)
    fits = fit_locally(objective, starts, guess.take(n - 1, axis=-1), white_noise, bounds)
    moved = np.flatnonzero((fits.position != evaluated_at).any(0))
    objective(moved, fits.position[:, moved])

    log_signal_sd = np.log(signal_variance) / 2
    unidentified = (n <= 2) & (fits.status == STATUSES.index("ok"))
    columns = {
        "log_lengthscale": fits.position[0],
        "log_signal_sd": log_signal_sd,
        "log_noise_sd": log_signal_sd + fits.position[1],
        "log_likelihood": log_likelihood,
        "status": np.where(unidentified, STATUSES.index("unidentified"), fits.status),
    }
    return {name: column.reshape(points, datasets).T.ravel() for name, column in columns.items()}
