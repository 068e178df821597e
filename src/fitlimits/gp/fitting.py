"""The global search for the lengthscale, for many series on the same x at once."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fitlimits.gp.local_fit import STATUSES
from fitlimits.gp.priors import Ranges
from fitlimits.gp.process import GaussianProcess
from fitlimits.gp.refinement import peak, refine
from fitlimits.gp.solvers.lapack import Datasets
from fitlimits.gp.surfaces import Slices, Surface

STEP = 0.15  # between the first nodes, in log lengthscale
LARGE = 700  # points, above which each node is costly


@dataclass(frozen=True)
class Scan:
    """A surface's slices along rising log lengthscales, close enough for a spline to fill in."""

    ranges: Ranges
    nodes: np.ndarray
    slices: Slices

    def maximum(self) -> tuple[np.ndarray, np.ndarray]:
        """Return each series' best log lengthscale and its height. Noise gets the lower limit."""
        searched = self.nodes < self.ranges.search[0, 1] + 1e-9
        best, height = peak(self.nodes[searched], self.slices.profile[searched])
        return np.where(height > self.slices.profile[0] + 1e-4, best, self.nodes[0]), height


def scan(surface: Surface, longest: float = 0.0) -> Scan:
    """Cover the search range of one x column, and go on to `longest` if that lies beyond it."""
    n, (low, high) = len(surface.x), surface.ranges.search[0]
    step = (high - low) / np.ceil((high - low) / (STEP if n <= LARGE else 1))
    start = np.arange(low, np.log(max(np.exp(high), longest)) + 0.999 * step, step)
    nodes, slices = refine(lambda new: surface.slices(new[:, None]), start, 0.6 / np.sqrt(n))
    return Scan(surface.ranges, nodes, slices)


class Maximum(NamedTuple):
    """Where an ascent ended, and its entry of STATUSES."""

    process: GaussianProcess
    log_likelihood: float
    status: str


def highest_maximum(data: Datasets, starts: np.ndarray, ranges: Ranges, tie: float = 0) -> Maximum:
    """Ascend on one dataset from each column of `starts`: log lengthscales, then the log ratio.

    Return the first end that is within `tie` of the highest.
    """
    data = replace(data, y=np.repeat(data.y, starts.shape[1], axis=0))
    fits = data.fit(starts, np.exp(ranges.search))
    best = np.argmax(fits.value >= fits.value.max() - tie)
    process = data.process(fits.position[:, best])
    return Maximum(process, float(fits.value[best]), STATUSES[fits.status[best]])
