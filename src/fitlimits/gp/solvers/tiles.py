"""A blocked Cholesky factorisation for compiled code, with one matrix in each SIMD lane.

Nearly all the work is in dot products of rows. They are taken TILE × TILE at a time, so that their
sums stay in registers, and every size is a multiple of TILE. A large matrix outgrows the cache, so
each band of TILE rows is multiplied by a whole PANEL of rows before the next band is fetched.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from fitlimits.jit.arrays import Rows
from fitlimits.jit.lanes import WIDTH, Lanes, LogSum, Variable, fma
from fitlimits.jit.tracing import Index, loop, when

TILE = 4 if WIDTH == 8 else 3  # AVX-512 has 32 registers, and AVX2 has 16
PANEL = 4 * TILE
_ENTRIES = list(product(range(TILE), range(TILE)))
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


def eliminate(
    matrix: Matrix, size: Index, rows: Index | int = TILE, invert: Index | int = 1
) -> Lanes:
    """Turn C = LLᵀ, yᵀ and I, one under another, into L, (L⁻¹y)ᵀ and L⁻ᵀ; return log det C.

    C has `size` rows and yᵀ has `rows`. Only the lower triangle of C is read, and of I only the
    tiles on and above the diagonal. L's diagonal is stored as its reciprocals. If `invert` is
    0 in place of 1, I is left alone.
    """
    log_determinant, identity = LogSum(), size + rows
    for first in loop(0, size, PANEL):
        last = (first + PANEL).clip(0, size)
        # Row r of the identity is zero before column r, so those past this panel are left alone.
        for top in loop(first, identity + last * invert, TILE):
            band, start = matrix + top, (top - identity).clip(0, last)
            for left in loop(start.clip(first, last), top.clip(first, last), TILE):
                _off_diagonal_tile(band, matrix + left, start, left)
            with when(top - last, "<", 0):
                _diagonal_tile(band, top, log_determinant)
    return log_determinant.total()


def _off_diagonal_tile(band: Matrix, pivots: Matrix, start: Index, left: Index) -> None:
    """Solve for the band's tile at column `left`. Its columns before `start` are zero."""
    tile: _Tile = {}
    sums = products(band, pivots, start, left)
    for a, b in _ENTRIES:
        rest = band[a][left + b] - sums[a, b]
        for k in range(b):
            rest = fma(-tile[a, k], pivots[b][left + k], rest)
        band[a][left + b] = tile[a, b] = rest * pivots[b][left + b]


def _diagonal_tile(band: Matrix, left: Index, log_determinant: LogSum) -> None:
    """Factorise the band's tile on the diagonal, and add its pivots to `log_determinant`."""
    tile: _Tile = {}
    sums = products(band, band, 0, left)
    for a, b in ((a, b) for a, b in _ENTRIES if b <= a):
        rest = band[a][left + b] - sums[a, b]
        for k in range(b):
            rest = fma(-tile[a, k], tile[b, k], rest)
        if a == b:
            log_determinant.add(rest)
        band[a][left + b] = tile[a, b] = 1 / np.sqrt(rest) if a == b else rest * tile[b, b]


def products(
    first: Matrix, second: Matrix, start: Index | int, stop: Index
) -> dict[tuple[int, int], Variable]:
    """Return Σₖ first[a][k]·second[b][k] over start ≤ k < stop, by (a, b), for a, b < TILE."""
    sums = {entry: Variable() for entry in _ENTRIES}
    rows = [(first[a], second[a]) for a in range(TILE)]
    for k in loop(start, stop):
        ours, theirs = ([pair[side][k] for pair in rows] for side in (0, 1))
        for (a, b), total in sums.items():
            total.set(fma(ours[a], theirs[b], total))
    return sums
