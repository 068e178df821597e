"""The estimators side by side, on the paper's design: x = 1..n."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from fitlimits.gp.fitting import Scan, scan
from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.posterior import Posterior, posterior
from fitlimits.gp.prefixes import fit_prefixes
from fitlimits.gp.priors import RULED_OUT
from fitlimits.gp.process import GaussianProcess, conditional, whiten
from fitlimits.gp.surfaces import BEST_RATIO, MEAN_RATIO, PROFILE, Surface
from fitlimits.seeds import generator

HELD_OUT = 3  # the points that follow the first n
BLOCK = 500  # datasets whose surfaces are held at once


class Guess(NamedTuple):
    """An estimator's answer for each dataset, in logs."""

    low: np.ndarray
    lengthscale: np.ndarray
    high: np.ndarray
    ratio: np.ndarray


def _from_maximum(found: Scan, best: np.ndarray, height: np.ndarray) -> Guess:
    """Add the range in which the profile likelihood is not ruled out against `height`."""
    line = found.line
    fine = np.linspace(line.nodes[0], found.ranges.search[0, 1], 1000)
    profile = line.between(line.slices[PROFILE], fine).T
    inside = profile > np.minimum(height, profile.max(1))[:, None] + np.log(RULED_OUT)
    low, high = fine[inside.argmax(1)], fine[::-1][inside[:, ::-1].argmax(1)]
    return Guess(low, best, high, line.at(best, BEST_RATIO))


def _from_posterior(found: Scan, belief: Posterior) -> tuple[Guess, Guess]:
    """Return the median and the mean, each with the central interval."""
    (low, median, high), mean = belief.quantiles(), belief.centres @ belief.weights
    ratios = [found.line.at(centre, MEAN_RATIO) for centre in (median, mean)]
    return Guess(low, median, high, ratios[0]), Guess(low, mean, high, ratios[1])


def _guesses(
    y: np.ndarray, local: pd.DataFrame, ranges: Sequence[float]
) -> Iterator[tuple[str, Guess, bool]]:
    """Yield each estimator's name, guess, and whether its mean is free. `local` saw the truth."""
    x = np.arange(float(y.shape[1]))[:, None]
    found = scan(Surface(x, y, mean="zero"), longest=max(ranges))
    guess = _from_maximum(found, *local[["log_lengthscale", "log_likelihood"]].to_numpy().T)
    ratio = (local["log_noise_sd"] - local["log_signal_sd"]).to_numpy()
    yield "local_ml", guess._replace(ratio=ratio), False
    yield "global_ml", _from_maximum(found, *found.maximum()), False
    for longest in ranges:
        uniform = posterior(
            found, np.array([found.line.nodes[0], np.log(longest)]), lambda logs: logs
        )
        for summary, guess in zip(("median", "mean"), _from_posterior(found, uniform), strict=True):
            yield f"uniform_{longest:g}_{summary}", guess, False
    log_uniform = posterior(found, found.ranges.plausible[0], np.zeros_like)
    yield "log_uniform_median", _from_posterior(found, log_uniform)[0], False
    # These are the calls of `fitlimits lengthscale`, which does not know that the mean is zero.
    found = scan(Surface(x, y))
    yield "global_ml_free_mean", _from_maximum(found, *found.maximum()), True
    yield "recommended", _from_posterior(found, posterior(found))[0], True


def held_out_score(data: np.ndarray, guess: Guess, free_mean: bool) -> np.ndarray:
    """Return each dataset's mean continuous ranked probability score on its last HELD_OUT points.

    The forecast plugs in the guess. A log score would be ruled by the fits that find no noise.
    """
    x, n = np.arange(data.shape[1]), data.shape[1] - HELD_OUT
    lags = KERNELS["rbf"].correlation(np.exp(-2 * guess.lengthscale)[:, None] * x**2)
    lags[:, 0] += np.exp(2 * guess.ratio)
    matrices, y = lags.take(np.abs(x[:, None] - x), axis=1), data[:, :n]
    factor = np.linalg.cholesky(matrices[:, :n, :n])
    white, ones = np.moveaxis(whiten(factor, np.dstack([y, np.ones_like(y)])), 2, 0)
    mean = free_mean * ((white * ones).sum(1) / (ones**2).sum(1))[:, None]
    shift, covariance = conditional(factor, y - mean, matrices[:, :n, n:], matrices[:, n:, n:])
    variance = ((white - mean * ones) ** 2).mean(1, keepdims=True)
    sd = np.sqrt(variance * covariance.diagonal(axis1=1, axis2=2).clip(1e-12))
    z = (data[:, n:] - mean - shift) / sd
    score = z * (2 * ndtr(z) - 1) + np.sqrt(2 / np.pi) * np.exp(-(z**2) / 2) - 1 / np.sqrt(np.pi)
    return (sd * score).mean(1)


def estimators_table(
    truth: dict[str, float],
    bounds: tuple[float, float],
    sizes: Sequence[int],
    ranges: Sequence[float],
    datasets: int,
    seed: int,
) -> pd.DataFrame:
    """Return each estimator's bias, RMSE, coverage and held-out score at one true lengthscale."""
    process, true = GaussianProcess(**truth), np.log(truth["lengthscale"])  # type: ignore[arg-type]
    rng = generator(seed, "estimators", truth["lengthscale"])
    everything = process.sample(np.arange(max(sizes) + HELD_OUT), rng, datasets)
    runs = []
    for first in range(0, datasets, BLOCK):
        data = everything[first : first + BLOCK]
        local = fit_prefixes(data[:, :-HELD_OUT], lengthscale_bounds=bounds, **truth)  # type: ignore[arg-type]
        for n in sizes:
            for name, guess, free_mean in _guesses(data[:, :n], local[local["n"] == n], ranges):
                error = guess.lengthscale - true
                columns = {
                    "estimator": name,
                    "true_lengthscale": truth["lengthscale"],
                    "n": n,
                    "bias": error,
                    "rmse": error**2,
                    "coverage": (guess.low <= true) & (true <= guess.high),
                    "interval_width": guess.high - guess.low,
                    "held_out_crps": held_out_score(data[:, : n + HELD_OUT], guess, free_mean),
                }
                runs.append(pd.DataFrame(columns))
    grouped = pd.concat(runs).groupby(["estimator", "true_lengthscale", "n"])
    table = grouped.mean().join(grouped.sem().add_suffix("_se"))
    table["rmse"] **= 0.5
    table["rmse_se"] /= 2 * table["rmse"]
    return table.assign(median_bias=grouped["bias"].median()).reset_index()
