"""The global search for the lengthscale: a scan of many series at once, and ascents to finish."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.likelihood import Likelihood
from fitlimits.gp.local_fit import LEVEL, RATIO_BOUNDS, STATUSES, LocalFits, fit_locally
from fitlimits.gp.process import GaussianProcess
from fitlimits.gp.solvers.choice import solver_for
from fitlimits.lengthscales.priors import Ranges
from fitlimits.lengthscales.refinement import Line, peak
from fitlimits.lengthscales.surfaces import BEST_EXCESS, BEST_RATIO, PROFILE, Surface

# Between the first nodes, in log lengthscale. A Matérn spectrum falls as a power, not a Gaussian,
# so its likelihood has no features as narrow as RBF's.
STEP, WIDE_STEP = 0.15, 0.3
FEW_POINTS = 20  # up to which peaks are broad enough for a rough scan
DIFFERENCE = 1e-3  # the step of a numerical gradient
MOST_EXCESS = 100


@dataclass(frozen=True)
class Scan:
    """A surface's slices along the log lengthscale of one x column."""

    ranges: Ranges
    line: Line

    def maximum(self) -> tuple[np.ndarray, np.ndarray]:
        """Return each series' best log lengthscale and its height. Noise gets the lower limit."""
        nodes, profile = self.line.nodes, self.line.slices[PROFILE]
        searched = nodes < self.ranges.search[0, 1] + 1e-9
        best, height = peak(nodes[searched], profile[searched])
        return np.where(height > profile[0] + LEVEL, best, nodes[0]), height

    def summits(self, depth: float, most: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the nodes, and their series, that stand above their neighbours.

        Each series has its highest node, and in all at `most` so many within `depth` of that.
        """
        profile = self.line.slices[PROFILE]
        padded = np.pad(profile, [(1, 1), (0, 0)], constant_values=-np.inf)
        sides, top = np.array([padded[:-2], padded[2:]]), profile.max(0)
        summit = (profile >= sides.max(0)) & (profile > sides.min(0) + 1e-5)
        summit[profile.argmax(0), np.arange(len(top))] = True
        summit &= profile > top - depth
        highest = np.argsort(np.where(summit, -profile, np.inf), axis=0, kind="stable")[:most]
        ranks, series = np.nonzero(np.take_along_axis(summit, highest, 0))
        return highest[ranks, series], series


def scan(surface: Surface, ends: np.ndarray | None = None, longest: float = 0.0) -> Scan:
    """Cover the search range, or the log lengthscales between `ends`, and go on to `longest`."""
    low, high = surface.ranges.search[0] if ends is None else ends
    widest = WIDE_STEP if KERNELS[surface.kernel].states else STEP
    step = (high - low) / max(np.ceil((high - low) / widest), 6)
    nodes = np.arange(low, np.log(max(np.exp(high), longest)) + 0.999 * step, step)
    top = np.full(surface.y.shape[1], -np.inf)
    if surface.errors is not None or surface.long:
        top = surface.slices(nodes[3::8, None])[PROFILE].max(0)  # spares work far below it
    line = Line.refined(lambda new, top: surface.slices(new[:, None], top), nodes, surface.n, top)
    return Scan(surface.ranges, line)


def rough_scan(surface: Surface) -> Scan:
    """Cover the search range in wide steps, with no refinement. It suits up to FEW_POINTS."""
    low, high = surface.ranges.search[0]
    nodes = np.linspace(low, high, int((high - low) / WIDE_STEP) + 2)
    return Scan(surface.ranges, Line(nodes, surface.slices(nodes[:, None]), surface.n))


def best_positions(nodes: np.ndarray, slices: np.ndarray) -> np.ndarray:
    """Return a position (a column) for each node, from one series' slices as parts × nodes."""
    rest = [slices[BEST_RATIO]]
    if len(slices) > BEST_EXCESS:  # at 0 the slope in the excess is 0, even at a minimum
        rest.insert(0, slices[BEST_EXCESS].clip(0.1))
    return np.vstack([nodes.T, *rest])


def climb(surface: Surface, starts: np.ndarray, series: np.ndarray | None = None) -> LocalFits:
    """Ascend from each column of `starts`, on the `series` so numbered or else on the first."""
    numbers = np.zeros(starts.shape[1], int) if series is None else series
    bounds, size = np.exp(surface.ranges.search), len(starts)
    inverse = np.eye(size)[:, :, None] * np.ones(len(numbers)) / np.sqrt(surface.n)
    if surface.errors is None and not surface.long:  # then the gradient is exact
        y = np.ascontiguousarray(surface.y.T)
        solver = solver_for(surface.kernel, y, surface.x, basis=surface.basis)
        likelihood = Likelihood(solver, numbers, np.full(len(numbers), surface.n))
        return fit_locally(likelihood, starts, inverse, surface.white_noise()[numbers], bounds)

    def objective(problems: np.ndarray, position: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if not len(problems):
            return np.empty(0), position
        steps = DIFFERENCE * np.hstack([np.zeros((size, 1)), np.eye(size), -np.eye(size)])
        around = (position[:, None] + steps[..., None]).reshape(size, -1)
        heights = surface.heights(around, np.tile(numbers[problems], 2 * size + 1))
        value, above, below = np.split(heights.reshape(-1, len(problems)), [1, size + 1])
        return value[0], (above - below) / (2 * DIFFERENCE)

    if surface.errors is None:
        return fit_locally(objective, starts, inverse, surface.white_noise()[numbers], bounds)

    # The excess ascends like one more lengthscale. White noise then has no closed form.
    bounds = np.vstack([bounds, np.exp([-MOST_EXCESS, MOST_EXCESS])])
    fits = fit_locally(objective, starts, inverse, np.full(len(numbers), np.inf), bounds)
    silent, exact = fits.position.copy(), fits.position.copy()
    silent[:-2], silent[-1], exact[-2] = np.log(bounds[:-1, :1]), np.log(RATIO_BOUNDS[1]), 0
    for trial in exact, silent:
        heights = surface.heights(trial, numbers)
        level = heights > fits.value - 1e-6
        fits.position[:, level], fits.value[level] = trial[:, level], heights[level]
    fits.status[level] = STATUSES.index("no_signal")
    return fits


class Maxima(NamedTuple):
    """Where several ascents ended, and which of them is each series' highest."""

    fits: LocalFits
    best: np.ndarray

    @classmethod
    def climbed(
        cls, surface: Surface, starts: np.ndarray, series: np.ndarray | None = None
    ) -> "Maxima":
        """Ascend from white noise, which wins a tie, and then as `climb` does."""
        series = np.zeros(starts.shape[1], int) if series is None else series
        each, first = np.unique(series, return_index=True)
        silent, series = starts[:, first], np.append(each, series)
        silent[: surface.x.shape[1]] = surface.ranges.search[:, :1]
        silent[-1] = np.log(RATIO_BOUNDS[1])
        fits, top = climb(surface, np.hstack([silent, starts]), series), np.full(len(each), -np.inf)
        np.maximum.at(top, series, fits.value)
        level = np.flatnonzero(fits.value > top[series] - 1e-6)
        return cls(fits, level[np.unique(series[level], return_index=True)[1]])


def highest_maximum(surface: Surface, starts: np.ndarray) -> tuple[GaussianProcess, str]:
    """Ascend on one series from each column of `starts`; return the best fit and its status."""
    fits = climb(surface, starts)
    best = fits.value.argmax()
    return surface.fitted(fits.position[:, best]).process, STATUSES[fits.status[best]]
