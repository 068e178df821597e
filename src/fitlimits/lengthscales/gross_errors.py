"""Find gross errors: readings that the rest of a series could not have produced.

The test needs no fitted model, since one gross error ruins a fit. A reading is predicted from its
neighbours, and its error is compared with the *largest* such error among the other readings. If
errors have a tail that falls as a power α, the largest exceeds r times the next with probability
r^−α, whatever their scale and number. So heavy tails pass, where a multiple of the standard
deviation would cut them off. After a real jump the readings confirm each other, and pass too.
A gross error must also lie far outside the range of the rest, on a scale that removes their skew.
"""

import re

import numpy as np
from scipy.spatial import KDTree

from fitlimits.gp.kernels import as_points

LEAST_RATIO = 6  # r above: Student's t with 3 degrees of freedom exceeds it in 0.5% of series
SLIP_RATIO = 3  # suffices for a reading that would fit with its decimal point moved
LEAST_RANGES = 2  # any other gross error is also this many times the range of the rest
LEAST_RANGES_AT_END = 4  # where the series does not come back, so that it may have jumped
SKEW_DOUBT = 2  # m readings may understate the log of their skew by this over √m
CODE_GAP = 3  # a repeated code lies this many times the range of the rest beyond them
LEAST_REST = 4  # readings, without which nothing can be judged
NEIGHBOURS = 4
NINES = re.compile(r"-?99+(\.9*|\.0)")  # the usual codes for no value


