"""Goodness of fit: signs that a series is not a draw from the chosen model.

Under the model, the standardised one-step prediction errors (the residuals) are independent
standard normals, which the first tests check. A process can also hide a wrong mean by changing its
lengthscale, and leave good residuals. So the series is refitted with further terms in its mean.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import stats
from scipy.special import chdtr, chdtrc

from fitlimits.lengthscales.fitted import FittedProcess
from fitlimits.lengthscales.fitting import scan
from fitlimits.lengthscales.means import Mean, log_coefficient_prior, residuals
from fitlimits.lengthscales.posterior import posterior
from fitlimits.lengthscales.selection import KERNEL_MARGINS, Readings, half_distance
from fitlimits.lengthscales.surfaces import SurfaceOfMeans

LEVEL = 0.005  # of each test, so that all together raise few false alarms
DECISIVE = 5  # the log Bayes factor at which a further term counts as missing
DECISIVE_CURVE = 3  # a long lengthscale imitates a curve so well that the evidence is never strong
PLAUSIBLE = 1  # the log Bayes factor at which the interval must allow for a further term
LEAST_POINTS, MOST_LAGS = 12, 60
SHAPE_POINTS = 20  # from which a curve or a jump is looked for
MOST_JUMP_POINTS = 300  # beyond which a jump is tried only at the largest residual


@dataclass(frozen=True)
class Misfit:
    """What the checks found. Each is None, or False, if it found nothing."""

    trend: bool = False  # a slope, in a mean that has none
    curve: bool = False  # a quadratic term
    levels: bool = False  # y falls into two groups, with an offset between them
    jump: int | None = None  # the index of the first point after a step in the mean
    correlation: tuple[int, float] | None = None  # the strongest: its lag in points, and its size
    outlier: tuple[int, float] | None = None  # if not Gaussian: the largest residual's index, size
    changing_variance: bool = False
    scatter: float | None = None  # the residuals' size, if too small for the known errors

    def __bool__(self) -> bool:
        return any(vars(self).values())


class Refit(NamedTuple):
    """The series fitted with one further term in its mean.

    `column` is that term at each point. `interval` is the 95% interval of the log half distance.
    """

    name: str
    column: np.ndarray
    log_bayes_factor: float
    interval: np.ndarray


def check_model(
    data: Readings, mean: Mean, fit: FittedProcess, kernels: list[str], lead: float
) -> tuple[Misfit, list[Refit]]:
    """Check the `fit` of a series with this `mean`. Refits try each of the `kernels`.

    `lead` is how far the log evidence of any other kernel exceeds the best of those. A curve counts
    as missing only if it beats that kernel too. Return the findings, and the plausible refits.
    """
    x, n = data.x, len(data.y)
    if n < LEAST_POINTS:
        return Misfit(), []
    white = fit.whiten(np.column_stack([data.y - fit.mean, fit.solver.basis, x - x.mean(0)]))
    errors, worst = white[:, 0], int(np.abs(white[:, 0]).argmax())
    gaussian = (stats.shapiro if n <= 5000 else stats.jarque_bera)(errors).pvalue > LEVEL
    overstated = fit.errors is not None and chdtr(n - 3, errors @ errors) < LEVEL
    # The score test of the slopes, at the fitted covariance.
    explained = errors @ errors - (residuals(white[:, 1:], errors) ** 2).sum()
    sloped = not mean.line and chdtrc(x.shape[1], max(explained, 0)) < LEVEL / 5
    refits = list(_refits(data, mean, fit, kernels, worst)) if x.shape[1] == 1 else []
    needed = {r.name: DECISIVE_CURVE + lead if r.name == "curve" else DECISIVE for r in refits}
    missing = {r.name: r.column for r in refits if r.log_bayes_factor > needed[r.name]}
    misfit = Misfit(
        trend=bool(sloped or "trend" in missing),
        curve="curve" in missing,
        levels="levels" in missing,
        jump=int(missing["jump"].argmax()) if "jump" in missing else None,
        correlation=_correlation(x, errors),
        outlier=None if gaussian else (worst, float(errors[worst])),
        changing_variance=_variance_changes(x, errors),
        scatter=float(np.sqrt((errors**2).mean())) if overstated else None,
    )
    return misfit, [refit for refit in refits if refit.log_bayes_factor > PLAUSIBLE]


def _refits(
    data: Readings, mean: Mean, fit: FittedProcess, kernels: list[str], worst: int
) -> Iterator[Refit]:
    """Yield a refit for each further term, whose interval is that of the kernel then chosen."""
    base, bases, terms = data.basis(mean), [], {}
    rest = residuals(base, data.y)
    for name, columns, penalty in _further_terms(data, mean, fit, worst):
        basis = np.column_stack([base, *columns])
        independent = np.linalg.matrix_rank(basis, rtol=1e-7) == basis.shape[1] < len(basis) - 2
        if independent and residuals(basis, data.y).std() > 1e-6 * rest.std():
            log_prior = sum(log_coefficient_prior(column, rest) for column in columns)
            terms[name] = columns[-1], log_prior - penalty
            bases.append(basis)
    if not terms:
        return
    surfaces = (SurfaceOfMeans(*data[:2], name, [base, *bases], data.errors) for name in kernels)
    histograms, evidence = zip(*(posterior(scan(surface)) for surface in surfaces), strict=True)
    margins = np.array([KERNEL_MARGINS.get(name, 0.0) for name in kernels])
    highest, best = np.max(evidence, axis=0), np.argmax(evidence - margins[:, None], axis=0)
    for number, (name, (column, log_prior)) in enumerate(terms.items(), 1):
        ends = histograms[best[number]].quantiles((0.025, 0.975))[:, number]
        shift = np.log(half_distance(kernels[best[number]]))
        yield Refit(name, column, highest[number] + log_prior - highest[0], ends + shift)


def _further_terms(
    data: Readings, mean: Mean, fit: FittedProcess, worst: int
) -> Iterator[tuple[str, list[np.ndarray], float]]:
    """Yield each term that is worth a refit: its name, its columns, and a penalty for the search.

    `worst` is the index of the largest residual. The penalty is the log of the number of places at
    which the term could have been put.
    """
    x, n, rest = data.x[:, 0] - data.x.mean(), len(data.y), data.y - fit.mean

    def explains(*columns: np.ndarray) -> float:
        return 1 - residuals(np.column_stack([np.ones(n), *columns]), rest).var() / rest.var()

    ordered = np.sort(data.y)
    gaps = np.diff(ordered)[2:-2]  # each level has at least three points
    if gaps.max() > np.ptp(ordered) / 2:
        yield "levels", [1.0 * (data.y > ordered[gaps.argmax() + 2])], np.log(n)
    if n < SHAPE_POINTS:
        return
    if not mean.line and explains(x) > 0.2:
        yield "trend", [x], 0
    if explains(x, x**2) - explains(x) > 0.2:
        yield "curve", [x**2] if mean.line else [x, x**2], 0
    # Take the step with the largest t statistic, at the fitted covariance.
    starts = np.arange(2, n - 1) if n <= MOST_JUMP_POINTS else np.array([worst]).clip(2, n - 2)
    steps = 1.0 * (np.arange(n)[:, None] >= starts)
    white = fit.whiten(np.column_stack([rest, steps, fit.solver.basis]))
    unexplained = residuals(white[:, 1 + len(starts) :], white[:, 1 : 1 + len(starts)])
    t = np.abs(white[:, 0] @ unexplained) / np.linalg.norm(unexplained, axis=0).clip(1e-12)
    if t.max() > np.sqrt(2 * np.log(n)) + (0 if n <= MOST_JUMP_POINTS else 1.5):
        yield "jump", [steps[:, t.argmax()]], np.log(n)


def _correlation(x: np.ndarray, errors: np.ndarray) -> tuple[int, float] | None:
    """Apply Ljung and Box's test along each column, over the first three lags and over many."""
    n, centred = len(errors), errors - errors.mean()
    lags = np.arange(1, min(n // 4, MOST_LAGS) + 1)
    for column in x.T:
        z = centred[np.argsort(column, kind="stable")]
        correlations = np.array([z[lag:] @ z[:-lag] for lag in lags]) / (z @ z)
        statistics = n * (n + 2) * np.cumsum(correlations**2 / (n - lags))
        if chdtrc(lags, statistics)[[2, -1]].min() < LEVEL / (2 * x.shape[1]):
            strongest = np.abs(correlations).argmax()
            return int(lags[strongest]), float(correlations[strongest])
    return None


def _variance_changes(x: np.ndarray, errors: np.ndarray) -> bool:
    """Apply Glejser's test: regress the residuals' sizes on x, and refer n·R² to χ²."""
    sizes = np.abs(errors)
    unexplained = residuals(np.column_stack([np.ones(len(x)), x]), sizes).var() / sizes.var()
    return bool(chdtrc(x.shape[1], len(x) * max(1 - unexplained, 0)) < LEVEL / 2)
