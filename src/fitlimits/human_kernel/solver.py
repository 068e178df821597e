"""The compiled conditional likelihood: sufficient statistics, the profiled mean, and the gradient.

Let C = LLᵀ be a design's covariance over the signal variance, with the given points first, and let
z = L⁻¹(y − line). Then log p(drawn | given) needs only the drawn points' entries of z and of L's
diagonal. Its gradient is that of log p(all points) less that of log p(given).

Each SIMD lane holds one position, and all lanes go through the same curves.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fitlimits.gp.solvers.tiles import PANEL, TILE, Matrix, eliminate, products
from fitlimits.human_kernel.families import Family
from fitlimits.jit.arrays import Rows, Table
from fitlimits.jit.lanes import Lanes, LogSum, Variable, fill, fma, largest, where
from fitlimits.jit.tracing import Index, loop, when

MEAN_LIMIT, SLOPE_LIMIT, SIGNAL_LIMITS = 30.0, 1e3, (1e-3, 1e2)  # in sds of y


class Sums(NamedTuple):
    """The sufficient statistics, each a sum over drawn points, so that those of curves add up.

    Attributes:
        points: The number of drawn points.
        log_precision: −Σ log Lᵢᵢ.
        y_y, y_one, y_x, one_one, one_x, x_x: The inner products of L⁻¹y, L⁻¹1 and L⁻¹x.
    """

    points: Any
    log_precision: Any
    y_y: Any
    y_one: Any
    y_x: Any
    one_one: Any
    one_x: Any
    x_x: Any

    def squares(self, mean: Any, slope: Any) -> Any:
        """Return Σ z², the generalised residual sum of squares about this line."""
        by_mean = mean * self.one_one + 2 * (slope * self.one_x - self.y_one)
        return self.y_y + mean * by_mean + slope * (slope * self.x_x - 2 * self.y_x)

    def best(self, linear: bool) -> tuple[Any, Any, Any]:
        """Return the maximum-likelihood mean, slope (0 unless `linear`) and signal variance."""
        per_x = 1 / (self.x_x + 1e-300) if linear else 0.0
        precision = np.maximum(self.one_one - self.one_x * per_x * self.one_x, 1e-200)
        mean = (self.y_one - self.one_x * per_x * self.y_x) / precision
        mean = np.minimum(np.maximum(mean, -MEAN_LIMIT), MEAN_LIMIT)
        slope = (self.y_x - mean * self.one_x) * per_x
        slope = np.minimum(np.maximum(slope, -SLOPE_LIMIT), SLOPE_LIMIT)
        variance = np.maximum(self.squares(mean, slope) / self.points, SIGNAL_LIMITS[0] ** 2)
        return mean, slope, np.minimum(variance, SIGNAL_LIMITS[1] ** 2)

    def log_likelihood(self, mean: Any, slope: Any, variance: Any) -> Any:
        """Return log p(drawn | given)."""
        spread = self.points * np.log(2 * np.pi * variance)
        return self.log_precision - (spread + self.squares(mean, slope) / variance) / 2


SUMS = len(Sums._fields)


def layout(points: np.ndarray, given: np.ndarray, curves: np.ndarray) -> tuple[np.ndarray, int]:
    """Return the fields of `_Design`, designs × 9, and the rows of scratch that `solve` needs.

    The arguments have each design's number of points, of given points and of curves.
    """
    size, rows = -(-points // TILE) * TILE, -(-(curves + 2) // TILE) * TILE
    shared_rows, entries = (2 * size * (2 * rows + 1)).max(), (2 * size + rows) * (size + 1)
    x, y, curve, work = (np.cumsum(n) - n for n in (points, points * curves, curves, entries))
    table = np.column_stack([points, given, curves, size, rows, x, y, curve, shared_rows + work])
    return table.astype(float), int(shared_rows + entries.sum())


@dataclass(frozen=True)
class _Design:
    """Curves with the same inputs. Its matrix stacks C; each yᵀ, 1ᵀ and xᵀ; and the identity.

    Attributes:
        points, given, curves: The numbers of points, of given points and of curves.
        size, rows: `points` and `curves` + 2, each rounded up to whole tiles.
        x, y, curve, work: Where its inputs, heights, blocks and scratch start in their arrays.
    """

    points: Index
    given: Index
    curves: Index
    size: Index
    rows: Index
    x: Index
    y: Index
    curve: Index
    work: Index

    def matrices(self, work: Rows) -> tuple[Matrix, Matrix, Matrix]:
        """Return the three parts of its matrix, which `eliminate` turns into L, zᵀ and L⁻ᵀ."""
        matrix = Matrix(work + self.work, self.size + 1)
        return matrix, matrix + self.size, matrix + self.size + self.rows


class _Steps:
    """The steps of `solve`, and the data that they share."""

    def __init__(self, family: Family, problem: Rows, work: Rows, *tables: Table) -> None:
        self.family, self.work = family, work
        self.x, self.y, self.blocks = tables
        self.left_out, self.noises = problem[0], (problem[1] ** 2, problem[2] ** 2)
        self.values = [problem[3 + k] for k in range(family.size)]

    def whiten(self, design: _Design, invert: Index) -> None:
        """Fill the design's matrix and factorise it. `invert` is 1 if L⁻ᵀ is needed, or else 0."""
        matrix, z, upper = design.matrices(self.work)
        # Given points set the height of a linear family's line, so its mean has no say there.
        level = 1 - fill(design.given.clip(0, 1)) if self.family.linear else 1.0
        for i in loop(0, design.size):
            for j in loop(i // TILE * TILE, design.size * invert):
                upper[i][j] = 0.0
            with when(i - design.points, ">=", 0):
                for j in loop(0, i):
                    matrix[i][j] = 0.0
            for row in loop(0, design.rows):
                z[row][i] = 0.0
            matrix[i][i] = upper[i][i] = 1.0
        for i in loop(0, design.points):
            here = self.x[design.x + i]
            for j in loop(0, i + 1):
                matrix[i][j] = self.family.covariance(self.values, here, self.x[design.x + j])[0]
            matrix[i][i] += where(fill(i) < design.given, *self.noises)
            for row in loop(0, design.curves):
                z[row][i] = self.y[design.y + row * design.points + i]
            z[design.curves][i], z[design.curves + 1][i] = level, here
        eliminate(matrix, design.size, design.rows, invert)

    def add_sums(self, design: _Design, by_block: Rows) -> None:
        """Add each curve's `Sums` to those of its block."""
        matrix, z, _ = design.matrices(self.work)
        logs = LogSum()
        for i in loop(design.given, design.points):
            logs.add(matrix[i][i])
        shared = [design.points - design.given, logs.total()]
        for row in loop(0, design.curves):
            totals = [Variable() for _ in range(SUMS - 2)]
            for i in loop(design.given, design.points):
                y, one, x = z[row][i], z[design.curves][i], z[design.curves + 1][i]
                pairs = (y, y), (y, one), (y, x), (one, one), (one, x), (x, x)
                for total, pair in zip(totals, pairs, strict=True):
                    total.set(fma(*pair, total))
            own = by_block + SUMS * largest(self.blocks[design.curve + row])
            for k, term in enumerate([*shared, *totals]):
                own[k] += term

    def is_kept(self, block: Lanes) -> Lanes:
        """Return 0 where this is the block that is left out, and else 1."""
        return np.minimum(abs(block - self.left_out), 1.0)

    def differentiate(self, design: _Design, mean: Lanes, slope: Lanes, variance: Any) -> None:
        """Overwrite L with 2·∂(log likelihood)/∂C.

        Let a and p be the given and the drawn points' parts of L⁻ᵀz. It is Σ p(p + a)ᵀ + apᵀ over
        the curves, less their number times the drawn points' part of L⁻ᵀL⁻¹.
        """
        (matrix, z, upper), included = design.matrices(self.work), Variable()
        for row in loop(0, design.curves):
            counts = self.is_kept(self.blocks[design.curve + row])
            included.set(included + counts)
            scale = counts / np.sqrt(variance)
            for i in loop(0, design.points):
                line = mean * z[design.curves][i] + slope * z[design.curves + 1][i]
                z[row][i] = (z[row][i] - line) * scale
        first = Matrix(self.work, 2 * design.rows + 1)
        second = first + design.size
        for top in loop(0, design.size, TILE):
            drawn = top.clip(design.given, design.size)
            for row in loop(0, design.curves, TILE):
                a = products(upper + top, z + row, top, design.given)
                p = products(upper + top, z + row, drawn, design.points)
                for entry in a:
                    ours, theirs = (
                        m[top + entry[0]] + 2 * (row + entry[1]) for m in (first, second)
                    )
                    ours[0], ours[1] = p[entry], a[entry]
                    theirs[0], theirs[1] = p[entry] + a[entry], p[entry]
        for panel in loop(0, design.size, PANEL):
            last = (panel + PANEL).clip(0, design.size)
            for left in loop(0, last, TILE):
                for top in loop(left.clip(panel, last), last, TILE):
                    drawn = top.clip(design.given, design.size)
                    outer = products(first + top, second + left, 0, 2 * design.curves)
                    inverse = products(upper + top, upper + left, drawn, design.points)
                    for entry in outer:
                        weight = outer[entry] - included * inverse[entry]
                        matrix[top + entry[0]][left + entry[1]] = weight

    def add_gradient(self, design: _Design, gradient: list[Variable]) -> None:
        """Add the design's part of the derivative in the log of each parameter."""
        (matrix, _, _), (by_given, by_drawn, *by_family) = design.matrices(self.work), gradient
        for i in loop(0, design.points):
            here, diagonal, given = self.x[design.x + i], matrix[i][i], fill(i) < design.given
            by_given.set(by_given + where(given, diagonal * self.noises[0], 0.0))
            by_drawn.set(by_drawn + where(given, 0.0, diagonal * self.noises[1]))
            matrix[i][i] = diagonal / 2  # every other entry stands for its mirror image too
            for j in loop(0, i + 1):
                derivatives = self.family.covariance(self.values, here, self.x[design.x + j])[1]
                for total, derivative in zip(by_family, derivatives, strict=True):
                    total.set(fma(matrix[i][j], derivative, total))


def solve(family: Family, problem: Rows, result: Rows, work: Rows, *shared: Any) -> None:
    """Compute the likelihood's parts at one position in each lane; see `jit.batches.run`.

    Args:
        family: The kernel's formula.
        problem: The block to leave out, the two noise ratios, and the family's values.
        result: Receives the gradient, the `Sums` of the kept blocks, and each block's own `Sums`.
        work: Scratch, of the size that `layout` returns.
        shared: The numbers of blocks and of designs; 1 if the gradient is wanted, or else 0; the
            table from `layout`; and the flat arrays of x, y and each curve's block.
    """
    blocks, designs, gradient_wanted, table, *data = shared
    steps = _Steps(family, problem, work, *data)
    gradient = [Variable() for _ in range(2 + family.size)]
    kept, by_block = result + len(gradient), result + len(gradient) + SUMS

    def read(number: Index) -> _Design:
        return _Design(*(largest(table[9 * number + k]) for k in range(9)))

    for k in loop(0, SUMS * (blocks + 1)):
        kept[k] = 0.0
    for number in loop(0, designs):
        design = read(number)
        steps.whiten(design, gradient_wanted)
        steps.add_sums(design, by_block)
    for block in loop(0, blocks):
        for k in loop(0, SUMS):
            kept[k] += steps.is_kept(fill(block)) * by_block[SUMS * block + k]
    best = Sums(*(kept[k] for k in range(SUMS))).best(family.linear)
    for number in loop(0, designs * gradient_wanted):
        design = read(number)
        steps.differentiate(design, *best)
        steps.add_gradient(design, gradient)
    for place, total in enumerate(gradient):
        result[place] = total
