"""Propose an offset that some readings have and the others lack, as from a second instrument.

The proposal is a column of zeros and ones in the mean's basis. It may switch once, as at a jump, or
from any reading to the next. Its prior gives k switches the probability 1 / k(k + 1), and makes all
their places equally likely, so each further switch must be paid for by the likelihood. Of several x
columns, the switches are counted along the one that gives the fewest.
"""

import numpy as np
from scipy.spatial import KDTree
from scipy.special import gammaln

from fitlimits.lengthscales.means import residuals
from fitlimits.lengthscales.trials import MOST_SEARCHED, TrialCovariances

LEAST_AT_LEVEL = 2  # readings; a single one is an outlier
FEW = 3  # proposals of each kind, in a long series or in several x columns
MOST_VALUES = MOST_SEARCHED**2  # of the proposals that switch once


def levels(seen: np.ndarray, column: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Return the offset's `column` at its own inputs `seen`, or at other `x` the chance of a 1.

    If one x column parts the two levels, that is the nearest reading's level along it. Otherwise it
    is the rate among the readings whose two nearest neighbours are like those of x.
    """
    if np.array_equal(x, seen):
        return column[:, None]
    upper, lower = seen[column == 1], seen[column == 0]
    if (parts := (upper.min(0) > lower.max(0)) | (lower.min(0) > upper.max(0))).any():
        return column[KDTree(seen[:, parts]).query(x[:, parts])[1], None]
    own, new = (column[KDTree(seen).query(at, k)[1]].sum(1) for at, k in ((seen, 3), (x, 2)))
    like = (own - column)[:, None] == np.arange(3)  # by how many of the two have the offset
    return ((column @ like + [0, 0.5, 1]) / (like.sum(0) + 1))[new.astype(int), None]


def best_offset(
    trials: TrialCovariances, base: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, float, float]:
    """Search for the most probable offset in `y`, beside the mean's basis `base` (points, terms).

    Return its column (points,), its log prior probability, and the gain: that plus the rise in the
    log likelihood under the trial covariances. The gain is −∞ if there is no proposal.
    """
    x, y = trials.x, residuals(base, y)
    (n, inputs), orders = x.shape, np.argsort(x, axis=0, kind="stable").T
    columns, found = _proposals(x, y).astype(float), (np.zeros(n), 0.0, -np.inf)
    # A short series then tries turning over each spell of up to three readings, until none gains.
    first = np.arange(n if n <= MOST_SEARCHED else 1)
    flips = np.hstack([(np.arange(n)[:, None] - first) // length == 0 for length in (1, 2, 3)])
    while True:
        k = np.min([np.abs(np.diff(columns[own], axis=0)).sum(0) for own in orders], 0).clip(1)
        log_priors = gammaln(k + 1) + gammaln(n - k) - gammaln(n) - np.log(k * (k + 1) * inputs)
        gains = trials.gains(base, y, columns) + log_priors
        gains[np.minimum(columns.sum(0), n - columns.sum(0)) < LEAST_AT_LEVEL] = -np.inf
        if not gains[best := gains.argmax()] > found[-1] + 1e-6:
            return found
        found = columns[:, best], log_priors[best], gains[best]
        columns = np.abs(columns[:, [best]] - flips)


def _proposals(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return columns (points, proposals) to try.

    Some switch once, along one x column. Some divide the values of y at a wide gap, which suits
    instruments that alternate quickly. The others switch at the k largest steps of y, up or down as
    the step goes, which suits long spells.
    """
    (n, inputs), steps, ordered = x.shape, np.diff(y), np.sort(y)
    count, ranks = n // 2 if n <= MOST_SEARCHED and inputs == 1 else FEW, np.arange(1, n)
    shares = np.linspace(0, 1, min(n, MOST_VALUES // x.size + 2))
    columns = [at[:, None] > np.unique(np.quantile(at, shares, method="lower")) for at in x.T]
    columns.append(
        y[:, None] > ordered[np.argsort(-np.diff(ordered) * ranks * (n - ranks))[:count]]
    )
    sizes = np.sort(np.abs(steps))[::-1]
    for last in np.argsort(np.diff(sizes) * ranks[:-1])[:count]:
        places = np.flatnonzero(np.abs(steps) >= sizes[last])
        upper = np.append(steps[places[0]] < 0, steps[places] > 0)
        columns.append(upper[np.searchsorted(places, np.arange(n))])
    return np.column_stack(columns)
