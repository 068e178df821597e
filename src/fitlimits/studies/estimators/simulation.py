"""The estimators side by side, on the paper's design: x = 1..n."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.interpolate import CubicSpline
from scipy.special import ndtr, softmax

from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.prefixes import fit_prefixes
from fitlimits.gp.priors import RULED_OUT, Reach
from fitlimits.gp.process import GaussianProcess
from fitlimits.gp.surfaces import Slices, Spectra, peak
from fitlimits.seeds import generator

HELD_OUT = 3  # the points that follow the first n
STEP = 0.12  # between nodes, in log lengthscale; splines fill in
BLOCK = 250  # datasets whose surfaces are held at once


@dataclass(frozen=True)
class Guess:
    """An estimator's answer for each dataset, in logs."""

    lengthscale: np.ndarray
    low: np.ndarray
    high: np.ndarray
    ratio: np.ndarray
    free_mean: bool


class Surface:
    """The slices of many datasets on one even grid, from which most estimators are read."""

    def __init__(self, y: np.ndarray, longest: float, free_mean: bool, step: float = STEP) -> None:
        x = np.arange(float(y.shape[1]))
        self.reach, self.free_mean = Reach.of(x[:, None]), free_mean
        low, high = self.reach.search[0]
        step = (high - low) / np.ceil((high - low) / step)
        self.grid = np.arange(low, max(high, np.log(longest)) + 1.01 * step, step)
        self.searched = self.grid < high + 1e-9
        r2 = np.exp(-2 * self.grid)[:, None, None] * (x[:, None] - x) ** 2
        parts = [Spectra.of(KERNELS["rbf"].correlation(r)).slices(y, free_mean) for r in r2]
        self.slices = Slices(
            *(np.array([getattr(p, f.name) for p in parts]) for f in fields(Slices))
        )

    def interval(self, height: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the range in which the profile likelihood is not ruled out against `height`."""
        fine = np.linspace(self.grid[0], self.reach.search[0, 1], 1000)
        profile = CubicSpline(self.grid, self.slices.profile)(fine)
        inside = profile > np.minimum(height, profile.max(0)) + np.log(RULED_OUT)
        return fine[inside.argmax(0)], fine[::-1][inside[::-1].argmax(0)]

    def maximum(self) -> Guess:
        """Return the global maximum. A fit that finds only noise stands at the lower limit."""
        profile = self.slices.profile[self.searched]
        best, height = peak(self.grid[self.searched], profile.T)
        best = np.where(height > profile[0] + 1e-4, best, self.grid[0])
        ratio = self._at(best, self.slices.best_ratio)
        return Guess(best, *self.interval(height), ratio, self.free_mean)

    def posterior(self, ends: ArrayLike, prior: str, summary: str = "median") -> Guess:
        """Summarise the log lengthscale under a uniform, log_uniform or recommended prior."""
        edges = np.interp(np.arange(401), [0, 400], np.asarray(ends, dtype=float))
        fine = (edges[1:] + edges[:-1])[:, None] / 2
        log_prior = {"uniform": fine, "log_uniform": 0, "recommended": self.reach.log_prior(fine)}
        density = CubicSpline(self.grid, self.slices.marginal)(fine[:, 0]) + log_prior[prior]
        weights = softmax(density, axis=0)
        below, each = weights.cumsum(0), np.arange(weights.shape[1])

        def quantile(share: float) -> np.ndarray:
            cell = (below < share).sum(0)
            excess = (below[cell, each] - share) / weights[cell, each]
            return edges[cell + 1] - excess * (edges[1] - edges[0])

        centre = quantile(0.5) if summary == "median" else (weights * fine).sum(0)
        ratio = self._at(centre, self.slices.mean_ratio)
        return Guess(centre, quantile(0.025), quantile(0.975), ratio, self.free_mean)

    def _at(self, points: np.ndarray, values: np.ndarray) -> np.ndarray:
        return values[np.abs(self.grid[:, None] - points).argmin(0), np.arange(len(points))]


def _guesses(
    y: np.ndarray, local: pd.DataFrame, ranges: Sequence[float]
) -> Iterator[tuple[str, Guess]]:
    """Apply every estimator. Only the `local` fits have seen the truth."""
    surface = Surface(y, max(ranges), free_mean=False)
    ratio = (local["log_noise_sd"] - local["log_signal_sd"]).to_numpy()
    interval = surface.interval(local["log_likelihood"].to_numpy())
    yield "local_ml", Guess(local["log_lengthscale"].to_numpy(), *interval, ratio, False)
    yield "global_ml", surface.maximum()
    for longest in ranges:
        for summary in "median", "mean":
            guess = surface.posterior([surface.grid[0], np.log(longest)], "uniform", summary)
            yield f"uniform_{longest:g}_{summary}", guess
    yield "log_uniform_median", surface.posterior(surface.reach.plausible[0], prior="log_uniform")
    # These two are what `fitlimits lengthscale` gives, which does not know that the mean is zero.
    surface = Surface(y, 1, free_mean=True)
    yield "global_ml_free_mean", surface.maximum()
    yield "recommended", surface.posterior(surface.reach.support[0], prior="recommended")


def held_out_score(data: np.ndarray, guess: Guess) -> np.ndarray:
    """Return each dataset's mean continuous ranked probability score on its last HELD_OUT points.

    The forecast plugs in the guess. A log score would be ruled by the fits that find no noise.
    """
    x, n = np.arange(data.shape[1]), data.shape[1] - HELD_OUT
    lags = KERNELS["rbf"].correlation(np.exp(-2 * guess.lengthscale)[:, None] * x**2)
    lags[:, 0] += np.exp(2 * guess.ratio)
    matrices, y = lags[:, np.abs(x[:, None] - x)], data[:, :n]
    sides = np.dstack([y, np.ones_like(y), matrices[:, :n, n:]])
    solved = np.linalg.solve(matrices[:, :n, :n], sides)
    mean = guess.free_mean * solved[..., :1].sum(1) / solved[..., 1:2].sum(1)
    alpha = solved[..., 0] - mean * solved[..., 1]
    variance = ((y - mean) * alpha).mean(1, keepdims=True)
    sd = np.sqrt(variance * (lags[:, :1] - (sides[..., 2:] * solved[..., 2:]).sum(1)).clip(1e-12))
    z = (data[:, n:] - mean - (sides[..., 2:] * alpha[..., None]).sum(1)) / sd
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
        local = fit_prefixes(data[:, :-HELD_OUT], lengthscale_bounds=bounds, **truth)
        for n in sizes:
            for name, guess in _guesses(data[:, :n], local[local["n"] == n], ranges):
                error = guess.lengthscale - true
                columns = {
                    "estimator": name,
                    "true_lengthscale": truth["lengthscale"],
                    "n": n,
                    "bias": error,
                    "rmse": error**2,
                    "coverage": (guess.low <= true) & (true <= guess.high),
                    "interval_width": guess.high - guess.low,
                    "held_out_crps": held_out_score(data[:, : n + HELD_OUT], guess),
                }
                runs.append(pd.DataFrame(columns))
    grouped = pd.concat(runs).groupby(["estimator", "true_lengthscale", "n"])
    table = grouped.mean().join(grouped.sem().add_suffix("_se"))
    table["rmse"] **= 0.5
    table["rmse_se"] /= 2 * table["rmse"]
    return table.assign(median_bias=grouped["bias"].median()).reset_index()
