"""The series solver for points in several dimensions, of which some may be replicates.

Readings at one x share the function's value. So their precision-weighted mean carries all that they
say about it, and their deviations from that mean are independent noise. Only the matrix of the
distinct x is factorised, and the results are exactly those for all the readings.
"""

from typing import Any

import numpy as np

from fitlimits.gp.kernels import Kernel
from fitlimits.gp.solvers.dense import Dense
from fitlimits.gp.solvers.interface import Products, SeriesSolver
from fitlimits.gp.solvers.kernel_rows import fill_kernel
from fitlimits.gp.solvers.tiles import TILE, Matrix, eliminate
from fitlimits.jit.arrays import Rows
from fitlimits.jit.batches import run
from fitlimits.jit.lanes import Variable, fma
from fitlimits.jit.tracing import loop, when


class Scattered(SeriesSolver):
    """Cholesky's factorisation at the distinct inputs. Replicates must be next to each other.

    With replicates, L is another square root of C than the triangular one.
    """

    def __init__(
        self, kernel: Kernel, x: np.ndarray, errors: np.ndarray, basis: np.ndarray
    ) -> None:
        super().__init__(kernel, x, errors, basis)
        is_first = np.append(True, np.diff(x, axis=0).any(1))
        self._first, self._place = np.flatnonzero(is_first), is_first.cumsum() - 1
        self._distinct = Dense(kernel, x[is_first], errors[is_first], basis[is_first])

    def products(
        self, lengthscales: np.ndarray, floor: np.ndarray, weight: np.ndarray, y: np.ndarray
    ) -> Products:
        """Factorise C at each setting. Here `y` may also be settings × points × series."""
        y, terms = y.reshape(-1, *y.shape[-2:]), self.basis.shape[1]
        columns = np.concatenate([self.basis[None].repeat(len(y), 0), y], axis=2)
        # The noise is scale × shape. Without known errors, all the settings share one shape.
        scale, shape = floor, np.ones((1, len(self.x)))
        if self.errors.any():
            scale, shape = np.ones_like(floor), floor[:, None] + weight[:, None] * self.errors
        if len(self._first) == len(self.x):
            return self._compiled(lengthscales, scale[:, None] * shape, columns)
        pooled, means, deviations = self._split(shape, columns)
        between = self._compiled(lengthscales, scale[:, None] * pooled, means)
        within = Products.of(np.log(shape).sum(1) - np.log(pooled).sum(1), deviations, terms)
        repeats = len(self.x) - len(self._first)
        return Products(
            between.log_determinant + within.log_determinant + repeats * np.log(scale),
            between.basis + within.basis / scale[:, None, None],
            between.squares + within.squares / scale[:, None],
        )

    def whiten(self, lengthscale: np.ndarray, noise: np.ndarray, columns: np.ndarray) -> np.ndarray:
        pooled, means, deviations = self._split(noise, columns)
        white = self._distinct.whiten(lengthscale, pooled, means)[self._place]
        return deviations + np.sqrt(pooled[self._place] / noise)[:, None] * white

    def colour(self, lengthscale: np.ndarray, noise: np.ndarray, normals: np.ndarray) -> np.ndarray:
        sd = np.sqrt(noise)[:, None]
        pooled, means, deviations = self._split(noise, sd * normals)
        coloured = self._distinct.colour(lengthscale, pooled, means / np.sqrt(pooled)[:, None])
        return coloured[self._place] + sd * deviations

    def smooth(
        self, lengthscale: np.ndarray, noise: np.ndarray, columns: np.ndarray, x_new: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        pooled, means, _ = self._split(noise, columns)
        return self._distinct.smooth(lengthscale, pooled, means, x_new)

    def _split(self, noise: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the noise variance of each x's mean, the means, and the standardised deviations.

        `noise` is … × points, and `columns` is … × points × columns.
        """
        pooled = 1 / np.add.reduceat(1 / noise, self._first, axis=-1)
        shares = pooled[..., self._place] / noise
        means = np.add.reduceat(shares[..., None] * columns, self._first, axis=-2)
        return pooled, means, (columns - means[..., self._place, :]) / np.sqrt(noise)[..., None]

    def _compiled(
        self, lengthscales: np.ndarray, noise: np.ndarray, columns: np.ndarray
    ) -> Products:
        """Return the products at the distinct x. `columns` has one block, or one a setting."""
        x, (blocks, n, count) = self._distinct.x, columns.shape
        settings, dimensions = np.arange(len(noise)), x.shape[1]
        problems = [settings * dimensions, settings * n, settings % blocks * n * count]
        shared: list[Any] = [n, dimensions, count, x, 1 / lengthscales, noise, columns]
        work = (n + 2 * TILE + count + 1) * (n + TILE + 1) + n * dimensions
        rows = run(_whiten, (self.kernel,), problems, shared, results=1 + n * count, work=work)
        white = np.ascontiguousarray(rows[1:].T).reshape(-1, n, count)
        return Products.of(rows[0], white, self.basis.shape[1])


def _whiten(kernel: Kernel, problem: Rows, result: Rows, work: Rows, *shared: Any) -> None:
    """Write log det C and then L⁻¹·columns, for one setting in each lane; see `jit.batches.run`.

    `problem` has the setting's offsets into the inverse lengthscales, the noise and the columns.
    """
    n, dimensions, count, x, *tables = shared
    inverse, noise, columns = (table.starting_at(problem[k]) for k, table in enumerate(tables))
    size, rows = (n + TILE - 1) // TILE * TILE, (count + TILE - 1) // TILE * TILE
    matrix = Matrix(work, size + 1)
    slopes, scaled = matrix[size + rows], Matrix(matrix[size + rows + 1], dimensions)
    for k in loop(0, dimensions):
        factor = inverse[k]
        for i in loop(0, n):
            scaled[i][k] = x[i * dimensions + k] * factor
    for i in loop(n, size + rows):  # the padding is the identity, which changes no sum
        for j in loop(0, size):
            matrix[i][j] = 0.0
        with when(i - size, "<", 0):
            matrix[i][i] = 1.0
    for i in loop(0, n):
        for j in loop(0, i):
            r2 = Variable()
            for k in loop(0, dimensions):
                gap = scaled[i][k] - scaled[j][k]
                r2.set(fma(gap, gap, r2))
            matrix[i][j] = r2
        fill_kernel(kernel, matrix[i], slopes, i)
        matrix[i][i] = 1 + noise[i]
        for column in loop(0, count):
            matrix[size + column][i] = columns[i * count + column]
    result[0] = eliminate(matrix, size, rows, invert=0)
    for i in loop(0, n):
        for column in loop(0, count):
            result[1 + i * count + column] = matrix[size + column][i]
