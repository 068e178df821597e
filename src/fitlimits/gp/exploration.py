"""Find where one dataset's posterior over log lengthscales lies, with few decompositions.

One lengthscale gets a grid that refines itself. Several get adaptive importance sampling.
"""

from typing import NamedTuple

import numpy as np
from scipy.interpolate import Akima1DInterpolator, PchipInterpolator
from scipy.special import logsumexp, ndtr, ndtri, softmax
from scipy.stats import qmc

from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.priors import Reach
from fitlimits.gp.solvers.lapack import Datasets
from fitlimits.gp.surfaces import Spectra

LARGE = 700  # points, above which each node is costly
CELLS_IN_MEMORY = 4_000_000
CELLS_KEPT = 60_000_000
TOLERANCE = 0.05  # in the density, as a share of its peak
WANTED_SAMPLES, ROUNDS = 800, 8  # sampling ends at so many effective samples, or rounds


class Kept(NamedTuple):
    """A block of nodes whose spectra can serve other datasets, and its highest likelihood."""

    points: np.ndarray
    spectra: Spectra
    height: float


class Nodes:
    """The log lengthscales tried so far (nodes × columns), and the surface's slices at each."""

    def __init__(self, data: Datasets) -> None:
        self.data = data
        self.points = np.empty((0, data.squares.shape[1]))
        self.profile, self.best_ratio, self.marginal = np.empty((3, 0))
        self.kept: list[Kept] = []

    def add(self, points: np.ndarray, keep: bool = False) -> np.ndarray:
        """Try more nodes and return their marginal likelihoods; `keep` their spectra if asked."""
        n = self.data.y.shape[1]
        step = max(1, CELLS_IN_MEMORY // (n * max(n, 100)))
        for first in range(0, len(points), step):
            block = points[first : first + step]
            r2 = np.tensordot(np.exp(-2 * block), self.data.squares[0], 1)
            spectra = Spectra.of(KERNELS[self.data.kernel].correlation(r2))
            slices = spectra.slices(self.data.y, self.data.free_mean)
            self.points = np.vstack([self.points, block])
            self.profile = np.append(self.profile, slices.profile)
            self.best_ratio = np.append(self.best_ratio, slices.best_ratio)
            self.marginal = np.append(self.marginal, slices.marginal)
            if keep:  # single precision halves the memory, and is far finer than the least noise
                small = Spectra(spectra.values, spectra.vectors.astype(np.float32))
                if sum(kept.spectra.vectors.size for kept in self.kept) > CELLS_KEPT:
                    self.kept = sorted(self.kept, key=lambda kept: kept.height)[1:]
                self.kept.append(Kept(block, small, slices.profile.max()))
        return self.marginal[-len(points) :]


def explore_line(nodes: Nodes, reach: Reach) -> tuple[np.ndarray, np.ndarray]:
    """Add nodes until two ways of interpolating them agree; return weighted posterior points."""
    n = nodes.data.y.shape[1]
    (low, high), (first, last) = reach.search[0], reach.support[0]
    count = int(np.clip((high - low) / 0.3, 13, 48 if n <= LARGE else 13))
    nodes.add(np.linspace(low, high, count)[:, None], keep=True)
    while True:
        order = np.argsort(nodes.points[:, 0])
        x, y = nodes.points[order, 0], np.column_stack([nodes.profile, nodes.marginal])[order]
        fine = x[:-1, None] + np.diff(x)[:, None] * (np.arange(8) + 0.5) / 8
        smooth = Akima1DInterpolator(x, y, method="makima")
        bold, cautious = smooth(fine), PchipInterpolator(x, y)(fine)
        higher = np.maximum(bold, cautious)
        higher[..., 1] += np.where((fine > first) & (fine < last), 0, -np.inf)
        # Doubt counts where the density is high, or could be if the doubt were the error.
        gap = np.abs(bold - cautious)
        doubt = (gap * np.exp(np.minimum(higher + gap - higher.max((0, 1)), 0))).max(-1)
        worst = doubt.max(1)
        if worst.max() < TOLERANCE or len(x) >= (100 if n <= LARGE else 30):
            break
        gaps = np.flatnonzero(worst > TOLERANCE) if n <= LARGE else [worst.argmax()]
        nodes.add(fine[gaps, doubt[gaps].argmax(1).clip(2, 5)][:, None], keep=True)
    edges = np.unique(np.clip(x, first, last))
    widths = np.repeat(np.diff(edges) / 32, 32)
    points = (first + np.cumsum(widths) - widths / 2)[:, None]
    density = smooth(points[:, 0])[:, 1] + reach.log_prior(points)[:, 0]
    return points, softmax(density + np.log(widths))


def scout(nodes: Nodes, reach: Reach, rng: np.random.Generator) -> None:
    """Spread a first few nodes over the plausible range, for ascents to start from."""
    count = 128 if nodes.data.y.shape[1] <= 200 else 64
    spread = qmc.Sobol(len(reach.plausible), rng=rng).random(count)
    nodes.add(qmc.scale(spread, *reach.plausible.T), keep=True)


def explore_space(
    nodes: Nodes, reach: Reach, best: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return weighted posterior points, drawn from Gaussians that are refitted as they go.

    Sampling is in z, whose normal distribution function spans the prior's range. Every point is
    weighed against the mixture of all rounds, the first of which covers that whole range.
    """
    n, columns = nodes.data.y.shape[1], len(best)
    low, width = reach.support[:, 0], np.diff(reach.support)[:, 0]

    def log_posterior(z: np.ndarray) -> np.ndarray:
        points = low + width * ndtr(z)
        return nodes.add(points) + reach.log_prior(points).sum(1) - (z**2).sum(1) / 2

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
