"""Goodness of fit: how a series differs from a draw of the most probable model.

Under the model, the standardised one-step prediction errors (the residuals) are independent
standard normals.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import chdtr, chdtrc

from fitlimits.gp.solvers.choice import series_solver_for
from fitlimits.lengthscales.fitted import FittedProcess
from fitlimits.lengthscales.means import Mean
from fitlimits.lengthscales.selection import Candidate, choose, probabilities

LEVEL = 0.005  # of each test, so that all together raise few false alarms
MOST_LAGS = 60
SCALE_FACTORS, NOISE_FACTORS = (0.7, 1, 1.4, 2, 3), (0.3, 1, 3)  # by which a part may differ
LEAST_IN_PART = 7  # points, which is over two for each of a part's parameters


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

    @property
    def swings(self) -> bool:
        """Whether the residuals alternate from point to point, which no kernel can follow."""
        return bool(self.correlation and self.correlation[0] == 1 and self.correlation[1] < 0)

    def is_misfit(self, restricted: bool) -> bool:
        """Return whether the interval is likely to miss, under options that may be `restricted`."""
        correlated = self.correlation if restricted else self.swings
        return bool(self.change or self.scatter or self.term or correlated)


def excluded_term(models: list[Candidate], excluded: list[Candidate]) -> Mean | None:
    """Return the best mean among the `excluded`, if they leave the `models` almost no weight."""
    kept = probabilities(models + excluded)[: len(models)].sum()
    return choose(excluded).mean if kept < LEVEL else None


def check_residuals(y: np.ndarray, fit: FittedProcess) -> Findings:
    """Return what speaks against the `fit` of `y`."""
    (n, columns), rest = fit.solver.x.shape, y - fit.mean
    errors = fit.whiten(rest[:, None])[:, 0]
    squares = errors**2
    dispersion = max(float(squares.var() / (2 * squares.mean() ** 2)), 1.0)
    change = _change(rest, fit, dispersion) if columns == 1 and n >= 2 * LEAST_IN_PART else None
    overstated = fit.errors is not None and chdtr(n - 3, squares.sum()) < LEVEL and n > 3
    scatter = float(np.sqrt(squares.mean())) if overstated else None
    correlation = _correlation(fit.solver.x, errors)
    return Findings(dispersion, int(squares.argmax()), correlation, change, scatter)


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


def _change(rest: np.ndarray, fit: FittedProcess, dispersion: float) -> int | None:
    """Test for a new lengthscale after a third, a half or two thirds of what the mean leaves of y.

    The earlier points, and the later ones given those, each get their own signal and noise. The
    likelihood ratio is of a lengthscale for each, against one for both.
    """
    n, process, x = len(rest), fit.process, fit.solver.x
    scales, noises = np.array(list(product(SCALE_FACTORS, NOISE_FACTORS))).T
    lengthscales = scales[:, None] * process.lengthscale
    floor, weight = (noises * process.noise_sd / process.signal_sd) ** 2, noises**2
    known = np.zeros(n) if fit.errors is None else (fit.errors / process.signal_sd) ** 2

    def sums(count: int) -> np.ndarray:
        """Return log det C and restᵀC⁻¹rest for the first `count` points, as (2, grid)."""
        solver = series_solver_for(process.kernel, x[:count], known[:count], np.ones((count, 1)))
        products = solver.products(lengthscales, floor, weight, rest[:count, None])
        return np.array([products.log_determinant, products.squares[:, 0]])

    def deviances(count: int, sums: np.ndarray) -> np.ndarray:
        """Return −2 × the log likelihood at each lengthscale, with the best signal and noise."""
        values = sums[0] + count * np.log(sums[1].clip(1e-300) / count)
        return values.reshape(len(SCALE_FACTORS), -1).min(1)

    whole, statistics = sums(n), {}
    for k in np.clip([n // 3, n // 2, 2 * n // 3], LEAST_IN_PART, n - LEAST_IN_PART).tolist():
        first = sums(k)
        parts = np.array([deviances(k, first), deviances(n - k, whole - first)])
        statistics[k] = (parts.sum(0).min() - parts.min(1).sum()) / dispersion
    place = max(statistics, key=statistics.__getitem__)
    return place if chdtrc(1, statistics[place]) < LEVEL / 3 else None
