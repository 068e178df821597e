"""The estimators side by side, on the paper's design: x = 1..n."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from fitlimits.gp.kernels import FAR, KERNELS
from fitlimits.lengthscales.fitting import Scan, highest_maxima, scan
from fitlimits.lengthscales.posterior import Histogram, posterior
from fitlimits.lengthscales.priors import Ranges
from fitlimits.lengthscales.readings import Readings
from fitlimits.lengthscales.surfaces import MEAN_RATIO, PROFILE, Surface
from fitlimits.studies.sweep import Sample, Sweep

HELD_OUT = 3  # the points that follow the first n
RULED_OUT = np.exp(-1.92)  # a likelihood this far below its peak is outside a 95% interval
BLOCK = 1000  # datasets whose surfaces are held at once
MEASURES = ["bias", "rmse", "coverage", "interval_width", "held_out_crps"]


class Guess(NamedTuple):
    """An estimator's answer for each dataset, in logs. `lengthscale` is NaN for only noise."""

    low: np.ndarray
    lengthscale: np.ndarray
    high: np.ndarray
    ratio: np.ndarray


def _from_maximum(found: Scan, best: np.ndarray, ratio: np.ndarray, height: np.ndarray) -> Guess:
    """Return the guess at each dataset's log lengthscale and log ratio of highest likelihood.

    Its range is where the profile likelihood is not ruled out against that `height`. A maximum at
    the shortest lengthscale of the search has found only noise.
    """
    grid = found.grid
    edges = np.linspace(grid.nodes[0], found.ranges.search[0, 1], 501)
    profile = grid.interpolate(grid.slices[PROFILE], (edges[1:] + edges[:-1]) / 2)
    inside = profile > np.minimum(height, profile.max(0)) + np.log(RULED_OUT)
    low, high = edges[inside.argmax(0)], edges[::-1][inside[::-1].argmax(0)]
    return Guess(low, np.where(best > grid.nodes[0] + 1e-6, best, np.nan), high, ratio)


def _from_posterior(found: Scan, belief: Histogram) -> tuple[Guess, Guess]:
    """Return the median and the mean, each with the central interval."""
    low, median, high = belief.quantiles()
    mean = (belief.edges[1:] + belief.edges[:-1]) / 2 @ belief.weights
    ratios = found.grid.slices[
        MEAN_RATIO, found.grid.nearest(np.array([median, mean])), range(len(mean))
    ]
    return Guess(low, median, high, ratios[0]), Guess(low, mean, high, ratios[1])


def _maxima(sweep: Sweep, sample: Sample, sizes: Sequence[int]) -> dict[str, pd.DataFrame]:
    """Return the sweep's local and global fits, within the search's range for the largest size."""
    low, high = np.exp(Ranges.of(sample.inputs[0, : max(sizes)]).search[0])
    start = np.clip(sweep.lengthscale, 2 * low, high / 2)
    own = replace(sweep, lengthscale=start, lengthscale_bounds=(low, high))
    return {
        name: replace(own, estimator=name).fit(sample, sizes) for name in ("local_ml", "global_ml")
    }


def _guesses(
    sample: Sample, maxima: dict[str, pd.DataFrame], ranges: Sequence[float]
) -> Iterator[tuple[str, Guess, bool]]:
    """Yield each estimator's name, guess, and whether its mean is free.

    A grid of likelihoods gives the posteriors, and the intervals of the `maxima`. Every maximum is
    stopped at the end of the search's range for this size.
    """
    x, y = sample.inputs[0], sample.y
    found = scan(Surface(Readings(x, y), basis=np.empty((len(x), 0))), longest=max(ranges))
    keys = ["log_lengthscale", "log_noise_sd", "log_signal_sd", "log_likelihood"]
    for name, fits in maxima.items():
        scale, noise, signal, height = fits.loc[fits["n"] == len(x), keys].to_numpy().T
        scale = np.minimum(scale, found.ranges.search[0, 1])
        yield name, _from_maximum(found, scale, noise - signal, height), False
    for longest in ranges:
        uniform, _ = posterior(
            found, np.array([found.grid.nodes[0], np.log(longest)]), lambda logs: logs
        )
        for summary, guess in zip(("median", "mean"), _from_posterior(found, uniform), strict=True):
            yield f"uniform_{longest:g}_{summary}", guess, False
    log_uniform, _ = posterior(found, found.ranges.plausible[0], np.zeros_like)
    yield "log_uniform_median", _from_posterior(found, log_uniform)[0], False
    # This is `fitlimits lengthscale` with RBF about a constant: it does not know the mean is zero.
    found = scan(surface := Surface(Readings(x, y)))
    (fits, best), (belief, _) = highest_maxima(surface, *found.starts()), posterior(found)
    scale, ratio = fits.position[:, best]
    yield "global_ml_free_mean", _from_maximum(found, scale, ratio, fits.value[best]), True
    yield "recommended", _from_posterior(found, belief)[0], True


