"""All that is found for one series: its model, both fits, the interval, and the checks."""

from dataclasses import dataclass, replace

import numpy as np

from fitlimits.errors import InputError
from fitlimits.gp.kernels import DAMPED
from fitlimits.gp.local_fit import STATUSES
from fitlimits.lengthscales.bootstrap import refit_draws
from fitlimits.lengthscales.checks import Findings, check_residuals, excluded_term
from fitlimits.lengthscales.cycles import LARGEST_STEP
from fitlimits.lengthscales.fitted import FittedProcess
from fitlimits.lengthscales.fitting import distinct_modes, highest_maxima
from fitlimits.lengthscales.means import Cycle, Mean
from fitlimits.lengthscales.posterior import Histogram
from fitlimits.lengthscales.prediction import stratified_draws
from fitlimits.lengthscales.priors import RATIO_PRIOR, Ranges
from fitlimits.lengthscales.proposals import Period, proposed_means
from fitlimits.lengthscales.readings import Readings
from fitlimits.lengthscales.selection import Candidate, averaged, candidates, choose, widened
from fitlimits.lengthscales.surfaces import Surface, mean_positions

SMOOTH_TO_ROUGH = ["rbf", "matern52", "matern32", "matern12"]
MOST_RBF_POINTS = {False: 4000, True: 1000}  # on one x column, without and with known errors
OPEN = 0.01  # of the posterior, at the shortest lengthscales or the longest, leaves that end open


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
        modes: The lengthscales and the log likelihood of each local maximum, from the highest.
        profile: For one column, log lengthscales and the profile log likelihood there, (2, nodes).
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
    draws: list[Candidate]
    maximum: FittedProcess
    maximum_position: np.ndarray
    maximum_status: str
    modes: list[tuple[np.ndarray, float]]
    profile: np.ndarray
    bootstrap_errors: np.ndarray
    at_limit: np.ndarray


def assess(
    data: Readings, rng: np.random.Generator, kernel: str, trend: str, period: Period
) -> Assessment:
    """Find the posterior over the models of one series, and check the most probable.

    Args:
        data: The series, with y of about unit size. No x column is constant.
        rng: The source of the sampler's and the bootstrap's draws.
        kernel: A name in `KERNELS`, "damped" or "auto".
        trend: "linear", "none" or "auto".
        period: That of a cycle in the units of x, "none" or "auto". It needs one x column.
    """
    n, columns = data.x.shape
    kernels, given = _kernels(data, kernel), "auto" not in (kernel, trend, period)
    if data.errors is not None and columns == 1 and not given:
        data = _with_held_weights(data, "matern52" if kernel == "auto" else kernels[0], rng)
    models, excluded = (
        candidates(data, kernels, means, rng) if means else []
        for means in proposed_means(data, trend, period, given)
    )
    fit = _own_fit(data, choose(models))
    findings = replace(check_residuals(data.y, fit), term=excluded_term(models, excluded))
    if kernel == "auto" and "rbf" not in kernels:
        models += _as_rbf(data, models, rng)
    if not given:
        models = [widened(model, findings.dispersion) for model in models]

    chosen = choose(models)
    marginals = averaged(models, chosen.kernel)
    ends = _quantiles(marginals)
    mean, position = _at_median(data, chosen, ends[:, 1])
    surface = Surface(data, chosen.kernel, data.basis(mean))
    search = surface.ranges.search
    fits, (best,) = highest_maxima(surface, chosen.starts, np.zeros(chosen.starts.shape[1], int))
    replicates = refit_draws(surface, position, ends[:, ::2], rng)
    at_floor = position[-1] < RATIO_PRIOR[0] + np.log(1.5)
    only_noise = replicates < search[:, :1] + 1e-6
    return Assessment(
        mean=mean,
        recommended=surface.fitted(position),
        interval=np.exp(ends[:, ::2]),
        open_ends=_open_ends(marginals, surface.ranges),
        # Beside a large term that is missing, any noise looks small.
        noiseless=columns == 1 and bool(at_floor) and not findings.term,
        findings=findings,
        misfit=findings.is_misfit(restricted=kernel != "auto" or period == "none"),
        draws=stratified_draws(models, n),
        maximum=surface.fitted(fits.position[:, best]),
        maximum_position=fits.position[:, best],
        maximum_status=STATUSES[fits.status[best]],
        modes=distinct_modes(fits, best, surface.ranges),
        profile=np.array([chosen.positions[0], chosen.profile]),
        bootstrap_errors=np.where(only_noise, np.nan, replicates - ends[:, 1:2]),
        at_limit=only_noise | (replicates > search[:, 1:] - 1e-6),
    )


def _quantiles(marginals: list[Histogram]) -> np.ndarray:
    """Return each log lengthscale's 2.5%, 50% and 97.5% posterior quantiles, (columns, 3)."""
    return np.array([marginal.quantiles()[:, 0] for marginal in marginals])


def _open_ends(marginals: list[Histogram], ranges: Ranges) -> np.ndarray:
    """Return whether the posterior reaches what the inputs cannot resolve, as (columns, 2)."""
    below = [each.cdf(ends) for each, ends in zip(marginals, ranges.between(0.6, 3), strict=True)]
    return np.abs(np.subtract(below, [0, 1])) > OPEN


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
    (pilot,) = candidates(replace(data, held=1.0), [kernel], [Mean()], rng)
    return replace(data, held=float(pilot.positions[1] @ pilot.weights))


def _own_fit(data: Readings, model: Candidate) -> FittedProcess:
    """Return the fit of one model at the median of its own posterior."""
    mean, position = _at_median(data, model, _quantiles(model.marginals)[:, 1])
    return Surface(data, model.kernel, data.basis(mean)).fitted(position)


def _at_median(data: Readings, model: Candidate, median: np.ndarray) -> tuple[Mean, np.ndarray]:
    """Return the mean and the position of the recommended fit, at the `median` log lengthscales.

    The noise is at its posterior mean there. An estimated frequency takes its last correction.
    """
    surface, mean = Surface(data, model.kernel, data.basis(model.mean)), model.mean
    position = np.append(median, model.positions[len(median) :] @ model.weights)
    if len(median) == 1:
        position = mean_positions(median, surface.slices(median[None])[..., 0])[:, 0]
    if mean.cycle and mean.cycle.amplitudes:
        largest = LARGEST_STEP / np.ptp(data.x)
        step = surface.fitted(position).coefficients[mean.cycle_columns.stop]
        frequency = mean.cycle.frequency + step.clip(-largest, largest)
        mean = replace(mean, cycle=Cycle(frequency, mean.cycle.terms))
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
