"""The likelihood of a Matérn kernel at any inputs of one dimension, in O(n)."""

from dataclasses import dataclass

import numpy as np

from fitlimits.gp.kernels import Kernel
from fitlimits.gp.solvers.interface import Solver
from fitlimits.gp.solvers.state_space import Filter
from fitlimits.jit.arrays import Rows, Table
from fitlimits.jit.batches import run
from fitlimits.jit.duals import Dual
from fitlimits.jit.lanes import largest
from fitlimits.jit.tracing import loop


@dataclass
class Kalman(Solver):
    """The solver for inputs `x` (datasets × points), in any order and with any repeats."""

    x: np.ndarray

    def __post_init__(self) -> None:
        # The filter walks from left to right, and passes over points outside the prefix.
        x = np.broadcast_to(self.x, self.y.shape)
        order = np.argsort(x, axis=1, kind="stable")
        x, y = (np.take_along_axis(values, order, 1) for values in (x, self.y))
        self._sorted = np.stack([np.diff(x, prepend=x[:, :1]), y, order], axis=-1, dtype=float)
        self._steps = np.maximum.accumulate(np.argsort(order, axis=1), axis=1) + 1

    def _rows(
        self, dataset: np.ndarray, n: np.ndarray, lengthscales: np.ndarray, ratio: np.ndarray
    ) -> np.ndarray:
        (lengthscale,), first = lengthscales, dataset * self.y.shape[1]
        problems = [3 * first, n, self._steps.take(first + n - 1), lengthscale, ratio]
        return run(_solve, (self.kernel,), problems, [self._sorted], results=6)


def _solve(kernel: Kernel, problem: Rows, result: Rows, _: Rows, data: Table) -> None:
    """Write the rows of `Solver._rows` for one problem in each lane; see `jit.batches.run`.

    `data` has three floats for each point, in order of x: the gap from the point before, y, and the
    point's index in the dataset. It belongs to the prefix if that index is under n.
    """
    offset, n, steps, lengthscale, ratio = (problem[row] for row in range(5))
    series, noise = data.starting_at(offset), Dual(ratio**2, by_second=2 * ratio**2)
    state = Filter(kernel, 1, lengthscale)
    for step in loop(0, largest(steps)):
        gap, y, index = (series[3 * step + part] for part in range(3))
        state.predict(gap)
        state.update([y], noise, included=index < n)
    quadratic, log_determinant = state.products().item(), state.log_determinant()
    for row, pair in enumerate(zip(quadratic.parts(), log_determinant.parts(), strict=True)):
        result[2 * row], result[2 * row + 1] = pair
