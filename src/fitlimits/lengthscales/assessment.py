"""All that is found for one series: its model, both fits, the interval, and the checks."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from fitlimits.errors import InputError
from fitlimits.gp.kernels import DAMPED
from fitlimits.gp.local_fit import STATUSES
from fitlimits.lengthscales.alternatives import along_one_column, in_space
from fitlimits.lengthscales.bootstrap import refit_draws
from fitlimits.lengthscales.checks import Findings, check_residuals, excluded_term
from fitlimits.lengthscales.cycles import LARGEST_STEP, CycleSearch
from fitlimits.lengthscales.fitted import FittedProcess
from fitlimits.lengthscales.fitting import Maxima, Mode, distinct_modes
from fitlimits.lengthscales.means import Alternative, Cycle, Mean
from fitlimits.lengthscales.posterior import Histogram, open_ends
from fitlimits.lengthscales.prediction import Draws, stratified_draws
from fitlimits.lengthscales.priors import RATIO_PRIOR
from fitlimits.lengthscales.selection import (
    Candidate,
    Readings,
    averaged,
    candidates,
    choose,
    widened,
)
from fitlimits.lengthscales.surfaces import MEAN_EXCESS, MEAN_RATIO, PROFILE
from fitlimits.lengthscales.trials import TrialCovariances
from fitlimits.seeds import generator

SMOOTH_TO_ROUGH = ["rbf", "matern52", "matern32", "matern12"]
MOST_RBF_POINTS = {False: 4000, True: 1000}  # on one x column, without and with known errors
SPARE_FOR_LINE = 5  # points more than its slopes, before a line is considered unasked
CYCLE_TERMS = 4  # the fewest in a mean with a cycle: a constant, a cosine, a sine and the frequency
LEAST_GAIN = -1  # beyond chance, in log likelihood, for a cycle to be compared with none

Period = float | Literal["auto", "none"]


@dataclass(frozen=True)
class Assessment:
    """The most probable model and its fits. Arrays have an entry, or a row, for each x column.

    Attributes:
        mean: Its mean. Its kernel is that of either fit.
        recommended: The fit at the median of the lengthscales, in the posterior over all models.
        interval: That posterior's central 95% interval, (columns, 2).
        open_ends: Whether the data fail to rule out the shortest and the longest, (columns, 2).
        noiseless: Whether the posterior presses against the prior's least noise.
        findings: What the checks found.
        misfit: Whether that makes the interval likely to miss.
        draws: From the posterior of all the models, for `prediction.forecast`.
        maximum: The fit at the global maximum of the likelihood.
        maximum_position: Its position.
        maximum_status: One of `STATUSES`.
        modes: The local maxima, from the highest.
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
    findings: Findings
    misfit: bool
    draws: list[Draws]
    maximum: FittedProcess
    maximum_position: np.ndarray
    maximum_status: str
    modes: list[Mode]
    profile: np.ndarray
    bootstrap_errors: np.ndarray
    at_limit: np.ndarray


def assess(
    data: Readings, kernel: str = "auto", trend: str = "auto", period: Period = "auto"
) -> Assessment:
    """Find the posterior over the models of one series, and check the most probable.

    Args:
        data: The series, with y of about unit size. No x column is constant.
        kernel: A name in `KERNELS`, "damped" or "auto".
        trend: "linear", "none" or "auto".
        period: That of a cycle in the units of x, "none" or "auto". It needs one x column.
    """
    (n, columns), rng = data.x.shape, generator(0, "lengthscale")
    kernels, given = _kernels(data, kernel), "auto" not in (kernel, trend, period)
    if data.errors is not None and columns == 1 and not given:
        data = _with_held_weights(data, "matern52" if kernel == "auto" else kernels[0], rng)
    models, excluded = _models(data, kernels, trend, period, given)
    fit = _own_fit(data, choose(models))
    findings = replace(check_residuals(data, fit), term=excluded_term(models, excluded))
    if kernel == "auto" and "rbf" not in kernels:
        models += _as_rbf(data, models, rng)
    if not given:
        models = [widened(model, findings.dispersion) for model in models]

    chosen = choose(models)
    marginals = averaged(models, chosen.kernel)
    ends = _quantiles(marginals)
    mean, position = _at_median(data, chosen, ends[:, 1])
    surface = data.surface(chosen.kernel, mean)
    search = surface.ranges.search
    fits, (best,) = maxima = Maxima.found(surface, chosen.starts)
    ranges = map(surface.ranges.column, range(columns))
    replicates = refit_draws(surface, position, ends[:, ::2], rng)
    at_floor = position[-1] < RATIO_PRIOR[0] + np.log(1.5)
    only_noise = replicates < search[:, :1] + 1e-6
    return Assessment(
        mean=mean,
        recommended=surface.fitted(position),
        interval=np.exp(ends[:, ::2]),
        open_ends=np.array([open_ends(*pair) for pair in zip(marginals, ranges, strict=True)]),
        # Beside a large term that is missing, any noise looks small.
        noiseless=columns == 1 and bool(at_floor) and not findings.term,
        findings=findings,
        misfit=findings.is_misfit(restricted=kernel != "auto" or period == "none"),
        draws=stratified_draws(models, n),
        maximum=surface.fitted(fits.position[:, best]),
        maximum_position=fits.position[:, best],
        maximum_status=STATUSES[fits.status[best]],
        modes=distinct_modes(maxima, surface.ranges),
        profile=np.column_stack([chosen.nodes, chosen.slices[PROFILE]]),
        bootstrap_errors=np.where(only_noise, np.nan, replicates - ends[:, 1:2]),
        at_limit=only_noise | (replicates > search[:, 1:] - 1e-6),
    )


