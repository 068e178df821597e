"""All that is found for one series: its model, both fits, the interval, and the checks."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from fitlimits.errors import InputError
from fitlimits.gp.local_fit import STATUSES
from fitlimits.lengthscales.alternatives import alternatives
from fitlimits.lengthscales.bootstrap import refit_draws
from fitlimits.lengthscales.changes import likeliest_change
from fitlimits.lengthscales.checks import LEAST_POINTS, Misfit, check_residuals, missing_term
from fitlimits.lengthscales.cycles import LARGEST_STEP, CycleSearch
from fitlimits.lengthscales.fitted import FittedProcess
from fitlimits.lengthscales.fitting import Maxima, Mode, distinct_modes
from fitlimits.lengthscales.means import Cycle, Mean
from fitlimits.lengthscales.posterior import open_ends
from fitlimits.lengthscales.prediction import Draws, stratified_draws
from fitlimits.lengthscales.priors import RATIO_PRIOR
from fitlimits.lengthscales.selection import (
    KERNEL_MARGINS,
    Candidate,
    Readings,
    averaged_interval,
    candidates,
    choose,
    half_distance,
)
from fitlimits.lengthscales.surfaces import MEAN_EXCESS, MEAN_RATIO, PROFILE
from fitlimits.lengthscales.trials import TrialCovariances
from fitlimits.seeds import generator

SMOOTH_TO_ROUGH = ["rbf", "matern52", "matern32", "matern12"]
MOST_RBF_POINTS = {False: 4000, True: 1000}  # on one x column, without and with known errors
RIVAL_GAP, RIVAL_FACTOR = 2, 2  # a rival maximum is this near in log likelihood, and so far apart
LEAST_POINTS_FOR_ALL_KERNELS = 15  # fewer can at most tell the smoothest from the roughest
LEAST_POINTS_FOR_LINE = 5  # more than its slopes, before a line is considered unasked
LEAST_GAIN = -1  # beyond chance, in log likelihood, for a cycle to be compared with none
DOUBT_LEVEL = 0.05  # a change with a lower p-value widens the interval, though it is no misfit

Period = float | Literal["auto", "none"]


@dataclass(frozen=True)
class Assessment:
    """The chosen model and its fits. Arrays have an entry, or a row, for each x column.

    Attributes:
        mean: The chosen mean. The chosen kernel is that of either fit.
        recommended: The fit at the posterior median of the lengthscales.
        interval: Their 95% interval, (columns, 2), which allows for the models not chosen.
        open_ends: Whether the data fail to rule out the shortest and the longest, (columns, 2).
        noiseless: Whether the posterior presses against the prior's least noise.
        misfit: What the checks found.
        draws: From the posterior of all the models, for `prediction.forecast`.
        maximum: The fit at the global maximum of the likelihood.
        maximum_position: Its position.
        maximum_status: One of `STATUSES`.
        modes: The local maxima, from the highest.
        rival: One of them that is far from the highest and nearly as high, if there is one.
        profile: Rows of log lengthscales and, last, the profile log likelihood there.
        bootstrap_errors: Of the maximum's log lengthscale, (columns, replicates). NaN where a
            refit finds no correlation along a column, and so no lengthscale.
        at_limit: Whether each of those maxima was at an end of the search.
    """

    mean: Mean
    recommended: FittedProcess
    interval: np.ndarray
    open_ends: np.ndarray
    noiseless: bool
    misfit: Misfit
    draws: list[Draws]
    maximum: FittedProcess
    maximum_position: np.ndarray
    maximum_status: str
    modes: list[Mode]
    rival: Mode | None
    profile: np.ndarray
    bootstrap_errors: np.ndarray
    at_limit: np.ndarray


def assess(
    data: Readings, kernel: str = "auto", trend: str = "auto", period: Period = "auto"
) -> Assessment:
    """Choose a model for one series, fit it and check it.

    Args:
        data: The series, with y of about unit size. No x column is constant.
        kernel: A name in `KERNELS`, or "auto".
        trend: "linear", "none" or "auto".
        period: That of a cycle in the units of x, "none" or "auto". It needs one x column.
    """
    n, rng = len(data.y), generator(0, "lengthscale")
    kernels = _kernels(data) if kernel == "auto" else [kernel]
    trials = TrialCovariances(data.x, data.errors) if data.x.shape[1] == 1 else None
    means = _means(data, trials, trend, period)
    models = candidates(data, kernels, means, rng)
    chosen = choose(models, n)

    ends = _quantiles(chosen)
    mean, position = _at_median(data, chosen, ends[:, 1])
    surface = data.surface(chosen.kernel, mean)
    recommended, search = surface.fitted(position), surface.ranges.search
    fits, (best,) = maxima = Maxima.found(surface, chosen.starts)
    modes = distinct_modes(maxima, surface.ranges)
    ranges = map(surface.ranges.column, range(data.x.shape[1]))
    is_open = np.array([open_ends(*pair) for pair in zip(chosen.marginals, ranges, strict=True)])
    rival = None if is_open.any() else _rival(modes)

    refits = []
    if others := alternatives(data, trials, recommended, chosen.mean, means):
        # A generator of their own leaves the bootstrap the same whichever terms are tried.
        pair = list(dict.fromkeys([kernels[0], chosen.kernel]))
        refits = candidates(data, pair, others, generator(0, "further terms"))
    change = likeliest_change(data.y, recommended) if trials and n >= LEAST_POINTS else None
    misfit = check_residuals(data, mean, recommended, change)
    misfit = replace(misfit, term=missing_term(data, models, refits))

    # The interval holds the chosen model's own and, unless that model was given, whatever else the
    # data leave in doubt. Half distances are turned into lengthscales of the chosen kernel.
    held, shift = [ends], np.log(half_distance(chosen.kernel))
    if "auto" in (kernel, trend, period):
        held += [averaged_interval(models + refits) - shift]
        held += [np.log(rival.lengthscale)[:, None]] if rival else []
        if change and change.p_value < DOUBT_LEVEL:
            held += [np.log(change.lengthscales)[None]]
    if kernel == "auto" and chosen.kernel == kernels[0] != "rbf":
        held.append(_rbf_interval(data, recommended, rng))
    replicates = refit_draws(surface, position, ends[:, ::2], rng)
    only_noise = replicates < search[:, :1] + 1e-6
    return Assessment(
        mean=mean,
        recommended=recommended,
        interval=np.exp(np.sort(np.hstack(held))[:, [0, -1]]),
        open_ends=is_open,
        # Beside a large term that is missing, any noise looks small.
        noiseless=bool(trials and position[-1] < RATIO_PRIOR[0] + np.log(1.5)) and not misfit.term,
        misfit=misfit,
        draws=stratified_draws(models, n),
        maximum=surface.fitted(fits.position[:, best]),
        maximum_position=fits.position[:, best],
        maximum_status=STATUSES[fits.status[best]],
        modes=modes,
        rival=rival,
        profile=np.column_stack([chosen.nodes, chosen.slices[PROFILE]]),
        bootstrap_errors=np.where(only_noise, np.nan, replicates - ends[:, 1:2]),
        at_limit=only_noise | (replicates > search[:, 1:] - 1e-6),
    )


def _quantiles(model: Candidate) -> np.ndarray:
    """Return each log lengthscale's 2.5%, 50% and 97.5% posterior quantiles, (columns, 3)."""
    return np.array([marginal.quantiles()[:, 0] for marginal in model.marginals])


