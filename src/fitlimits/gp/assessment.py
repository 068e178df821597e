"""All that is found for one series: its maxima, the recommended fit, and what speaks against it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.stats import qmc

from fitlimits.gp.bootstrap import refit_draws
from fitlimits.gp.checks import Misfit, check_model
from fitlimits.gp.fitted import FittedProcess
from fitlimits.gp.fitting import best_positions, climb, scan
from fitlimits.gp.local_fit import RATIO_BOUNDS, STATUSES, LocalFits
from fitlimits.gp.posterior import open_ends, posterior, sample_posterior
from fitlimits.gp.priors import RATIO_PRIOR, Ranges
from fitlimits.gp.surfaces import MEAN_EXCESS, MEAN_RATIO, PROFILE, Surface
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
        found = scan(surface)
        nodes, slices = found.line.nodes[:, None], found.line.slices[..., 0]
        fits = _ascents(surface, nodes, slices, _summits(slices[PROFILE]))
        posteriors, effective = [posterior(found)], np.inf
    else:
        nodes = qmc.scale(qmc.Sobol(columns, rng=rng).random(128), *ranges.plausible.T)
        slices, count = surface.slices(nodes)[..., 0], 24 if n <= 100 else 4
        fits = _ascents(surface, nodes, slices, np.argsort(-slices[PROFILE])[:count])
        samples = sample_posterior(surface, fits.position[:columns, fits.value.argmax()], rng)
        posteriors, effective = samples.posteriors(), samples.effective
        more = _ascents(
            surface, samples.points, samples.slices, np.argsort(-samples.slices[PROFILE])[:count]
        )
        parts = zip(vars(fits).values(), vars(more).values(), strict=True)
        fits = LocalFits(*(np.concatenate(pair, axis=-1) for pair in parts))

    best = int(np.argmax(fits.value > fits.value.max() - 1e-6))  # white noise wins a tie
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


def _summits(profile: np.ndarray) -> np.ndarray:
    """Return the highest node, and others not far below it that stand above their neighbours."""
    padded = np.pad(profile, 1, constant_values=-np.inf)
    sides = np.array([padded[:-2], padded[2:]])
    summit = (profile >= sides.max(0)) & (profile > sides.min(0) + 1e-5)
    summit[profile.argmax()] = True
    found = np.flatnonzero(summit & (profile > profile.max() - LISTED - 2))
    return found[np.argsort(-profile[found])][: MOST_MODES + 1]


def _ascents(
    surface: Surface, nodes: np.ndarray, slices: np.ndarray, chosen: np.ndarray
) -> LocalFits:
    """Ascend from white noise, and then from each chosen node."""
    starts = best_positions(nodes, slices)[:, [chosen[0], *chosen]]
    starts[: nodes.shape[1], 0] = surface.ranges.search[:, 0]
    starts[-1, 0] = np.log(RATIO_BOUNDS[1])
    return climb(surface, starts)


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
