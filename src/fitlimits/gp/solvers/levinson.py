"""The likelihood of any kernel on an even grid, in O(n²).

With unit spacing, C = k + ratio²·I is a Toeplitz matrix with first row t. One Levinson–Durbin pass
gives log det C, yᵀC⁻¹y and α = C⁻¹y. The gradient needs only the sums along the diagonals of ααᵀ
and of C⁻¹, and the Gohberg–Semencul formula gives the latter from the final predictor.

A lane with fewer points than its neighbours is padded with zeros, which change no sum.
"""

from dataclasses import dataclass

import numpy as np

from fitlimits.gp.kernels import KERNELS, Kernel
from fitlimits.gp.solvers.interface import Solver
from fitlimits.gp.solvers.kernel_rows import fill_kernel
from fitlimits.jit.arrays import Rows, Table
from fitlimits.jit.batches import run
from fitlimits.jit.lanes import Lanes, LogSum, Variable, fma, largest, where
from fitlimits.jit.tracing import Index, loop, when

# Beyond this many lengthscales the RBF correlation is under 1e-18 and counts as zero.
REACH = 9.2
LAGS = 4  # diagonals summed side by side, so that no addition waits for the one before


@dataclass
class Levinson(Solver):
    """The solver for inputs that are `spacing` apart."""

    spacing: float = 1.0

    def _rows(
        self, dataset: np.ndarray, n: np.ndarray, lengthscales: np.ndarray, ratio: np.ndarray
    ) -> np.ndarray:
        (lengthscale,), points = lengthscales / self.spacing, self.y.shape[1]
        problems, work = [dataset * points, n, lengthscale, ratio], 5 * (points + LAGS)
        return run(_solve, (self.kernel,), problems, [self.y], results=6, work=work)


def _solve(kernel: Kernel, problem: Rows, result: Rows, work: Rows, data: Table) -> None:
    """Write the rows of `Solver._rows` for one problem in each lane; see `jit.batches.run`.

    With D = ∂C/∂θ, the derivatives of the two terms are −αᵀDα and tr(C⁻¹D). D is Toeplitz too, so
    both are weighted sums over the diagonals.
    """
    offset, n, lengthscale, ratio = (problem[row] for row in range(4))
    points, series = largest(n), data.starting_at(offset)
    t, slope, y, a, alpha = (work + (points + LAGS) * block for block in range(5))
    for j in loop(0, points + LAGS):
        t[j] = slope[j] = y[j] = a[j] = alpha[j] = 0.0
    for j in loop(0, points):
        y[j] = where(j < n, series[j], 0.0)
    reach = _first_row(kernel, n, lengthscale, t, slope)
    t[0] = t[0] + ratio**2

    result[0], result[1], last_variance = _recurse(t, y, n, a, alpha)
    outer_total, inverse_total = Variable(), Variable()
    by_lengthscale, by_ratio = 2 / lengthscale**2, 2 * ratio**2
    for first in loop(0, reach, LAGS):
        sums = _diagonal_sums(first, n, points, a, alpha)
        for lag, (outer, inverse) in enumerate(sums):
            weight = slope[first + lag] * ((first + lag) * (first + lag))
            outer_total.set(fma(weight, outer, outer_total))
            inverse_total.set(fma(weight, inverse, inverse_total))
        with when(first, "==", 0):  # the main diagonal, which holds the noise
            outer, inverse = sums[0]
            result[4], result[5] = -by_ratio * outer, by_ratio * inverse / last_variance
    result[2] = -by_lengthscale * outer_total
    result[3] = by_lengthscale * inverse_total / last_variance


