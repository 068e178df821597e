"""Global maximum likelihood: a grid search in the lengthscale, then local maximisation.

The likelihood can have several local maxima in the lengthscale. So the profile log likelihood, in
which all other parameters are at their best, is evaluated on a grid of log lengthscales, and a
quasi-Newton search starts from each of the grid's local maxima. The terms used here:

- A *surface* is the likelihood of one or more series that share their inputs and their model.
- A *position* is a vector of parameters: the log lengthscales, then the excess if the points have
  known errors, and last the log of the ratio of noise to signal.
- The *excess* is the noise beyond those known errors, as asinh(noise_sd / typical error).
- A *node* is a grid point, and its *slice* holds the profile and the marginal log likelihood there,
  with the best and the mean value of each noise parameter.
"""

from dataclasses import dataclass

import numpy as np

from fitlimits.gp.kernels import as_kernel
from fitlimits.gp.likelihood import Likelihood
from fitlimits.gp.local_fit import LEVEL, RATIO_BOUNDS, STATUSES, LocalFits, fit_locally
from fitlimits.gp.solvers.choice import solver_for
from fitlimits.lengthscales.grids import Grid, peak
from fitlimits.lengthscales.priors import Ranges
from fitlimits.lengthscales.surfaces import BEST_EXCESS, BEST_RATIO, MEAN_EXCESS, PROFILE, Surface

# The first grid's step in log lengthscale, for RBF and for Matérn kernels. A Matérn spectrum falls
# as a power, not as a Gaussian, so its likelihood has no features as narrow as RBF's.
STEP, WIDE_STEP = 0.15, 0.3
FEW_POINTS = 20  # up to which peaks are broad enough for wide steps alone
DIFFERENCE = 1e-3  # the step of a numerical gradient
MOST_EXCESS = 100  # a bound on the excess that is never reached; the optimiser needs a finite one
LISTED = 10  # local maxima within this of the highest log likelihood are reported
MOST_MODES = 5  # and at most this many of them


@dataclass(frozen=True)
class Scan:
    """A surface's slices on a grid in the log lengthscale of one x column."""

    ranges: Ranges
    grid: Grid

    def maximum(self) -> tuple[np.ndarray, np.ndarray]:
        """Return each series' maximum-likelihood log lengthscale, and the log likelihood there.

        A series that is fitted as well by white noise gets the lower limit of the search.
        """
        nodes, profile = self.grid.nodes, self.grid.slices[PROFILE]
        searched = nodes < self.ranges.search[0, 1] + 1e-9
        best, value = peak(nodes[searched], profile[searched])
        return np.where(value > profile[0] + LEVEL, best, nodes[0]), value

    def starts(self) -> tuple[np.ndarray, np.ndarray]:
        """Return positions (parameters, starts) to maximise from, and the series of each.

        They are the local maxima on the grid: each series' highest, and those that may turn out to
        be among the MOST_MODES within LISTED of it.
        """
        profile = self.grid.slices[PROFILE]
        padded = np.pad(profile, [(1, 1), (0, 0)], constant_values=-np.inf)
        sides, highest = np.array([padded[:-2], padded[2:]]), profile.max(0)
        local = (profile >= sides.max(0)) & (profile > sides.min(0) + 1e-5)
        local[profile.argmax(0), np.arange(len(highest))] = True
        local &= profile > highest - (LISTED + 2)
        order = np.argsort(np.where(local, -profile, np.inf), axis=0, kind="stable")
        ranks, series = np.nonzero(np.take_along_axis(local, order[: MOST_MODES + 1], 0))
        nodes = order[ranks, series]
        slices = self.grid.slices[:, nodes, series]
        excess = slices[BEST_EXCESS:MEAN_EXCESS]  # which has no row without known errors
        return np.vstack([self.grid.nodes[nodes], excess, slices[BEST_RATIO]]), series


def scan(surface: Surface, ends: np.ndarray | None = None, longest: float = 0.0) -> Scan:
    """Evaluate the surface on an adaptive grid.

    The grid covers the search range, or the log lengthscales between the two `ends`, and goes on
    to the lengthscale `longest`. Between `ends`, a series of up to FEW_POINTS needs no refinement.
    """
    low, high = surface.ranges.search[0] if ends is None else ends
    broad = ends is not None and surface.n <= FEW_POINTS
    widest = WIDE_STEP if broad or as_kernel(surface.kernel).states else STEP
    step = (high - low) / max(np.ceil((high - low) / widest), 6)
    nodes = np.arange(low, np.log(max(np.exp(high), longest)) + 0.999 * step, step)
    if broad:
        return Scan(surface.ranges, Grid(nodes, surface.slices(nodes[:, None]), surface.n))
    highest = np.full(surface.y.shape[1], -np.inf)
    if surface.nested or surface.long:
        highest = surface.slices(nodes[3::8, None])[PROFILE].max(0)  # spares work far below it
    grid = Grid.refined(
        lambda new, best: surface.slices(new[:, None], best), nodes, surface.n, highest
    )
    return Scan(surface.ranges, grid)