def _kernels(data: Readings) -> list[str]:
    """Return the kernels to compare, from smooth to rough."""
    n, columns = data.x.shape
    if n < LEAST_POINTS_FOR_ALL_KERNELS:
        return [SMOOTH_TO_ROUGH[0], SMOOTH_TO_ROUGH[-1]]
    too_long = columns == 1 and n > MOST_RBF_POINTS[data.errors is not None]
    return SMOOTH_TO_ROUGH[1:] if too_long else SMOOTH_TO_ROUGH


def _means(
    data: Readings, trials: TrialCovariances | None, trend: str, period: Period
) -> list[Mean]:
    """Return the means to compare, from the simplest."""
    n, columns = data.x.shape
    lines = [trend == "linear"]
    if trend == "auto" and n >= columns + LEAST_POINTS_FOR_LINE and data.can_fit(Mean(True)):
        lines.append(True)
    cycles: list[Cycle | None] = [None]
    if period != "none" and trials:
        search = CycleSearch(trials, data.basis(Mean(lines[-1])), data.y)
        cycles = (
            [None, *search.proposals(LEAST_GAIN)]
            if period == "auto"
            else [search.at_period(period)]
        )
    means = [Mean(line, cycle) for cycle in cycles for line in lines]
    means = [mean for mean in means if not mean.cycle or data.can_fit(mean)]
    if not isinstance(period, str) and not (means and means[0].cycle):
        raise InputError(
            "A cycle of this --period cannot be fitted: the points are too few, or cover too "
            "little of it, or lie exactly on it. Check that the period is in the units of x."
        )
    return means


