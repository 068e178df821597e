"""Propose an offset that some readings have and the others lack, as from a second instrument.

The proposal is a column of zeros and ones in the mean's basis. It may switch once, as at a jump, or
from any reading to the next. Its prior gives k switches the probability 1 / k(k + 1), and makes all
their places equally likely, so each further switch must be paid for by the likelihood.
"""

import numpy as np
from scipy.spatial import KDTree
from scipy.special import gammaln

from fitlimits.lengthscales.fitted import FittedProcess
from fitlimits.lengthscales.means import residuals
from fitlimits.lengthscales.trials import MOST_SEARCHED, TrialCovariances, explained_shares

LEAST_AT_LEVEL = 2  # readings; a single one is an outlier
STARTS_IF_LONG = 3  # of each kind
MOST_STEPS = 200  # that are tried along each of several x columns


def levels(seen: np.ndarray, column: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Return the offset's `column` at its own inputs `seen`, or at other `x` the nearest's."""
    return column[:, None] if np.array_equal(x, seen) else column[KDTree(seen).query(x)[1], None]


def best_offset(
    trials: TrialCovariances, base: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, float, float]:
    """Search for the most probable offset in `y`, beside the mean's basis `base` (points, terms).

    Returns:
        Its column (points,), its log prior probability, and the gain: that plus the rise in the
        log likelihood under the trial covariances. The gain is −∞ if there is no proposal.
    """
    n, y = len(y), residuals(base, y)
    columns, without = _starts(y), trials.log_likelihoods(base, y)[:, -1]
    likeliest, behind = int(without.argmax()), (without - without.max())[:, None]
    if (factors := trials.inverse_factors) is None:
        # In a long series an offset stands out under the covariance that was fitted without it.
        gains = _gains(trials.whiten(likeliest, np.column_stack([base, y, columns]))[None], columns)
    else:
        gains = behind + _gains(factors @ np.column_stack([base, y, columns]), columns)
        starts = [divmod(int(gains.argmax()), gains.shape[1]), (likeliest, 0)]
        improved = [_improved(factors[trial], base, y, columns[:, c]) for trial, c in starts]
        columns = np.column_stack(improved)
        gains = behind + _gains(factors @ np.column_stack([base, y, columns]), columns)
    column = columns[:, gains.max(0).argmax()]
    return column, float(_log_prior(_switches(column), n)), gains.max()


def best_offset_in_space(fit: FittedProcess, y: np.ndarray) -> tuple[np.ndarray, float, float]:
    """Do as `best_offset`, for `y` and its `fit` on several x columns.

    The offset is a step along one column, or it divides the values of y at a wide gap. Its switches
    are counted along the column that gives the fewest.
    """
    x, base, n = fit.solver.x, fit.solver.basis, len(y)
    rest, proposals = residuals(base, y), []
    for along in x.T:
        order = np.argsort(along, kind="stable")
        edges = np.unique(np.quantile(along, np.linspace(0, 1, MOST_STEPS), method="lower"))
        columns = np.hstack([along[:, None] > edges, _splits(rest, STARTS_IF_LONG)]).astype(float)
        stacked = np.column_stack([base, rest, columns])
        fitted, plain = _gains(np.array([fit.whiten(stacked), stacked]), columns[order])
        # The fit may have bent to follow a step, so one that halves the variance of y counts too.
        gains = np.maximum(fitted, plain - n / 2 * np.log(2))
        best = columns[:, gains.argmax()]
        log_prior = _log_prior(_switches(best[order]), n) - np.log(x.shape[1])
        proposals.append((best, float(log_prior), gains.max()))
    return max(proposals, key=lambda proposal: proposal[-1])


def _splits(y: np.ndarray, count: int) -> np.ndarray:
    """Return columns (points, `count`) that divide the values of `y` at its widest gaps."""
    ordered, balance = np.sort(y), np.arange(1, len(y)) * np.arange(len(y) - 1, 0, -1)
    return y[:, None] > ordered[np.argsort(-np.diff(ordered) * balance)[:count]]


def _starts(y: np.ndarray) -> np.ndarray:
    """Return columns (points, starts) to try, of which the first is all zeros.

    Some divide the values of y at a wide gap, which suits instruments that alternate quickly. The
    others switch at the k largest steps of y, up or down as the step goes, which suits long spells.
    """
    n, steps = len(y), np.diff(y)
    count = n // 2 if n <= MOST_SEARCHED else STARTS_IF_LONG
    sizes, columns = np.sort(np.abs(steps))[::-1], [_splits(y, count)]
    for last in np.argsort(np.diff(sizes) * np.arange(1, len(sizes)))[:count]:
        places = np.flatnonzero(np.abs(steps) >= sizes[last])
        upper = np.append(steps[places[0]] < 0, steps[places] > 0)
        columns.append(upper[np.searchsorted(places, np.arange(n))])
    return np.column_stack([np.zeros(n), *columns])


def _gains(white: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Return each column's log prior plus its rise in the log likelihood, as (trials, columns).

    `white` is (trials, points, …): the mean's basis, y and the columns, whitened under each trial.
    """
    n, count = columns.shape
    shape = n, white.shape[2] - count - 1
    return _gain(explained_shares(white, count), _switches(columns), columns.sum(0), shape)


def _gain(
    explained: np.ndarray, switches: np.ndarray, ones: np.ndarray, shape: tuple[int, ...]
) -> np.ndarray:
    """Return the gain of columns that have so many switches and ones, and explain this share.

    `shape` is that of the basis beside them. The likelihood is the restricted one (REML), since the
    full one overrates a searched term in a short series.
    """
    n, terms = shape
    rise = (n - terms - 1) / -2 * np.log((1 - explained).clip(1e-12))
    gain = rise + _log_prior(np.arange(n), n)[switches]
    return np.where(np.minimum(ones, n - ones) < LEAST_AT_LEVEL, -np.inf, gain)


def _improved(
    factor: np.ndarray, base: np.ndarray, y: np.ndarray, column: np.ndarray
) -> np.ndarray:
    """Flip the stretch of the column that raises its posterior most, until none does.

    `factor` is L⁻¹ of the covariance. With P the precision matrix after `base` is fitted, a column
    s explains (sᵀPy)² / sᵀPs. Running sums give that for all stretches at once: entry (i, j) flips
    the readings from i up to j.
    """
    n = len(y)
    white = residuals(factor @ base, factor)
    precision, column = white.T @ white, column.copy()
    score, block, at_ends = precision @ y, np.zeros((n + 1, n + 1)), np.zeros(n + 1, int)

    def stretches(values: np.ndarray) -> np.ndarray:
        running = np.append(0, values.cumsum())
        return running - running[:, None]

    for _ in range(n):  # rounding could otherwise flip an exact fit back and forth
        change = 1 - 2 * column
        block[1:, 1:] = (change * precision * change[:, None]).cumsum(0).cumsum(1)
        linear = column @ score + stretches(change * score)
        square = column @ precision @ column + 2 * stretches(change * (precision @ column))
        square += block.diagonal() + block.diagonal()[:, None] - 2 * block
        at_ends[1:-1] = 1 - 2 * np.abs(np.diff(column))  # the switches that an end there adds
        switches = (_switches(column) + at_ends + at_ends[:, None]).clip(0, n - 1)
        explained = linear**2 / (square.clip(1e-9) * (y @ score))
        values = _gain(explained, switches, column.sum() + stretches(change), base.shape)
        unchanged, values[np.tri(n + 1, dtype=bool)] = values[0, 0], -np.inf
        if not values.max() > unchanged + 1e-6:
            break
        first, last = np.unravel_index(values.argmax(), values.shape)
        column[first:last] += change[first:last]
    return column


def _switches(columns: np.ndarray) -> np.ndarray:
    return np.count_nonzero(np.diff(columns, axis=0), axis=0)


def _log_prior(switches: np.ndarray, n: int) -> np.ndarray:
    """Return the log prior probability of one column of `n` points with so many switches."""
    k = np.maximum(switches, 1)
    return gammaln(k + 1) + gammaln(n - k) - gammaln(n) - np.log(k * (k + 1))
