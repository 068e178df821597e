"""All that is found for one series: its maxima, the recommended fit, and what speaks against it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.stats import qmc

from fitlimits.gp.local_fit import STATUSES, LocalFits
from fitlimits.lengthscales.bootstrap import refit_draws
from fitlimits.lengthscales.checks import Misfit, check_model
from fitlimits.lengthscales.fitted import FittedProcess
from fitlimits.lengthscales.fitting import Maxima, Scan, best_positions, scan
from fitlimits.lengthscales.posterior import Posterior, open_ends, posterior, sample_posterior
from fitlimits.lengthscales.priors import RATIO_PRIOR, Ranges
from fitlimits.lengthscales.surfaces import MEAN_EXCESS, MEAN_RATIO, PROFILE, Surface
from fitlimits.seeds import generator

LISTED = 10  # maxima within this of the highest log likelihood are listed
MOST_MODES = 5
RIVAL_GAP, RIVAL_FACTOR = 2, 2  # a rival is this near in log likelihood, and so many times apart


class Mode(NamedTuple):
    """A local maximum of the likelihood."""

    lengthscale: np.ndarray
    log_likelihood: float


@dataclass(frozen=True)
class Assessment:
    """Both fits. Arrays have one entry, or row, for each input column."""

    maximum: FittedProcess
    maximum_status: str
    modes: list[Mode]  # the maximum first
    recommended: FittedProcess
    interval: np.ndarray
    open_ends: np.ndarray  # whether the data fail to rule out the shortest and the longest
    noiseless: bool  # whether the posterior presses against the prior's least noise
    effective_samples: float  # infinite for a grid
    misfit: Misfit
    errors: np.ndarray  # of the maximum's log lengthscale, in each bootstrap replicate
    at_limit: np.ndarray  # whether that maximum was at an end of the search
    profile: np.ndarray  # rows of log lengthscales and the profile log likelihood there

    @property
    def rival(self) -> Mode | None:
        """Return another maximum that is nearly as high, unless the range is open in any case."""
        (best, top), *others = self.modes
        for mode in [] if self.open_ends.any() else others:
            apart = np.abs(np.log(mode.lengthscale / best)).max() > np.log(RIVAL_FACTOR)
            if apart and mode.log_likelihood > top - RIVAL_GAP:
                return mode
        return None


def estimate(surface: Surface) -> tuple[Scan, Maxima, Posterior]:
    """Return the scan, the maxima and the posterior of any number of series on one x column."""
    found = scan(surface)
    nodes, series = found.summits(LISTED + 2, MOST_MODES + 1)
    starts = best_positions(found.line.nodes[nodes, None], found.line.slices[:, nodes, series])
    return found, Maxima.climbed(surface, starts, series), posterior(found)


def assess(
    x: np.ndarray,
    y: np.ndarray,
    kernel: str = "rbf",
    mean: str = "constant",
    errors: np.ndarray | None = None,
) -> Assessment:
    """Fit one series. The arguments are those of `Surface`, and no column of `x` is constant."""
    surface, rng = Surface(x, y[None], kernel, mean, errors), generator(0, "lengthscale")
    (n, columns), ranges = x.shape, surface.ranges
    if columns == 1:
        found, maxima, belief = estimate(surface)
        nodes, slices = found.line.nodes[:, None], found.line.slices[..., 0]
        posteriors, effective = [belief], np.inf
    else:
        nodes = qmc.scale(qmc.Sobol(columns, rng=rng).random(128), *ranges.plausible.T)
        slices, count = surface.slices(nodes)[..., 0], 24 if n <= 100 else 4
        first = Maxima.climbed(surface, _highest(nodes, slices, count)).fits
        samples = sample_posterior(surface, first.position[:columns, first.value.argmax()], rng)
        posteriors, effective = samples.posteriors(), samples.effective
        more = _highest(samples.points, samples.slices, count)
        maxima = Maxima.climbed(surface, np.hstack([first.position[:, 1:], more]))

    fits, (best,) = maxima
    ends = np.array([each.quantiles()[:, 0] for each in posteriors])
    at_median = surface.slices(ends[None, :, 1])[:, 0, 0]
    position = np.array([*ends[:, 1], *at_median[MEAN_EXCESS:], at_median[MEAN_RATIO]])
    recommended = surface.fitted(position)
    refits = refit_draws(surface, position, ends[:, ::2], nodes, rng)
    return Assessment(
        maximum=surface.fitted(fits.position[:, best]),
        maximum_status=STATUSES[fits.status[best]],
        modes=_modes(fits, best, ranges),
        recommended=recommended,
        interval=np.exp(ends[:, ::2]),
        open_ends=np.array([open_ends(p, Ranges.of(x[:, [i]])) for i, p in enumerate(posteriors)]),
        noiseless=bool(position[-1] < RATIO_PRIOR[0] + np.log(1.5)),
        effective_samples=effective,
        misfit=check_model(surface, y, recommended, fits.position[:, best], fits.value[best]),
        errors=refits - ends[:, 1:2],
        at_limit=(refits < ranges.search[:, :1] + 1e-6) | (refits > ranges.search[:, 1:] - 1e-6),
        profile=np.column_stack([nodes, slices[PROFILE]]),
    )


def _highest(nodes: np.ndarray, slices: np.ndarray, count: int) -> np.ndarray:
    """Return the positions at so many of the highest nodes."""
    return best_positions(nodes, slices)[:, np.argsort(-slices[PROFILE])[:count]]


def _modes(fits: LocalFits, best: int, ranges: Ranges) -> list[Mode]:
    """Return the best fit, and the distinct proper maxima that come near it."""
    logs = fits.position[: len(ranges.span)].T
    told_apart, kept = logs.clip(*ranges.plausible.T), [best]
    for other in np.argsort(-fits.value):
        proper = STATUSES[fits.status[other]] in ("ok", "no_noise")
        distinct = np.abs(told_apart[kept] - told_apart[other]).max(1).min() > 0.1
        if proper and distinct and fits.value[other] > fits.value[best] - LISTED:
            kept.append(other)
    return [Mode(np.exp(logs[i]), float(fits.value[i])) for i in kept[:MOST_MODES]]