def _at_median(data: Readings, model: Candidate, median: np.ndarray) -> tuple[Mean, np.ndarray]:
    """Return the mean and the position of the recommended fit, at the `median` log lengthscales.

    The noise is at its posterior mean there. An estimated frequency takes its last correction.
    """
    surface, mean = data.surface(model.kernel, model.mean), model.mean
    sampled = len(median) > 1
    slices = model.slices @ model.weights if sampled else surface.slices(median[None])[:, 0, 0]
    position = np.array([*median, *slices[MEAN_EXCESS:], slices[MEAN_RATIO]])
    if mean.cycle and mean.cycle.amplitudes:
        largest = LARGEST_STEP / np.ptp(data.x)
        step = surface.fitted(position).coefficients[-1].clip(-largest, largest)
        mean = replace(mean, cycle=Cycle(mean.cycle.frequency + step, mean.cycle.terms))
    return mean, position


def _rival(modes: list[Mode]) -> Mode | None:
    best, *others = modes
    for mode in others:
        apart = np.abs(np.log(mode.lengthscale / best.lengthscale)).max() > np.log(RIVAL_FACTOR)
        if apart and mode.log_likelihood > best.log_likelihood - RIVAL_GAP:
            return mode
    return None


def _rbf_interval(data: Readings, fit: FittedProcess, rng: np.random.Generator) -> np.ndarray:
    """Allow for RBF in a series that is too long for it, by fitting it to a part.

    The part has about five points in a lengthscale of `fit`. The result is RBF's interval in log
    lengthscales of that fit's kernel, as (1, 2), or (1, 0) if the part clearly rules RBF out.
    """
    count, kernel = MOST_RBF_POINTS[data.errors is not None] // 4, str(fit.process.kernel)
    spacings = np.ravel(fit.process.lengthscale)[0] * len(data.y) / np.ptp(data.x)
    stride = int(np.clip(spacings / 5, 1, len(data.y) // count))
    rows = slice(0, stride * count, stride)
    if np.ptp(data.x[rows]) == 0:
        return np.empty((1, 0))
    errors = None if fit.errors is None else fit.errors[rows]
    part = Readings(data.x[rows], (data.y - fit.mean)[rows], errors)
    (rbf,), (own,) = (candidates(part, [name], [Mean()], rng) for name in ("rbf", kernel))
    if rbf.log_evidence < own.log_evidence - KERNEL_MARGINS[kernel]:
        return np.empty((1, 0))
    return averaged_interval([rbf]) - np.log(half_distance(kernel))
