"""The posterior of log lengthscales: by quadrature for one, and importance sampling for several."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, ndtr, ndtri, softmax
from scipy.stats import qmc

from fitlimits.lengthscales.fitting import Scan
from fitlimits.lengthscales.grids import normalised
from fitlimits.lengthscales.priors import RULED_OUT, Ranges
from fitlimits.lengthscales.surfaces import MARGINAL, PROFILE, Surface

WANTED_SAMPLES, ROUNDS = 800, 8  # sampling ends at this effective sample size, or after the rounds
ROUGH_SAMPLES = 60


class Histogram(NamedTuple):
    """A distribution of one log lengthscale: `weights` (bins, series) between rising `edges`."""

    edges: np.ndarray
    weights: np.ndarray

    @property
    def centres(self) -> np.ndarray:
        return (self.edges[1:] + self.edges[:-1]) / 2

    def quantiles(self, levels: tuple[float, ...] = (0.025, 0.5, 0.975)) -> np.ndarray:
        """Return (levels, series): by default the median, between the ends of the 95% interval."""
        below, each = self.weights.cumsum(0), np.arange(self.weights.shape[1])
        bins = np.array([(below < level).sum(0) for level in levels])
        excess = (below[bins, each] - np.array(levels)[:, None]) / self.weights[bins, each]
        return self.edges[bins + 1] - excess * np.diff(self.edges)[bins]

    def cdf(self, points: np.ndarray) -> np.ndarray:
        """Return the first series' cumulative distribution function at `points`."""
        return np.interp(points, self.edges, np.append(0, self.weights[:, 0].cumsum()))


def posterior(
    scan: Scan, ends: np.ndarray | None = None, log_prior: Callable[..., np.ndarray] | None = None
) -> tuple[Histogram, np.ndarray]:
    """Return each series' posterior, and its log evidence, log ∫ likelihood × prior.

    The prior is the recommended one, or the density `log_prior` between two other `ends`. Priors
    are not normalised, so evidence compares only models that share them.
    """
    edges, log_mass = scan.grid.bins(scan.ranges.support[0] if ends is None else ends)
    log_mass += (log_prior or scan.ranges.log_prior)((edges[1:] + edges[:-1]) / 2)[:, None]
    weights, log_evidence = normalised(log_mass)
    return Histogram(edges, weights), log_evidence


def open_ends(posterior: Histogram, ranges: Ranges) -> tuple[bool, bool]:
    """Return whether one series fails to rule out the shortest lengthscales, and the longest.

    Its marginal likelihood near half a spacing, and at 3 to 10 spans, is compared with its peak.
    """
    (low, high), (above_low, above_high) = ranges.plausible[0], ranges.between(0.6, 10)[0]
    points, weights = posterior.centres, posterior.weights[:, 0]
    if weights[points > above_high].sum() > 0.5:  # most of the posterior is longer still
        return False, True
    mass = np.where(points < above_high, weights * np.exp(-ranges.log_prior(points)), 0)
    mass /= mass.sum()
    first, third = Histogram(posterior.edges, mass[:, None]).quantiles((0.25, 0.75))
    peak = 0.54 / max(
        (third - first).item(), 1e-9
    )  # the density of a Gaussian with these quartiles
    short = np.interp(above_low, posterior.edges[1:], mass.cumsum(), left=0) / (above_low - low)
    long = mass[points > high].sum() > min(0.5, RULED_OUT * peak * (above_high - high))
    return short > RULED_OUT * peak, long or weights[points > high].sum() > 0.025


class Samples(NamedTuple):
    """An importance sample of one series' log lengthscales.

    `points` is (samples, columns), `weights` sum to 1, and `slices` is (parts, samples).
    """

    points: np.ndarray
    weights: np.ndarray
    slices: np.ndarray
    log_evidence: float

    @property
    def effective(self) -> float:
        """Return Kish's effective sample size."""
        return float(1 / (self.weights**2).sum())

    def marginals(self) -> list[Histogram]:
        """Return each column's marginal posterior."""
        edges = np.sort(np.vstack([self.points, self.points.min(0)]), axis=0).T
        weights = self.weights[self.points.argsort(0).T, None]
        return [Histogram(*column) for column in zip(edges, weights, strict=True)]


def sample_posterior(
    surface: Surface, best: np.ndarray, rng: np.random.Generator, rough: bool = False
) -> Samples:
    """Sample by adaptive multiple importance sampling, from the maximum `best` (columns,).

    Sampling is in z, whose normal distribution function maps onto the prior's range. The first
    proposal covers that whole range; the later ones are Gaussians fitted to the weighted sample so
    far. Every point is weighed against the mixture of all proposals.
    A `rough` sample is good enough to weigh the model against others.
    """
    (n, columns), ranges = surface.x.shape, surface.ranges
    low, width = ranges.support[:, 0], np.diff(ranges.support)[:, 0]
    slices: list[np.ndarray] = []

    def log_posterior(z: np.ndarray) -> np.ndarray:
        points = low + width * ndtr(z)
        log_prior = ranges.log_prior(points) - z**2 / 2
        highest = slices[0][PROFILE, :1] if slices else None
        slices.append(surface.slices(points, highest)[..., 0])
        return slices[-1][MARGINAL] + log_prior.sum(1)

    centre = ndtri(np.clip((best - low) / width, 0.03, 0.97))
    probes = log_posterior(
        centre + 0.1 * np.vstack([[0] * columns, np.eye(columns), -np.eye(columns)])
    )
    curvature = (2 * probes[0] - probes[1:].reshape(2, -1).sum(0)) / 0.1**2
    covariance = np.diag(1 / np.maximum(curvature, 1))

    size = 128 if rough or n > 250 or surface.errors is not None else 256 if n > 100 else 512
    proposals = [(np.zeros(columns), np.eye(columns))]
    z, target = np.empty((0, columns)), np.empty(0)
    for _ in range(ROUNDS):
        mean, factor = proposals[-1]
        new = mean + ndtri(qmc.Sobol(columns, rng=rng).random(size).clip(1e-9)) @ factor.T
        z, target = np.vstack([z, new]), np.append(target, log_posterior(new))
        log_weights = target - logsumexp([_log_normal(z, *p) for p in proposals], axis=0)
        weights = softmax(log_weights)
        effective = 1 / (weights**2).sum()
        if effective > (ROUGH_SAMPLES if rough else WANTED_SAMPLES):
            break
        if len(proposals) > 1 or effective > 10 * columns:
            step = effective / (effective + 2 * columns)
            centre = centre + step * (weights @ z - centre)
            covariance += step * ((z - centre).T * weights @ (z - centre) - covariance)
        proposals.append((centre, 1.2 * np.linalg.cholesky(covariance)))
    log_evidence = float(logsumexp(log_weights) - np.log(size) + np.log(width).sum())
    return Samples(low + width * ndtr(z), weights, np.hstack(slices[1:]), log_evidence)


def _log_normal(z: np.ndarray, mean: np.ndarray, factor: np.ndarray) -> np.ndarray:
    """Return the log density, less its 2π, of N(mean, factor·factorᵀ) at each row of `z`."""
    return -(np.linalg.solve(factor, (z - mean).T) ** 2).sum(0) / 2 - np.log(np.diag(factor)).sum()