def _first_row(kernel: Kernel, n: Lanes, lengthscale: Lanes, t: Rows, slope: Rows) -> Index:
    """Fill the kernel's correlation and slope at each lag; return how many lags are not zero."""
    if kernel != KERNELS["rbf"]:
        for j in loop(0, reach := largest(n)):
            t[j] = (j / lengthscale) ** 2
        fill_kernel(kernel, t, slope, reach)
        return reach

    # The RBF needs no exponential for each lag. Carrying the drop, 1 − t[j + 1] / t[j], instead of
    # the quotient keeps its digits when the lengthscale is long.
    value, drop = Variable(1.0), Variable(-np.expm1(-0.5 / lengthscale**2))
    growth, farthest = drop * (2 - drop), REACH * lengthscale + 1
    lags = where(n < farthest, n, farthest)
    for j in loop(0, reach := largest(lags)):
        t[j] = slope[j] = where(j + 1 <= lags, value, 0.0)
        value.set(value - value * drop)
        drop.set(fma(growth, 1 - drop, drop))
    return reach


def _recurse(t: Rows, y: Rows, n: Lanes, a: Rows, alpha: Rows) -> tuple[Lanes, Lanes, Lanes]:
    """Run the Levinson–Durbin recursion, which fills in the prediction-error filter a, and α.

    After step k, Σⱼ a[j]·y[k − j] is the error in predicting y[k] from the points before it.
    Returns yᵀC⁻¹y, log det C and the variance of the last prediction error.
    """
    variance, error, overlap = Variable(t[0]), Variable(y[0]), Variable(t[1])
    quadratic, log_determinant = Variable(), LogSum()
    a[0] = 1.0
    for k in loop(1, largest(n) + 1):
        log_determinant.add(where(k <= n, variance, 1.0))
        weight = where(k <= n, error, 0.0) / variance
        quadratic.set(fma(weight, error, quadratic))
        reflection = where(k < n, -overlap, 0.0) / variance
        variance.set(fma(reflection, overlap, variance))
        next_error, next_overlap = _extend(k, reflection, weight, t, y, a, alpha)
        error.set(next_error)
        overlap.set(next_overlap)
    return quadratic, log_determinant.total(), variance


def _extend(
    k: Index, reflection: Lanes, weight: Lanes, t: Rows, y: Rows, a: Rows, alpha: Rows
) -> tuple[Lanes, Lanes]:
    """Raise the filter a to order k by the `reflection` coefficient, and add `weight`·a to α.

    Returns the new filter's dot products with y and with t, which the next step needs. One pass
    from both ends does all this, and each end sums its own half of the products.
    """
    a[k], alpha[k - 1] = reflection, weight
    errors = Variable(y[k]), Variable(reflection * y[0])
    overlaps = Variable(t[k + 1]), Variable(reflection * t[1])

    def update(half: int, j: Index, old: Lanes, mirrored: Lanes) -> None:
        new = fma(reflection, mirrored, old)
        errors[half].set(fma(new, y[k - j], errors[half]))
        overlaps[half].set(fma(new, t[k - j + 1], overlaps[half]))
        a[j], alpha[j - 1] = new, fma(weight, mirrored, alpha[j - 1])

    for low in loop(1, (k + 1) // 2):
        old_low, old_high = a[low], a[k - low]
        update(0, low, old_low, old_high)
        update(1, k - low, old_high, old_low)
    with when(k % 2, "==", 0):
        update(0, k // 2, a[k // 2], a[k // 2])
    return errors[0] + errors[1], overlaps[0] + overlaps[1]


def _diagonal_sums(
    first: Index, n: Lanes, points: Index, a: Rows, alpha: Rows
) -> list[tuple[Variable, Variable]]:
    """Sum LAGS diagonals of ααᵀ, and of C⁻¹ times the last prediction variance.

    The second sum is Σⱼ (n − lag − 2j)·a[j]·a[j + lag].
    """
    sums = [(Variable(), Variable()) for _ in range(LAGS)]
    count = Variable(n - first)
    for j in loop(0, points - first):
        for lag, (outer, inverse) in enumerate(sums):
            outer.set(fma(alpha[j], (alpha + first + lag)[j], outer))
            inverse.set(fma((count - lag) * a[j], (a + first + lag)[j], inverse))
        count.set(count - 2)
    return sums