def gross_errors(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return whether each reading is a gross error, as booleans of shape (points,).

    `x` is (points,) or (points, columns), in any order, and `y` is (points,). Give y in the units
    in which it was written down, so that a slipped decimal point can be recognised.
    """
    x = as_points(x)
    x = (x - x.min(0)) / np.where(np.ptp(x, axis=0) > 0, np.ptp(x, axis=0), 1)
    gross = _repeated_codes(y)
    order = np.lexsort(x.T[::-1])
    # A large error hides smaller ones, so look again after each find.
    while (kept := order[~gross[order]]).size > LEAST_REST:
        found = kept[_isolated_errors(x[kept], y[kept])]
        if not found.size or gross.sum() + found.size >= len(y) / 2:
            break
        gross[found] = True
    return gross


def codes_in_x(x: np.ndarray) -> np.ndarray:
    """Return whether each input in `x` (points,) is a code for no value, such as −999.

    A design may well have a far point, so an input must both be far and look like a code.
    """
    ends = [end for end in (x.min(), x.max()) if NINES.fullmatch(str(float(end)))]
    rest = x[~np.isin(x, ends)]
    if not ends or len(np.unique(rest)) < LEAST_REST:
        return np.zeros(len(x), bool)
    return np.maximum(rest.min() - x, x - rest.max()) > CODE_GAP * np.ptp(rest)


def _repeated_codes(y: np.ndarray) -> np.ndarray:
    """Mark values that recur exactly, far from all others.

    The test against neighbours would miss a run of such codes, since they agree with each other.
    """
    values, counts = np.unique(y, return_counts=True)
    # Up to two values at each end are suspects, as in −999 and −99, or −99 and 999.
    for low, high in (2, 2), (2, 1), (1, 2), (2, 0), (0, 2), (1, 1), (1, 0), (0, 1):
        if len(rest := values[low : len(values) - high]) <= LEAST_REST:
            continue
        far = np.maximum(rest[0] - values, values - rest[-1]) > CODE_GAP * np.ptp(rest)
        # A reading of zero is often real, and may be most of a series: rainfall, counts, doses.
        codes = far & (counts > 1) & ((values != 0) | (counts < len(y) / 4))
        if far.sum() == low + high and codes.any():
            return np.isin(y, values[codes])
    return np.zeros(len(y), bool)


def _isolated_errors(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the indices of the worst gross errors, or none. The points are sorted by x."""
    everything = np.arange(len(y))
    window = np.column_stack([everything, _neighbours(x, everything, everything)])
    deviations = np.abs(y - np.median(y[window], axis=1))
    ranked = np.argsort(-deviations, kind="stable")
    # The suspects are the k largest deviations, for each k after which they drop by half.
    sizes = deviations[ranked[: min(len(y) // 3, len(y) - LEAST_REST) + 1]]
    for count in np.flatnonzero(sizes[:-1] > 2 * sizes[1:])[:8] + 1:
        suspects = ranked[:count]
        while suspects.size:  # one that is cleared joins the rest, and may clear others
            gross = _beyond_the_rest(x, y, suspects, np.delete(everything, suspects))
            if gross.all():
                return suspects
            suspects = suspects[gross]
    return everything[:0]


def _beyond_the_rest(
    x: np.ndarray, y: np.ndarray, suspects: np.ndarray, rest: np.ndarray
) -> np.ndarray:
    """Return whether each of the `suspects` is a gross error, if the `rest` are sound."""
    if len(np.unique(y[rest])) < LEAST_REST:  # a flat baseline says nothing of how far y may move
        return np.zeros(len(suspects), bool)
    design = np.column_stack([np.ones(len(y)), x])
    if len(rest) < 2 * design.shape[1]:  # a plane would pass through so few, whatever they are
        design = design[:, :1]
    detrended = y - design @ np.linalg.lstsq(design[rest], y[rest])[0]
    errors = detrended[suspects] - _interpolated(x, detrended, suspects, rest)
    largest = np.abs(detrended[rest] - _interpolated(x, detrended, rest, rest)).max()

    expected = y[suspects] - errors
    moved = y[suspects, None] * 10.0 ** np.array([-3, -2, -1, 1, 2, 3])
    slipped = np.abs(moved - expected[:, None]).min(1) < np.minimum(largest, abs(expected) / 5)
    # Near zero, or where y spans decades, a factor of ten is no sign of anything.
    slipped &= (largest < abs(expected) / 3) & (np.ptp(y[rest]) < 5 * np.abs(y[rest]).min())
    slipped &= y[rest].min() * y[rest].max() > 0
    # Few readings may agree closely by chance, with a probability of order ratio^−freedom.
    by_chance = (1e4 * len(suspects)) ** (1 / max(len(rest) - design.shape[1], 1))
    ratio = np.maximum(np.where(slipped, SLIP_RATIO, LEAST_RATIO), by_chance)
    # A smooth function can bend away in a gap or past an end, so its whole range counts too.
    spread = min(np.ptp(y[rest]), 10 * np.ptp(detrended[rest]))
    at_end = ((x[suspects] < x[rest].min(0)) | (x[suspects] > x[rest].max(0))).any(1)
    design_like = x.shape[1] > 1  # in a design, almost every point is at an edge
    ranges = np.where(at_end | design_like, LEAST_RANGES_AT_END, LEAST_RANGES)
    codes = np.array([bool(NINES.fullmatch(str(float(value)))) for value in y[suspects]])
    codes |= (y[suspects] == 0) & (not design_like)  # as a sensor that drops out writes
    reach = np.where(codes, ranges, _skewed_ranges(y[rest], errors > 0, ranges))
    limit = np.maximum(ratio * largest, np.where(slipped, 0, reach * spread))
    if design_like:  # the best point of a loss or an error is the one nearest to zero
        limit[~codes & (np.abs(y[suspects]) < np.abs(y[rest]).min())] = np.inf

    # Two readings side by side that agree are a jump or a peak.
    adjacent = _neighbours(x, suspects, np.arange(len(y)), 2)
    confirmed = np.abs(y[adjacent] - y[suspects, None]).min(1) < np.abs(errors) / 2
    return (np.abs(errors) > limit) & (slipped | ~confirmed)


def _skewed_ranges(rest: np.ndarray, above: np.ndarray, ranges: np.ndarray) -> np.ndarray:
    """Return how far so many `ranges` reach `above` the `rest`, or below, if those are skewed.

    They are counted on the scale log(y − c) that puts the median midway between the extremes. On
    it, each half range is q times as long as the last. Few readings may look symmetric by chance,
    so q is an upper estimate. The result is in plain ranges of the rest.
    """
    lower, upper = np.diff(np.quantile(rest, [0, 0.5, 1])).clip(1e-9 * np.ptp(rest))
    q = np.where(above, upper / lower, lower / upper).clip(1) * np.exp(
        SKEW_DOUBT / len(rest) ** 0.5
    )
    return q**2 * (q ** (2 * ranges) - 1) / (q**2 - 1)


def _interpolated(x: np.ndarray, y: np.ndarray, points: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """Predict y at `points` from their neighbours in `rest`, weighted by inverse distance."""
    near = _neighbours(x, points, rest, 2 * x.shape[1])
    weights = 1 / (np.linalg.norm(x[near] - x[points, None], axis=2) + 1e-12)
    return (weights * y[near]).sum(1) / weights.sum(1)


def _neighbours(
    x: np.ndarray, points: np.ndarray, rest: np.ndarray, count: int = NEIGHBOURS
) -> np.ndarray:
    """Return (points, count) indices from the sorted `rest`. No point is its own neighbour.

    Along one column, half of them are on each side, as far as the ends allow.
    """
    count = min(count, len(rest) - 1)
    if x.shape[1] == 1:
        first = (np.searchsorted(rest, points) - count // 2).clip(0, len(rest) - count - 1)
        near = rest[first[:, None] + np.arange(count + 1)]
    else:
        near = rest[KDTree(x[rest]).query(x[points], count + 1)[1]]
    itself_last = np.argsort(near == points[:, None], axis=1, kind="stable")
    return np.take_along_axis(near, itself_last, 1)[:, :count]
