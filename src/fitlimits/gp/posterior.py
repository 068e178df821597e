"""The posterior of log lengthscales: on a scan for one, and by importance sampling for several."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.special import logsumexp, ndtr, ndtri, softmax
from scipy.stats import qmc

from fitlimits.gp.fitting import Scan
from fitlimits.gp.surfaces import Surface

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
    knots = np.unique(scan.nodes.clip(*scan.ranges.support[0] if ends is None else ends))
    edges = np.interp(np.arange(6 * len(knots) - 5) / 6, np.arange(len(knots)), knots)
    centres = (edges[1:] + edges[:-1]) / 2
    density = CubicSpline(scan.nodes, np.eye(len(scan.nodes)))(centres) @ scan.slices.marginal
    density += ((log_prior or scan.ranges.log_prior)(centres) + np.log(np.diff(edges)))[:, None]
    weights = np.exp((density - density.max(0)).clip(-100))
    return Posterior(edges, weights / weights.sum(0))


def sample_posterior(
    surface: Surface, best: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return weighted posterior points, drawn from Gaussians that are refitted as they go.

    Sampling is in z, whose normal distribution function covers the prior's range. Every point is
    weighed against the mixture of all rounds, the first of which covers that whole range.
    """
    (n, columns), ranges = surface.x.shape, surface.ranges
    low, width = ranges.support[:, 0], np.diff(ranges.support)[:, 0]

    def log_posterior(z: np.ndarray) -> np.ndarray:
        points = low + width * ndtr(z)
        log_prior = ranges.log_prior(points) - z**2 / 2
        return surface.slices(points).marginal[:, 0] + log_prior.sum(1)

    centre = ndtri(np.clip((best - low) / width, 0.03, 0.97))
    probes = log_posterior(
        centre + 0.1 * np.vstack([[0] * columns, np.eye(columns), -np.eye(columns)])
    )
    bends = (2 * probes[0] - probes[1:].reshape(2, -1).sum(0)) / 0.1**2
    covariance = np.diag(1 / np.maximum(bends, 1))

    size = 512 if n <= 100 else 256 if n <= 250 else 128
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
    return low + width * ndtr(z), weights


def _log_normal(z: np.ndarray, mean: np.ndarray, factor: np.ndarray) -> np.ndarray:
    return -(np.linalg.solve(factor, (z - mean).T) ** 2).sum(0) / 2 - np.log(np.diag(factor)).sum()
