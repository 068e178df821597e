"""The posterior of log lengthscales, as a histogram, and its quadrature for one x column."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fitlimits.lengthscales.fitting import Scan
from fitlimits.lengthscales.grids import normalised
from fitlimits.lengthscales.priors import RULED_OUT, Ranges


class Histogram(NamedTuple):
    """A distribution of one log lengthscale: `weights` (bins, series) between rising `edges`."""

    edges: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, draws: np.ndarray, weights: np.ndarray) -> "Histogram":
        """Return the distribution of one series' `draws`, whose `weights` sum to 1."""
        order = draws.argsort()
        return cls(np.append(draws.min(), draws[order]), weights[order, None])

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
