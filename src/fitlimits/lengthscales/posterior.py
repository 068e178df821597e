"""The posterior of log lengthscales, as a histogram, and its quadrature for one x column."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fitlimits.lengthscales.fitting import Scan
from fitlimits.lengthscales.grids import normalised


class Histogram(NamedTuple):
    """A distribution of one log lengthscale: `weights` (bins, series) between rising `edges`."""

    edges: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, draws: np.ndarray, weights: np.ndarray) -> "Histogram":
        """Return the distribution of one series' `draws`, whose `weights` sum to 1."""
        order = draws.argsort()
        return cls(np.append(draws.min(), draws[order]), weights[order, None])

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
    log_mass += (log_prior or scan.ranges.log_prior)((edges[1:] + edges[:-1])[:, None] / 2).reshape(
        -1, 1
    )
    weights, log_evidence = normalised(log_mass)
    return Histogram(edges, weights), log_evidence