def maximise(surface: Surface, starts: np.ndarray, series: np.ndarray) -> LocalFits:
    """Maximise the likelihood locally, once from each start.

    Args:
        surface: The likelihood.
        starts: Positions to start from, (parameters, starts).
        series: For each start, the number of the surface's series to fit, (starts,).
    """
    bounds, size = np.exp(surface.ranges.search), len(starts)
    inverse_hessian = np.eye(size)[:, :, None] * np.ones(len(series)) / np.sqrt(surface.n)
    white_noise = surface.white_noise()[series]
    starts = starts.copy()  # a draw from the posterior may lie outside the search
    starts[: len(bounds)] = starts[: len(bounds)].clip(max=surface.ranges.search[:, 1:])
    starts[-1] = starts[-1].clip(np.log(RATIO_BOUNDS[0]))
    starts[len(bounds) : -1] = starts[len(bounds) : -1].clip(0.1)  # at no excess, its slope is 0
    if surface.errors is None and not (surface.long or surface.replicated):  # the gradient is exact
        y = np.ascontiguousarray(surface.y.T)
        solver = solver_for(surface.kernel, y, surface.x, basis=surface.basis)
        likelihood = Likelihood(solver, series, np.full(len(series), surface.n))
        return fit_locally(likelihood, starts, inverse_hessian, white_noise, bounds)

    def objective(problems: np.ndarray, position: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the log likelihood, and its gradient by central differences."""
        if not len(problems):
            return np.empty(0), position
        steps = DIFFERENCE * np.hstack([np.zeros((size, 1)), np.eye(size), -np.eye(size)])
        around = (position[:, None] + steps[..., None]).reshape(size, -1)
        values = surface.each_at_its_own(around, np.tile(series[problems], 2 * size + 1))
        value, above, below = np.split(values.reshape(-1, len(problems)), [1, size + 1])
        return value[0], (above - below) / (2 * DIFFERENCE)

    if surface.errors is None:
        return fit_locally(objective, starts, inverse_hessian, white_noise, bounds)

    # `fit_locally` bounds every parameter but the last, so the excess gets a row of bounds too. It
    # also recognises a fit with no signal by the likelihood of white noise, which has no closed
    # form with known errors. That test is therefore switched off, by an infinite value, and made
    # below: each fit is tried with no excess, and then with no signal, and moves if it is as good.
    bounds = np.vstack([bounds, np.exp([-MOST_EXCESS, MOST_EXCESS])])
    fits = fit_locally(objective, starts, inverse_hessian, np.full(len(series), np.inf), bounds)
    no_signal, no_excess = fits.position.copy(), fits.position.copy()
    no_signal[:-2], no_signal[-1] = np.log(bounds[:-1, :1]), np.log(RATIO_BOUNDS[1])
    no_excess[-2] = 0
    for trial in no_excess, no_signal:
        values = surface.each_at_its_own(trial, series)
        as_high = values > fits.value - 1e-6
        fits.position[:, as_high], fits.value[as_high] = trial[:, as_high], values[as_high]
    fits.status[as_high] = STATUSES.index("no_signal")
    return fits


def highest_maxima(
    surface: Surface, starts: np.ndarray, series: np.ndarray
) -> tuple[LocalFits, np.ndarray]:
    """Return the fits of `maximise`, and the index among them of each series' highest.

    Each series also gets a start with no signal. If that fit is as likely as the best, it is the
    one picked, since the data then say nothing about a lengthscale.
    """
    each, first = np.unique(series, return_index=True)
    no_signal, series = starts[:, first], np.append(each, series)
    no_signal[: surface.x.shape[1]] = surface.ranges.search[:, :1]
    no_signal[-1] = np.log(RATIO_BOUNDS[1])
    fits = maximise(surface, np.hstack([no_signal, starts]), series)
    highest = np.full(len(each), -np.inf)
    np.maximum.at(highest, series, fits.value)
    as_high = np.flatnonzero(fits.value > highest[series] - 1e-6)
    return fits, as_high[np.unique(series[as_high], return_index=True)[1]]


def distinct_modes(fits: LocalFits, best: int, ranges: Ranges) -> list[tuple[np.ndarray, float]]:
    """Return the lengthscales and log likelihood of the `best` fit, and of rival local maxima."""
    logs = fits.position[: len(ranges.span)].T
    identifiable, kept = logs.clip(*ranges.plausible.T), [best]
    for other in np.argsort(-fits.value):
        interior = STATUSES[fits.status[other]] in ("ok", "no_noise")
        distinct = np.abs(identifiable[kept] - identifiable[other]).max(1).min() > 0.1
        if interior and distinct and fits.value[other] > fits.value[best] - LISTED:
            kept.append(other)
    return [(np.exp(logs[i]), float(fits.value[i])) for i in kept[:MOST_MODES]]