def held_out_score(data: np.ndarray, guess: Guess, free_mean: bool) -> np.ndarray:
    """Return each dataset's mean continuous ranked probability score on its last HELD_OUT points.

    The forecast plugs in the guess. A log score would be ruled by the fits that find no noise.
    """
    n, lags = data.shape[1] - HELD_OUT, np.arange(data.shape[1])[:, None]
    precision = np.nan_to_num(np.exp(-2 * guess.lengthscale), nan=FAR)  # only noise
    covariance = KERNELS["rbf"].correlation(precision * lags**2)
    covariance[0] += np.exp(2 * guess.ratio)
    errors, left = _forecast_errors(covariance, np.array([data.T, np.ones(data.T.shape)]), n)
    white, ones = errors[:, :n]
    mean = free_mean * (white * ones).sum(0) / (ones**2).sum(0)
    errors = errors[0] - mean * errors[1]
    sd = np.sqrt((errors[:n] ** 2).mean(0) * left.clip(1e-12))
    z = errors[n:] / sd
    score = z * (2 * ndtr(z) - 1) + np.sqrt(2 / np.pi) * np.exp(-(z**2) / 2) - 1 / np.sqrt(np.pi)
    return (sd * score).mean(0)


def _forecast_errors(
    covariance: np.ndarray, values: np.ndarray, n: int
) -> tuple[np.ndarray, np.ndarray]:
    """Whiten the first n points, and subtract their forecast from the rest, in place.

    Return that, and the forecast's variances. `covariance` is lags × datasets, and `values` ends in
    points × datasets. On even x, Schur's recursion gives each Cholesky column from the one before.
    """
    column = covariance / np.sqrt(covariance[0])
    partner, left = column[1:], covariance[0]
    for i in range(n):
        values[:, i] /= column[0]
        values[:, i + 1 :] -= values[:, i, None] * column[1:]
        left = left - column[n - i :] ** 2
        sine = partner[0] / column[0]
        cosine = np.sqrt(1 - sine**2)
        column = (column[:-1] - sine * partner) * (1 / cosine)
        partner = cosine * partner[1:] - sine * column[1:]
    return values, left


def estimators_table(
    sweep: Sweep, sizes: Sequence[int], ranges: Sequence[float], datasets: int
) -> pd.DataFrame:
    """Return each estimator's bias, RMSE, coverage and held-out score at the `sweep`'s truth.

    The errors in lengthscale leave out the fits that find only noise, as those have none.
    """
    true, own = np.log(sweep.lengthscale), replace(sweep, stream=("estimators", sweep.lengthscale))
    cases, runs = [], []
    for first in range(0, datasets, BLOCK):
        sample = own.draw(range(first, min(first + BLOCK, datasets)), max(sizes) + HELD_OUT)
        maxima = _maxima(sweep, sample, sizes)
        for n in sizes:
            for name, guess, free_mean in _guesses(sample.part(n), maxima, ranges):
                error, width = guess.lengthscale - true, guess.high - guess.low
                covered = (guess.low <= true) & (true <= guess.high)
                score = held_out_score(sample.y[:, : n + HELD_OUT], guess, free_mean)
                cases.append((name, sweep.lengthscale, n))
                runs.append([error, error**2, covered, width, score])
    keys = ["estimator", "true_lengthscale", "n"]
    index = pd.MultiIndex.from_tuples(cases, names=keys).repeat([len(run[0]) for run in runs])
    grouped = pd.DataFrame(np.hstack(runs).T, index, MEASURES).groupby(keys)
    table = grouped.mean().join(grouped.sem().add_suffix("_se"))
    table["rmse"] **= 0.5
    table["rmse_se"] /= 2 * table["rmse"]
    table["median_bias"] = grouped["bias"].median()
    table["no_signal_share"] = 1 - grouped["bias"].count() / datasets
    return table.reset_index()
