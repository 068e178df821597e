"""The likelihood of any kernel at any inputs, in O(n³), for many small datasets.

Cholesky's elimination of C = LLᵀ, carried on through further rows yᵀ and I, turns those into
zᵀ = (L⁻¹y)ᵀ and U = L⁻ᵀ. Then yᵀC⁻¹y = zᵀz, α = C⁻¹y = Uz and C⁻¹ = UUᵀ.

An unknown mean Bβ adds the rows Bᵀ. Taking from z its projection on the columns of L⁻¹B leaves
L⁻¹(y − Bβ) at the generalised least-squares β. As that β is optimal, the gradient keeps its form.

A lane with fewer points than its neighbours is padded with the identity, which changes no sum.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fitlimits.gp.kernels import Kernel
from fitlimits.gp.solvers.interface import Solver
from fitlimits.gp.solvers.kernel_rows import fill_kernel
from fitlimits.gp.solvers.tiles import TILE, Matrix, eliminate, products
from fitlimits.jit.arrays import Rows
from fitlimits.jit.batches import run
from fitlimits.jit.lanes import Variable, fill, fma, largest, where
from fitlimits.jit.tracing import Index, loop


@dataclass
class Cholesky(Solver):
    """The solver for inputs `x`, datasets × points × dimensions.

    It takes one lengthscale, or one for each dimension. With a `basis` (points × terms), whose
    columns must be independent over each problem's points, y stands for its residual y − Bβ.
    """

    x: np.ndarray
    basis: np.ndarray | None = None

    def __post_init__(self) -> None:
        self.x = np.broadcast_to(self.x, (*self.y.shape, self.x.shape[-1])).astype(float, order="C")
        self._basis = np.empty((self.y.shape[1], 0)) if self.basis is None else self.basis
        if len(self._basis) != self.y.shape[1]:
            raise ValueError("the basis must have a row for each point")

    def _rows(
        self, dataset: np.ndarray, n: np.ndarray, lengthscales: np.ndarray, ratio: np.ndarray
    ) -> np.ndarray:
        _, points, dimensions = self.x.shape
        each = np.broadcast_to(lengthscales, (dimensions, len(n)))
        problems, size = [dataset * points, n, ratio, *each], points + TILE
        terms = self._basis.shape[1]
        work = (3 * size + TILE + terms + dimensions + 1) * (size + 1)
        shared: list[Any] = [self.x, self.y, terms, self._basis]
        options = self.kernel, dimensions
        rows = run(_solve, options, problems, shared, results=4 + 2 * dimensions, work=work)
        if len(lengthscales) == dimensions:
            return rows
        return np.vstack([rows[:2], sum(np.split(rows[2:-2], dimensions)), rows[-2:]])


def _solve(
    kernel: Kernel, dimensions: int, problem: Rows, result: Rows, work: Rows, *shared: Any
) -> None:
    """Write the rows of `Solver._rows` for one problem in each lane; see `jit.batches.run`.

    `problem` has the dataset's offset, n, the noise ratio and the lengthscales. With D = ∂C/∂θ, the
    derivatives of the two terms are −αᵀDα and tr(C⁻¹D).
    """
    x, y, terms, basis = shared
    offset, n, ratio, *lengthscales = (problem[row] for row in range(3 + dimensions))
    precisions = [1 / lengthscale**2 for lengthscale in lengthscales]
    points = largest(n)
    size = (points + TILE - 1) // TILE * TILE
    # The odd width spreads a column over the cache. Below C come y and B, in whole tiles of rows.
    matrix, rows = Matrix(work, size + 1), (terms + TILE) // TILE * TILE
    z, upper, slope = matrix[size], matrix + size + rows, matrix + 2 * size + rows
    alpha, inputs = slope[size], [slope[size + 1 + k] for k in range(dimensions)]

    x, y = x.starting_at(offset * dimensions), y.starting_at(offset)
    for i in loop(0, size):
        point = i.clip(0, points - 1)
        here = [x[point * dimensions + k] for k in range(dimensions)]
        for column, value in zip(inputs, here, strict=True):
            column[i] = value
        z[i] = where(i < n, y[point], 0.0)
        for row in loop(1, rows):
            matrix[size + row][i] = 0.0
        for term in loop(0, terms):
            matrix[size + 1 + term][i] = where(i < n, basis[point * terms + term], 0.0)
        for j in loop(i // TILE * TILE, size):
            upper[i][j] = 0.0
        matrix[i][i], upper[i][i] = where(i < n, 1 + ratio**2, 1.0), 1.0
        for j in loop(0, i):
            r2 = fill(0.0)
            for column, value, precision in zip(inputs, here, precisions, strict=True):
                r2 = fma((value - column[j]) ** 2, precision, r2)
            matrix[i][j] = r2
        fill_kernel(kernel, matrix[i], slope[i], i, used=i < n)

    result[1] = eliminate(matrix, size, rows)
    _remove_mean(matrix + size, terms, points)
    for top in loop(0, size, TILE):  # the lower triangle of C⁻¹ takes the place of L
        for left in loop(0, top + 1, TILE):
            for (a, b), total in products(upper + top, upper + left, top, size).items():
                matrix[top + a][left + b] = total

    quadratic, outer, trace = Variable(), Variable(), Variable()
    for i in loop(0, points):
        total = Variable()
        for j in loop(i, points):
            total.set(fma(upper[i][j], z[j], total))
        alpha[i] = total
        quadratic.set(fma(z[i], z[i], quadratic))
        outer.set(fma(total, total, outer))
        trace.set(trace + where(i < n, matrix[i][i], 0.0))
    result[0] = quadratic
    for k, sums in enumerate(_slope_sums(inputs, slope, alpha, matrix, points)):
        factor = 2 * precisions[k]
        result[2 * k + 2], result[2 * k + 3] = -factor * sums[0], factor * sums[1]
    result[2 * dimensions + 2] = -2 * ratio**2 * outer
    result[2 * dimensions + 3] = 2 * ratio**2 * trace


def _remove_mean(white: Matrix, terms: Index, points: Index) -> None:
    """Make row 0 orthogonal to the next `terms` rows, by modified Gram–Schmidt from the last up."""
    for done in loop(0, terms):
        pivot, norm = white[terms - done], Variable()
        for i in loop(0, points):
            norm.set(fma(pivot[i], pivot[i], norm))
        for row in loop(0, terms - done):
            product = Variable()
            for i in loop(0, points):
                product.set(fma(white[row][i], pivot[i], product))
            coefficient = product / norm
            for i in loop(0, points):
                white[row][i] -= coefficient * pivot[i]


def _slope_sums(
    inputs: list[Rows], slope: Matrix, alpha: Rows, inverse: Matrix, points: Index
) -> list[tuple[Variable, Variable]]:
    """Sum ααᵀ and C⁻¹ below the diagonal, weighted by the slope and each squared difference."""
    totals = [(Variable(), Variable()) for _ in inputs]
    for i in loop(1, points):
        here, own = [column[i] for column in inputs], alpha[i]
        for j in loop(0, i):
            weighted = slope[i][j] * alpha[j] * own, slope[i][j] * inverse[i][j]
            for column, value, pair in zip(inputs, here, totals, strict=True):
                square = (value - column[j]) ** 2
                for total, entry in zip(pair, weighted, strict=True):
                    total.set(fma(entry, square, total))
    return totals
