"""Cuts through a fit along one input column, for drawing."""

import numpy as np
import pandas as pd

from fitlimits.gp.series import SeriesFit
from fitlimits.gp.surfaces import Surface


def sections(
    x: np.ndarray, y: np.ndarray, fit: SeriesFit, column: int
) -> tuple[pd.DataFrame, pd.Series]:
    """Return both fits' 95% predictive bands by x, and the likelihood profile by lengthscale.

    Other columns stay at their median, and their lengthscales at the maximum. The profile is
    relative to that maximum.
    """
    new = np.tile(np.median(x, axis=0), (600, 1))
    new[:, column] = x[:, column].min() + np.ptp(x[:, column]) * np.linspace(-0.1, 1.1, len(new))
    bands: dict[str, np.ndarray] = {}
    for name, process in ("maximum", fit.maximum), ("recommended", fit.recommended):
        mean, covariance = process.predict(x, y, new)
        half = 1.96 * np.sqrt(np.diag(covariance).clip(0) + process.noise_sd**2)
        bands |= {name: mean, f"{name}_low": mean - half, f"{name}_high": mean + half}

    best = np.log(np.ravel(fit.maximum.lengthscale))
    logs, values = fit.profile[:, column], fit.profile[:, -1]
    if x.shape[1] > 1:
        near = np.log(fit.interval[column]) + np.array([-0.3, 0.3])
        surface = Surface(x, y[None], process.kernel)
        low, high = np.transpose([surface.ranges.search[column], near])
        logs = np.linspace(low, high, 30).ravel()
        nodes = np.where(np.arange(len(best)) == column, logs[:, None], best)
        values = surface.slices(nodes).profile[:, 0]
    profile = pd.Series(
        np.append(values - fit.log_likelihood, 0), np.exp(np.append(logs, best[column]))
    )
    return pd.DataFrame(bands, new[:, column]), profile.sort_index()
