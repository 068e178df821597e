"""The recommended estimate of many simulated datasets, with the kernel given."""

from typing import Any

import numpy as np

from fitlimits.lengthscales.fitting import scan
from fitlimits.lengthscales.means import Mean
from fitlimits.lengthscales.posterior import posterior
from fitlimits.lengthscales.readings import Readings
from fitlimits.lengthscales.selection import candidates
from fitlimits.lengthscales.surfaces import Surface
from fitlimits.seeds import generator


def posterior_medians(x: np.ndarray | None, y: np.ndarray, kernel: Any) -> np.ndarray:
    """Return what `fitlimits lengthscale` gives about an unknown constant, datasets × dimensions.

    `y` is datasets × points. `x` is datasets × points × dimensions, or None for the even grid, on
    which the datasets share every matrix factorisation. With under three points the result is NaN.
    """
    (datasets, n), dimensions = y.shape, 1 if x is None else x.shape[2]
    if n < 3:
        return np.full((datasets, dimensions), np.nan)
    if x is None:
        belief, _ = posterior(scan(Surface(Readings(np.arange(float(n))[:, None], y), kernel)))
        return np.exp(belief.quantiles((0.5,)).T)
    medians = []
    for inputs, values in zip(x, y, strict=True):
        order = np.lexsort(inputs.T[::-1])
        data = Readings(inputs[order], (values[order] - values.mean()) / values.std())
        (model,) = candidates(data, [kernel], [Mean()], generator(0, "lengthscale"))
        medians.append([marginal.quantiles((0.5,)).item() for marginal in model.marginals])
    return np.exp(medians)
