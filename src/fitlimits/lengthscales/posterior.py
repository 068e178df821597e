"""The posterior of log lengthscales: on a scan for one, and by importance sampling for several."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, ndtr, ndtri, softmax
from scipy.stats import qmc

from fitlimits.lengthscales.fitting import Scan
from fitlimits.lengthscales.priors import RULED_OUT, Ranges
from fitlimits.lengthscales.refinement import normalised
from fitlimits.lengthscales.surfaces import MARGINAL, PROFILE, Surface

WANTED_SAMPLES, ROUNDS = 800, 8  # sampling ends at so many effective samples, or rounds


class Posterior(NamedTuple):
    """One log lengthscale's weights (cells × series), in the cells between rising `edges`."""

    edges: np.ndarray
    weights: np.ndarray

    @property
    def centres(self) -> np.ndarray:
        return (self.edges[1:] + self.edges[:-1]) / 2

    def quantiles(self, shares: tuple[float, ...] = (0.025, 0.5, 0.975)) -> np.ndarray:
        """Return shares × series. By default the median, between the ends of the 95% interval."""
        below, each = self.weights.cumsum(0), np.arange(self.weights.shape[1])
        cells = np.array([(below < share).sum(0) for share in shares])
        excess = (below[cells, each] - np.array(shares)[:, None]) / self.weights[cells, each]
        return self.edges[cells + 1] - excess * np.diff(self.edges)[cells]


def posterior(
    scan: Scan, ends: np.ndarray | None = None, log_prior: Callable[..., np.ndarray] | None = None
) -> Posterior:
    """Integrate a scan under the recommended prior, or under `log_prior` between other `ends`."""
    edges, log_mass = scan.line.cells(scan.ranges.support[0] if ends is None else ends)
    log_mass += (log_prior or scan.ranges.log_prior)((edges[1:] + edges[:-1]) / 2)[:, None]
    return Posterior(edges, normalised(log_mass)[0])


def open_ends(posterior: Posterior, ranges: Ranges) -> tuple[bool, bool]:
    """Return whether one series fails to rule out the shortest lengthscales, and the longest.

    Its likelihood near half a spacing, and at 3 to 10 spans, is compared with its peak.
    """
    (low, high), (above_low, above_high) = ranges.plausible[0], ranges.between(0.6, 10)[0]
    points, weights = posterior.centres, posterior.weights[:, 0]
    if weights[points > above_high].sum() > 0.5:  # most of the posterior is longer still
        return False, True
    mass = np.where(points < above_high, weights * np.exp(-ranges.log_prior(points)), 0)
    mass /= mass.sum()
    first, third = Posterior(posterior.edges, mass[:, None]).quantiles((0.25, 0.75))
    top = 0.54 / max((third - first).item(), 1e-9)  # as for a Gaussian
    short = np.interp(above_low, posterior.edges[1:], mass.cumsum(), left=0) / (above_low - low)
    long = mass[points > high].sum() > min(0.5, RULED_OUT * top * (above_high - high))
    return short > RULED_OUT * top, long or weights[points > high].sum() > 0.025


class Samples(NamedTuple):
    """Weighted rows of log lengthscales, and one series' slices there (parts × samples)."""

    points: np.ndarray
    weights: np.ndarray
    slices: np.ndarray

    @property
    def effective(self) -> float:
        return float(1 / (self.weights**2).sum())

    def posteriors(self) -> list[Posterior]:
        """Return each column's own posterior."""
        edges = np.sort(np.vstack([self.points, self.points.min(0)]), axis=0).T
        weights = self.weights[self.points.argsort(0).T, None]
        return [Posterior(*column) for column in zip(edges, weights, strict=True)]


def sample_posterior(surface: Surface, best: np.ndarray, rng: np.random.Generator) -> Samples:
    """Draw from Gaussians that start at the `best` log lengthscales, and are refitted as they go.

    Sampling is in z, whose normal distribution function covers the prior's range. Every point is
    weighed against the mixture of all rounds, the first of which covers that whole range.
    """
    (n, columns), ranges = surface.x.shape, surface.ranges
    low, width = ranges.support[:, 0], np.diff(ranges.support)[:, 0]
    slices: list[np.ndarray] = []

    def log_posterior(z: np.ndarray) -> np.ndarray:
        points = low + width * ndtr(z)
        log_prior = ranges.log_prior(points) - z**2 / 2
        top = slices[0][PROFILE, :1] if slices else None
        slices.append(surface.slices(points, top)[..., 0])
        return slices[-1][MARGINAL] + log_prior.sum(1)

    centre = ndtri(np.clip((best - low) / width, 0.03, 0.97))
    probes = log_posterior(
        centre + 0.1 * np.vstack([[0] * columns, np.eye(columns), -np.eye(columns)])
    )
    bends = (2 * probes[0] - probes[1:].reshape(2, -1).sum(0)) / 0.1**2
    covariance = np.diag(1 / np.maximum(bends, 1))

    size = 128 if n > 250 or surface.errors is not None else 256 if n > 100 else 512
    proposals = [(np.zeros(columns), np.eye(columns))]
    z, target = np.empty((0, columns)), np.empty(0)
    for _ in range(ROUNDS):
        mean, factor = proposals[-1]
        new = mean + ndtri(qmc.Sobol(columns, rng=rng).random(size).clip(1e-9)) @ factor.T
        z, target = np.vstack([z, new]), np.append(target, log_posterior(new))
        weights = softmax(target - logsumexp([_log_normal(z, *p) for p in proposals], axis=0))
        effective = 1 / (weights**2).sum()
        if effective > WANTED_SAMPLES:
            break
        if len(proposals) > 1 or effective > 10 * columns:
            trust = effective / (effective + 2 * columns)
            centre = centre + trust * (weights @ z - centre)
            covariance += trust * ((z - centre).T * weights @ (z - centre) - covariance)
        proposals.append((centre, 1.2 * np.linalg.cholesky(covariance)))
    return Samples(low + width * ndtr(z), weights, np.hstack(slices[1:]))


def _log_normal(z: np.ndarray, mean: np.ndarray, factor: np.ndarray) -> np.ndarray:
    return -(np.linalg.solve(factor, (z - mean).T) ** 2).sum(0) / 2 - np.log(np.diag(factor)).sum()
