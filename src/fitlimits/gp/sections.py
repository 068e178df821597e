"""Cuts through a fit along one input column, for drawing."""

import numpy as np
import pandas as pd

from fitlimits.gp.estimate import Estimate
from fitlimits.gp.exploration import Nodes
from fitlimits.gp.priors import Reach
from fitlimits.gp.solvers.lapack import Datasets, squared_differences


def sections(
    x: np.ndarray, y: np.ndarray, estimate: Estimate, column: int
) -> tuple[pd.DataFrame, pd.Series]:
    """Return both fits' 95% predictive bands by x, and the likelihood profile by lengthscale.

    Other columns stay at their median, and their lengthscales at the maximum. The profile is
    relative to that maximum.
    """
    new = np.tile(np.median(x, axis=0), (600, 1))
    new[:, column] = x[:, column].min() + np.ptp(x[:, column]) * np.linspace(-0.1, 1.1, len(new))
    bands: dict[str, np.ndarray] = {}
    for name, process in ("maximum", estimate.maximum), ("recommended", estimate.recommended):
        mean, covariance = process.predict(x, y, new)
        half = 1.96 * np.sqrt(np.diag(covariance).clip(0) + process.noise_sd**2)
        bands |= {name: mean, f"{name}_low": mean - half, f"{name}_high": mean + half}

    best = np.log(np.ravel(estimate.maximum.lengthscale))
    logs, values = estimate.profile[:, column], estimate.profile[:, -1]
    if x.shape[1] > 1:
        near = np.log(estimate.interval[column]) + np.array([-0.3, 0.3])
        low, high = np.transpose([Reach.of(x).search[column], near])
        logs = np.linspace(low, high, 30).ravel()
        nodes = Nodes(Datasets(squared_differences(x)[None], y[None], process.kernel, True))
        nodes.add(np.where(np.arange(len(best)) == column, logs[:, None], best))
        values = nodes.profile
    profile = pd.Series(
        np.append(values - estimate.log_likelihood, 0), np.exp(np.append(logs, best[column]))
    )
    return pd.DataFrame(bands, new[:, column]), profile.sort_index()
