"""Signs that a series is not a draw from the fitted process.

Under the model, each point's standardised error of prediction from those before it is an
independent standard normal. These are the residuals.
"""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from fitlimits.lengthscales.fitted import FittedProcess
from fitlimits.lengthscales.fitting import FEW_POINTS, climb, rough_scan
from fitlimits.lengthscales.surfaces import Surface

LEVEL = 0.005  # of each test, so that all together raise few false alarms
TREND_GAIN = 8  # in log likelihood; well above χ², since a long lengthscale draws trends by chance
LEAST_POINTS, MOST_LAGS = 12, 60


@dataclass(frozen=True)
class Misfit:
    """What the checks found. Each is None, or False, if it found nothing."""

    trend: bool = False
    correlation: tuple[int, float] | None = None  # the strongest: its lag in points, and its size
    outlier: tuple[int, float] | None = None  # if not Gaussian: the largest residual's place, size
    scatter: float | None = None  # the residuals' size, if too small for the known errors

    def __bool__(self) -> bool:
        return any(vars(self).values())


def check_model(
    surface: Surface, y: np.ndarray, fit: FittedProcess, maximum: np.ndarray, height: float
) -> Misfit:
    """Check `fit` to the series `y` of the surface, whose `maximum` position has this `height`."""
    x, n = surface.x, surface.n
    if n < LEAST_POINTS:
        return Misfit()
    white = fit.whiten(np.column_stack([y - fit.mean(x), np.ones(n), x - x.mean(0)]))
    residuals, worst = white[:, 0], int(np.abs(white[:, 0]).argmax())
    gaussian = (stats.shapiro if n <= 5000 else stats.jarque_bera)(residuals).pvalue > LEVEL
    sloped = surface.mean != "linear" and (
        _slope_p(residuals, white[:, 1:]) < LEVEL
        or _trend_reaches(surface, y, maximum, height + TREND_GAIN)
    )
    outlier = None if gaussian else (worst, float(residuals[worst]))
    overstated = fit.errors is not None and stats.chi2.cdf(residuals @ residuals, n - 3) < LEVEL
    scatter = float(np.sqrt((residuals**2).mean())) if overstated else None
    return Misfit(bool(sloped), _correlation(x, residuals), outlier, scatter)


def _slope_p(residuals: np.ndarray, basis: np.ndarray) -> float:
    """Test by generalised least squares that y has no slope, at the fitted covariance."""
    explained = ((np.linalg.qr(basis)[0].T @ residuals)[1:] ** 2).sum()
    return float(stats.chi2.sf(explained, basis.shape[1] - 1))


def _trend_reaches(surface: Surface, y: np.ndarray, maximum: np.ndarray, height: float) -> bool:
    """Refit with a trend, if one is plain to see. A longer lengthscale may have stood in for it."""
    if surface.x.shape[1] > 1 or not 0.2 < np.corrcoef(surface.x[:, 0], y)[0, 1] ** 2 < 1 - 1e-12:
        return False
    sloped = Surface(surface.x, y[None], surface.kernel, "linear", surface.errors)
    if surface.n <= FEW_POINTS and rough_scan(sloped).maximum()[1][0] < height - 2:
        return False
    starts = np.repeat(maximum[:, None], 3, axis=1)
    starts[0, 1:] = (maximum[0] - np.log([5, 25])).clip(*surface.ranges.between(1, 1)[0])
    starts[-1, 1:] = np.log(0.3)
    return bool(climb(sloped, starts).value.max() > height)


def _correlation(x: np.ndarray, residuals: np.ndarray) -> tuple[int, float] | None:
    """Apply Ljung and Box's test along each column, over the first three lags and over many."""
    n, centred = len(residuals), residuals - residuals.mean()
    lags = np.arange(1, min(n // 4, MOST_LAGS) + 1)
    for column in x.T:
        z = centred[np.argsort(column, kind="stable")]
        correlations = np.array([z[lag:] @ z[:-lag] for lag in lags]) / (z @ z)
        statistics = n * (n + 2) * np.cumsum(correlations**2 / (n - lags))
        if stats.chi2.sf(statistics, lags)[[2, -1]].min() < LEVEL / (2 * x.shape[1]):
            strongest = np.abs(correlations).argmax()
            return int(lags[strongest]), float(correlations[strongest])
    return None