def _quantiles(marginals: list[Histogram]) -> np.ndarray:
    """Return each log lengthscale's 2.5%, 50% and 97.5% posterior quantiles, (columns, 3)."""
    return np.array([marginal.quantiles()[:, 0] for marginal in marginals])


def _kernels(data: Readings, kernel: str) -> list[str]:
    """Return the kernels to compare, in the order that `candidates` takes."""
    n, columns = data.x.shape
    if kernel == "damped" and columns > 1:
        raise InputError("--kernel damped needs a single x column.")
    if kernel != "auto":
        return [*DAMPED] if kernel == "damped" else [kernel]
    if columns > 1:
        return SMOOTH_TO_ROUGH
    too_long = n > MOST_RBF_POINTS[data.errors is not None]
    return [*(SMOOTH_TO_ROUGH[1:] if too_long else SMOOTH_TO_ROUGH), *DAMPED]


def _with_held_weights(data: Readings, kernel: str, rng: np.random.Generator) -> Readings:
    """Return the series with its points' weights held at a first estimate of the excess noise."""
    (pilot,) = candidates(data._replace(held=1.0), [kernel], [Mean()], rng)
    return data._replace(held=float(pilot.slices[MEAN_EXCESS] @ pilot.weights))


def _models(
    data: Readings, kernels: list[str], trend: str, period: Period, given: bool
) -> tuple[list[Candidate], list[Candidate]]:
    """Return the models that the options allow, and promising ones that they exclude."""
    rng = generator(0, "models")
    trials = TrialCovariances(data.x, data.errors) if data.x.shape[1] == 1 else None
    means, models = _means(data, trials, trend, period), []
    if trials:
        further = along_one_column(data, trials, means)
    else:  # that search needs a fit
        models = candidates(data, kernels, means, rng)
        best = choose(models)
        further = in_space(data, _own_fit(data, best), means, best.mean)
        means = []

    def is_allowed(mean: Mean) -> bool:
        kind = mean.kind if isinstance(mean, Alternative) else ""
        line = trend == "auto" or (mean.line == (trend == "linear") and kind != "curve")
        return (
            line and not given and (period == "auto" or (mean.cycle is None) == (period == "none"))
        )

    def fitted(means: list[Mean]) -> list[Candidate]:
        return candidates(data, kernels, means, rng) if means else []

    models += fitted(means + [mean for mean in further if is_allowed(mean)])
    return models, fitted([mean for mean in further if not is_allowed(mean)])


def _means(
    data: Readings, trials: TrialCovariances | None, trend: str, period: Period
) -> list[Mean]:
    """Return the means to compare, from the simplest."""
    n, columns = data.x.shape
    lines = [trend == "linear"]
    if trend == "auto" and n >= columns + SPARE_FOR_LINE and data.can_fit(Mean(True)):
        lines.append(True)
    cycles: list[Cycle | None] = [None]
    if trials and (data.has_room(CYCLE_TERMS) if period == "auto" else period != "none"):
        search = CycleSearch(trials, data.basis(Mean(lines[-1])), data.y)
        if isinstance(period, str):
            cycles += search.proposals(LEAST_GAIN)
        else:
            cycles = [search.at_period(period)]
    means = [Mean(line, cycle) for cycle in cycles for line in lines]
    means = [mean for mean in means if not mean.cycle or data.can_fit(mean)]
    if not isinstance(period, str) and not (means and means[0].cycle):
        raise InputError(
            "A cycle of this --period cannot be fitted: the points are too few, or cover too "
            "little of it, or lie exactly on it. Check that the period is in the units of x."
        )
    return means


def _own_fit(data: Readings, model: Candidate) -> FittedProcess:
    """Return the fit of one model at the median of its own posterior."""
    mean, position = _at_median(data, model, _quantiles(model.marginals)[:, 1])
    return data.surface(model.kernel, mean).fitted(position)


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
        step = (
            surface.fitted(position).coefficients[mean.cycle_columns.stop].clip(-largest, largest)
        )
        mean = replace(mean, cycle=Cycle(mean.cycle.frequency + step, mean.cycle.terms))
    return mean, position


def _as_rbf(data: Readings, models: list[Candidate], rng: np.random.Generator) -> list[Candidate]:
    """Return a stand-in for RBF in a series that is too long for it, unless the series is rough.

    RBF and Matérn 5/2 are fitted to a part that has about five points in a lengthscale. The
    stand-in is the best Matérn 5/2 model, with the part's Bayes factor and RBF's half distance.
    """
    model = choose([each for each in models if each.kernel in SMOOTH_TO_ROUGH])
    if model.kernel != "matern52":
        return []
    fit = _own_fit(data, model)
    count = MOST_RBF_POINTS[data.errors is not None] // 4
    spacings = np.ravel(fit.process.lengthscale)[0] * len(data.y) / np.ptp(data.x)
    stride = int(np.clip(spacings / 5, 1, len(data.y) // count))
    rows = slice(0, stride * count, stride)
    if np.ptp(data.x[rows]) == 0:
        return []
    errors = None if fit.errors is None else fit.errors[rows]
    part = Readings(data.x[rows], (data.y - fit.mean)[rows], errors, data.held)
    (rbf,), (own,) = (candidates(part, [name], [Mean()], rng) for name in ("rbf", model.kernel))
    log_evidence = model.log_evidence + rbf.log_weight - own.log_weight
    return [replace(model, log_evidence=log_evidence, marginals=averaged([rbf], model.kernel))]
