"""Cholesky's elimination for compiled code, with a matrix in each lane.

Nearly all the work is in products of rows. They are taken TILE × TILE at a time, so that their sums
stay in registers, and every size is a multiple of TILE.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from fitlimits.gp.solvers.batches import Rows
from fitlimits.gp.solvers.lanes import WIDTH, Lanes, LogSum, Variable, fma
from fitlimits.gp.solvers.tracing import Index, loop

TILE = 4 if WIDTH == 8 else 3  # AVX-512 has 32 registers, and AVX2 has 16
_CELLS = list(product(range(TILE), range(TILE)))
_Tile = dict[tuple[int, int], Lanes]


@dataclass(frozen=True)
class Matrix:
    """Rows of vectors, so that ``matrix[i][j]`` is an entry. `matrix + i` starts at row i."""

    first: Rows
    width: Index

    def __getitem__(self, row: Index | int) -> Rows:
        return self.first + self.width * row

    def __add__(self, rows: Index | int) -> "Matrix":
        return Matrix(self[rows], self.width)


def eliminate(matrix: Matrix, size: Index, rows: Index | int = TILE) -> Lanes:
    """Turn C = LLᵀ, yᵀ and I, one under another, into L, (L⁻¹y)ᵀ and L⁻ᵀ; return log det C.

    C has `size` rows and yᵀ has `rows`. Only the lower triangle of C is read, and of I only the
    tiles on and above the diagonal. L's tiles on the diagonal are used at once,
    and not stored.
    """
    log_determinant, identity = LogSum(), size + rows
    for left in loop(0, size, TILE):
        pivots, scales = matrix + left, []
        sums = products(pivots, pivots, 0, left)
        corner: _Tile = {}
        for a, b in ((a, b) for a, b in _CELLS if b <= a):
            rest = pivots[a][left + b] - sums[a, b]
            for k in range(b):
                rest = fma(-corner[a, k], corner[b, k], rest)
            if a == b:
                log_determinant.add(rest)
                scales.append(1 / np.sqrt(rest))
            corner[a, b] = rest * scales[b]

        # Row r of the identity is zero before column r, so those past this tile are left alone.
        for top in loop(left + TILE, identity + left + TILE, TILE):
            band = matrix + top
            tile: _Tile = {}
            sums = products(band, pivots, (top - identity).clip(0, left), left)
            for a, b in _CELLS:
                rest = band[a][left + b] - sums[a, b]
                for k in range(b):
                    rest = fma(-tile[a, k], corner[b, k], rest)
                band[a][left + b] = tile[a, b] = rest * scales[b]
    return log_determinant.total()


def products(
    first: Matrix, second: Matrix, start: Index | int, stop: Index
) -> dict[tuple[int, int], Variable]:
    """Return Σₖ first[a][k]·second[b][k], for the first TILE rows of each."""
    sums = {cell: Variable() for cell in _CELLS}
    rows = [(first[a], second[a]) for a in range(TILE)]
    for k in loop(start, stop):
        ours, theirs = ([pair[side][k] for pair in rows] for side in (0, 1))
        for (a, b), total in sums.items():
            total.set(fma(ours[a], theirs[b], total))
    return sums
