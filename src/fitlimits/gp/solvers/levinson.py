"""The hot loop: the likelihood's ingredients on an even grid in O(n²), WIDTH problems at a time.

With unit spacing, C = k + ratio²·I is a Toeplitz matrix with first row t. One Levinson–Durbin pass
gives log det C, yᵀC⁻¹y and α = C⁻¹y. The gradient needs only the sums along the diagonals of ααᵀ
and of C⁻¹, and the Gohberg–Semencul formula gives the latter from the final predictor.

Every work array is lags × lanes. A lane with fewer points than its neighbours is padded with
zeros, which change no sum.
"""

from contextlib import suppress

import numpy as np
from numba import njit

from fitlimits.gp.solvers.lanes import WIDTH, Lanes, fill, fma, load, store

# Beyond this many lengthscales the correlation is under 1e-18 and counts as zero.
REACH = 9.2

# The rows of the result. Derivatives are in log lengthscale, then in log ratio.
QUADRATIC, LOG_DETERMINANT = 0, 1
QUADRATIC_SLOPES, LOG_DETERMINANT_SLOPES = slice(2, 4), slice(4, 6)


@njit(inline="always")
def _correlations(t: np.ndarray, lags: int, drop: Lanes) -> None:
    """Fill t[j] = exp(−j² / 2ℓ²), given drop = 1 − t[1], without an exponential for each lag.

    Carrying 1 − t[j + 1] / t[j] instead of the quotient keeps its digits when ℓ is long.
    """
    one = value = fill(1.0)
    growth = drop * (fill(2.0) - drop)
    for j in range(lags):
        store(t, j, value)
        value = value - value * drop
        drop = fma(growth, one - drop, drop)


