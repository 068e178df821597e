"""Goodness of fit: how a series differs from a draw of the most probable model.

Under the model, the standardised one-step prediction errors (the residuals) are independent
standard normals.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtr, chdtrc

from fitlimits.lengthscales.changes import likeliest_change
from fitlimits.lengthscales.fitted import FittedProcess
from fitlimits.lengthscales.means import Mean
from fitlimits.lengthscales.selection import Candidate, Readings, choose, probabilities

LEVEL = 0.005  # of each test, so that all together raise few false alarms
MOST_LAGS = 60


@dataclass(frozen=True)
class Findings:
    """What the checks found. Each test's entry is None if it found nothing.

    Attributes:
        dispersion: The variance of the squared residuals over that of Gaussian ones, and at least
            1. The variance of a covariance parameter's score grows by about this factor.
        largest: The index of the largest residual.
        correlation: The residuals' strongest: its lag in points, and its size.
        change: An index before and after which the lengthscale differs.
        scatter: The residuals' size, if it is too small for the known errors.
        term: A mean that the options exclude, and the data clearly call for.
    """

    dispersion: float
    largest: int
    correlation: tuple[int, float] | None
    change: int | None
    scatter: float | None
    term: Mean | None = None

    def is_misfit(self, restricted: bool) -> bool:
        """Return whether the interval is likely to miss.

        Correlated residuals count only if the options `restricted` the kernels or the cycles.
        """
        return bool(self.change or self.scatter or self.term or (restricted and self.correlation))


def excluded_term(models: list[Candidate], excluded: list[Candidate]) -> Mean | None:
    """Return the best mean among the `excluded`, if they leave the `models` almost no weight."""
    kept = probabilities(models + excluded)[: len(models)].sum()
    return choose(excluded).mean if kept < LEVEL else None


def check_residuals(data: Readings, fit: FittedProcess) -> Findings:
    """Return what speaks against the `fit` of a series."""
    n, columns = data.x.shape
    errors = fit.whiten((data.y - fit.mean)[:, None])[:, 0]
    squares, change = errors**2, None
    dispersion = max(float(squares.var() / (2 * squares.mean() ** 2)), 1.0)
    if columns == 1:
        place, statistic = likeliest_change(data.y, fit)
        change = place if chdtrc(1, statistic / dispersion) < LEVEL / 3 else None  # three splits
    overstated = fit.errors is not None and chdtr(n - 3, squares.sum()) < LEVEL and n > 3
    scatter = float(np.sqrt(squares.mean())) if overstated else None
    return Findings(
        dispersion, int(squares.argmax()), _correlation(data.x, errors), change, scatter
    )


def _correlation(x: np.ndarray, errors: np.ndarray) -> tuple[int, float] | None:
    """Apply Ljung and Box's test along each column, over the first three lags and over many."""
    n, centred = len(errors), errors - errors.mean()
    lags = np.arange(1, np.clip(n // 4, 1, MOST_LAGS) + 1)
    for column in x.T:
        z = centred[np.argsort(column, kind="stable")]
        correlations = np.array([z[lag:] @ z[:-lag] for lag in lags]) / (z @ z)
        p_values = chdtrc(lags, n * (n + 2) * np.cumsum(correlations**2 / (n - lags)))
        if min(p_values[:3][-1], p_values[-1]) < LEVEL / (2 * x.shape[1]):
            strongest = np.abs(correlations).argmax()
            return int(lags[strongest]), float(correlations[strongest])
    return None
