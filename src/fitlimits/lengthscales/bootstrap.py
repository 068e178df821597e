"""The parametric bootstrap of maximum likelihood: draw series from a fit, and fit each again."""

import numpy as np

from fitlimits.lengthscales.fitting import maximise, scan
from fitlimits.lengthscales.readings import Readings
from fitlimits.lengthscales.surfaces import PROFILE, Surface

REPLICATES, FEW_REPLICATES = 200, 40
TRIED = 63  # random lengthscales in several columns; the best of them and the truth starts a search


def refit_draws(
    surface: Surface, truth: np.ndarray, interval: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Return the maximum-likelihood log lengthscales of the draws, as (columns, replicates).

    Args:
        surface: The series and its model, which the draws share.
        truth: The position to draw from.
        interval: The posterior's 95% interval in logs, (columns, 2). It sets how far to search on a
            long series.
        rng: The source of the draws.
    """
    x, (n, columns) = surface.x, surface.x.shape
    costly = columns > 1 or n > 5000 or surface.errors is not None
    draws = surface.fitted(truth).sample(rng, FEW_REPLICATES if costly else REPLICATES)
    replicates = Surface(
        Readings(x, draws, surface.errors, surface.held), surface.kernel, surface.basis
    )
    # On a grid, all the draws share each matrix factorisation. That gains nothing with the Kalman
    # filter, or on a long series with known errors, so those are maximised locally from the truth.
    if columns == 1 and not (surface.filtered or (surface.long and surface.nested)):
        near = truth[0] + np.ptp(interval) * np.array([-2, 2])  # about 8 standard deviations
        ends = near.clip(*surface.ranges.search[0]) if surface.long else surface.ranges.search[0]
        return scan(replicates, ends).maximum()[0][None]
    starts = np.repeat(truth[:, None], len(draws), axis=1)
    if columns > 1:
        tried = np.repeat(truth[:, None], TRIED + 1, axis=1)
        low, high = surface.ranges.plausible.T
        tried[:columns, 1:] = rng.uniform(low, high, (TRIED, columns)).T
        starts = tried[:, replicates.at(tried)[PROFILE].argmax(0)]
    return maximise(replicates, starts, np.arange(len(draws))).position[:columns]
