"""Goodness of fit: signs that a series is not a draw from the chosen model.

Under the model, the standardised one-step prediction errors (the residuals) are independent
standard normals, which these tests check. alternatives.py proposes what leaves good residuals.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import stats
from scipy.special import chdtr, chdtrc

from fitlimits.lengthscales.changes import Change
from fitlimits.lengthscales.fitted import FittedProcess
from fitlimits.lengthscales.fitting import best_positions
from fitlimits.lengthscales.means import Alternative, Mean, explained_share, residuals
from fitlimits.lengthscales.selection import (
    ALTERNATIVE_MARGIN,
    Candidate,
    Readings,
    choose,
    margin_scale,
)

LEVEL = 0.005  # of each test, so that all together raise few false alarms
LEAST_POINTS, MOST_LAGS = 12, 60
LARGE_SHARE = 0.75  # of the variance, above which a curve dwarfs the rest


class MissingTerm(NamedTuple):
    """An alternative mean that beats every model on offer, and its last column's coefficient."""

    mean: Alternative
    coefficient: float


@dataclass(frozen=True)
class Misfit:
    """What the checks found. Each is None, or False, if it found nothing."""

    term: MissingTerm | None = None
    trend: bool = False  # a slope, in a mean that has none
    correlation: tuple[int, float] | None = None  # the strongest: its lag in points, and its size
    outlier: tuple[int, float] | None = None  # if not Gaussian: the largest residual's index, size
    changing_variance: bool = False
    change: int | None = None  # an index before and after which the process differs
    scatter: float | None = None  # the residuals' size, if too small for the known errors

    def __bool__(self) -> bool:
        return any(vars(self).values())


def missing_term(
    data: Readings, models: list[Candidate], refits: list[Candidate]
) -> MissingTerm | None:
    """Return the further term of any of the `refits` that is chosen over the `models` on offer.

    A process often wanders along some curve by chance. So a curve must either dwarf the rest, or
    have its margin even over the model with most evidence, which may be too rough to be chosen.
    """
    n, highest = len(data.y), max(model.log_evidence for model in models)
    best = choose(models + refits, n)
    if not isinstance(mean := best.mean, Alternative):
        return None
    share = explained_share(mean.columns, data.basis(Mean(mean.line, mean.cycle)), data.y)
    clear = best.log_evidence - highest > ALTERNATIVE_MARGIN * margin_scale(n)
    if mean.kind == "curve" and share < LARGE_SHARE and not clear:
        return None
    position = best_positions(best.nodes, best.slices)[:, best.weights.argmax()]
    fit = data.surface(best.kernel, mean).fitted(position)
    return MissingTerm(mean, float(fit.coefficients[-1]))


def check_residuals(
    data: Readings, mean: Mean, fit: FittedProcess, change: Change | None
) -> Misfit:
    """Return what speaks against the `fit` of a series with this `mean` and likeliest `change`."""
    x, n = data.x, len(data.y)
    if n < LEAST_POINTS:
        return Misfit()
    white = fit.whiten(np.column_stack([data.y - fit.mean, fit.solver.basis, x - x.mean(0)]))
    errors, worst = white[:, 0], int(np.abs(white[:, 0]).argmax())
    gaussian = (stats.shapiro if n <= 5000 else stats.jarque_bera)(errors).pvalue > LEVEL
    overstated = fit.errors is not None and chdtr(n - 3, errors @ errors) < LEVEL
    # The score test of the slopes, at the fitted covariance.
    explained = errors @ errors - (residuals(white[:, 1:], errors) ** 2).sum()
    sloped = not mean.line and chdtrc(x.shape[1], max(explained, 0)) < LEVEL / 5
    return Misfit(
        trend=bool(sloped),
        correlation=_correlation(x, errors),
        outlier=None if gaussian else (worst, float(errors[worst])),
        changing_variance=_variance_changes(x, errors),
        change=change.place if change and change.p_value < LEVEL / 2 else None,
        scatter=float(np.sqrt((errors**2).mean())) if overstated else None,
    )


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