@njit(inline="always")
def _recurse(
    t: np.ndarray,
    y: np.ndarray,
    live: np.ndarray,
    points: int,
    a: np.ndarray,
    alpha: np.ndarray,
    variances: np.ndarray,
) -> Lanes:
    """Fill the predictor a, α and the prediction variances; return yᵀC⁻¹y.

    After step k, Σⱼ a[j]·y[k − j] is the error in predicting y[k] from the points before it.
    """
    zero = fill(0.0)
    variance, quadratic = load(t, 0), zero
    error, overlap = load(y, 0), load(t, 1)
    store(a, 0, fill(1.0))
    for k in range(1, points + 1):
        store(variances, k - 1, variance)
        weight = load(live, k - 1) * error / variance
        quadratic = fma(weight, error, quadratic)
        reflection = zero - load(live, k) * overlap / variance
        variance = fma(reflection, overlap, variance)

        # One sweep from both ends adds the last error's share to α, extends the predictor,
        # and gathers the next step's two dot products.
        store(a, k, reflection)
        store(alpha, k - 1, weight)
        error_low, error_high = load(y, k), reflection * load(y, 0)
        overlap_low, overlap_high = load(t, k + 1), reflection * load(t, 1)
        for low in range(1, (k + 1) // 2):
            high = k - low
            old_low, old_high = load(a, low), load(a, high)
            new_low = fma(reflection, old_high, old_low)
            new_high = fma(reflection, old_low, old_high)
            alpha_low = fma(weight, old_high, load(alpha, low - 1))
            alpha_high = fma(weight, old_low, load(alpha, high - 1))
            error_low = fma(new_low, load(y, high), error_low)
            error_high = fma(new_high, load(y, low), error_high)
            overlap_low = fma(new_low, load(t, high + 1), overlap_low)
            overlap_high = fma(new_high, load(t, low + 1), overlap_high)
            store(a, low, new_low)
            store(a, high, new_high)
            store(alpha, low - 1, alpha_low)
            store(alpha, high - 1, alpha_high)
        if k % 2 == 0:
            middle = k // 2
            old = load(a, middle)
            store(alpha, middle - 1, fma(weight, old, load(alpha, middle - 1)))
            new = fma(reflection, old, old)
            store(a, middle, new)
            error_low = fma(new, load(y, middle), error_low)
            overlap_low = fma(new, load(t, middle + 1), overlap_low)
        error, overlap = error_low + error_high, overlap_low + overlap_high
    return quadratic


@njit(inline="always")
def _diagonal_sums(
    lag: int, n: Lanes, points: int, a: np.ndarray, alpha: np.ndarray
) -> tuple[Lanes, Lanes]:
    """Sum one diagonal of ααᵀ, and of C⁻¹ times the last prediction variance.

    The second sum is Σⱼ (n − lag − 2j)·a[j]·a[j + lag].
    """
    outer = inverse = fill(0.0)
    count = n - fill(lag)
    for j in range(points - lag):
        outer = fma(load(alpha, j), load(alpha, j + lag), outer)
        inverse = fma(count * load(a, j), load(a, j + lag), inverse)
        count = count - fill(2.0)
    return outer, inverse


@njit(error_model="numpy")
def toeplitz_terms(
    data: np.ndarray,
    dataset: np.ndarray,
    n: np.ndarray,
    lengthscale: np.ndarray,
    ratio: np.ndarray,
) -> np.ndarray:
    """Return yᵀC⁻¹y, log det C and their derivatives, one column for each problem.

    Problem i is ``y = data[dataset[i], :n[i]]`` at ``lengthscale[i]`` and ``ratio[i]``, which is
    noise_sd / signal_sd. Any order is correct; sorted by n is fastest.
    """
    problems = len(n)
    result = np.empty((6, problems))
    work = np.empty((7, data.shape[1] + 5, WIDTH))
    t, y, live, a, alpha = work[0], work[1], work[2], work[3], work[4]
    variances, sums = work[5], work[6]
    sizes, drops, lags = np.empty((1, WIDTH)), np.empty((1, WIDTH)), np.empty(WIDTH, np.int64)

    for first in range(0, problems, WIDTH):
        used = min(WIDTH, problems - first)
        points = reach = 0
        for lane in range(WIDTH):
            i = first + min(lane, used - 1)
            sizes[0, lane], drops[0, lane] = n[i], -np.expm1(-0.5 / lengthscale[i] ** 2)
            lags[lane] = min(n[i], REACH * lengthscale[i] + 1)
            points, reach = max(points, n[i]), max(reach, lags[lane])
        for j in range(points + 2):
            store(t, j, fill(0.0))
            store(live, j, fill(1.0))
        _correlations(t, reach, load(drops, 0))
        for lane in range(WIDTH):
            i = first + min(lane, used - 1)
            t[0, lane] += ratio[i] ** 2
            for j in range(lags[lane], reach):
                t[j, lane] = 0.0
            for j in range(n[i]):
                y[j, lane] = data[dataset[i], j]
            for j in range(n[i], points + 1):
                y[j, lane] = live[j, lane] = 0.0

        store(sums, 0, _recurse(t, y, live, points, a, alpha, variances))
        outer, inverse = _diagonal_sums(0, load(sizes, 0), points, a, alpha)
        store(sums, 1, outer)
        store(sums, 2, inverse)
        outer_total = inverse_total = fill(0.0)
        for lag in range(1, reach):
            outer, inverse = _diagonal_sums(lag, load(sizes, 0), points, a, alpha)
            slope = load(t, lag) * fill(lag * lag)
            outer_total = fma(slope, outer, outer_total)
            inverse_total = fma(slope, inverse, inverse_total)
        store(sums, 3, outer_total)
        store(sums, 4, inverse_total)

        for lane in range(used):
            i = first + lane
            by_lengthscale, by_ratio = 2 / lengthscale[i] ** 2, 2 * ratio[i] ** 2
            last = variances[n[i] - 1, lane]
            result[0, i] = sums[0, lane]
            result[1, i] = _log_product(variances, lane, n[i])
            result[2, i] = -by_lengthscale * sums[3, lane]
            result[3, i] = -by_ratio * sums[1, lane]
            result[4, i] = by_lengthscale * sums[4, lane] / last
            result[5, i] = by_ratio * sums[2, lane] / last
    return result


@njit(inline="always")
def _log_product(variances: np.ndarray, lane: int, n: int) -> float:
    """Return Σ log variances, taking a logarithm only when the product nears overflow."""
    total, product = 0.0, 1.0
    for k in range(n):
        product *= variances[k, lane]
        if not 1e-200 < product < 1e200:
            total, product = total + np.log(product), 1.0
    return total + np.log(product)


with suppress(RuntimeError):  # raised where no folder is writable; each process then compiles
    toeplitz_terms.enable_caching()
