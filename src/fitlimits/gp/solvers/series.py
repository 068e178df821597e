"""Linear algebra in O(n) for one long series with a Matérn kernel of unit variance.

In each function `kernel` names a kernel that has states, `x` is flat, in any order and with any
repeats, and `columns` is points × columns. C is the kernel's matrix plus the noise variances, which
must be positive, and L is its Cholesky factor for x in rising order.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.solvers.state_space import Filter, symmetric
from fitlimits.jit.batches import Rows, run
from fitlimits.jit.duals import Dual, DualVariables, constants
from fitlimits.jit.lanes import fma
from fitlimits.jit.tracing import loop


def gram(
    kernel: str,
    x: ArrayLike,
    columns: ArrayLike,
    lengthscale: ArrayLike,
    ratio: ArrayLike,
    extra: ArrayLike | None = None,
    weight: ArrayLike = 1.0,
) -> tuple[np.ndarray, np.ndarray]:
    """Return log det C and BᵀC⁻¹B at many settings, where B is `columns`.

    The noise variance is ratio² + weight·extra, where `extra` is a known variance at each point.
    `lengthscale`, `ratio` and `weight` are numbers or flat arrays, with an entry for each setting.
    The results are settings, and settings × columns × columns.
    """
    series = _Series(kernel, x, 0.0 if extra is None else extra, columns)
    settings = np.broadcast_arrays(*np.atleast_1d(lengthscale, ratio, weight))
    count = series.count
    rows = run(_gram, (series.states, count), settings, series.shared, results=1 + count**2)
    return rows[0], rows[1:].T.reshape(-1, count, count)


def whiten(
    kernel: str, x: ArrayLike, lengthscale: float, noise: ArrayLike, columns: ArrayLike
) -> tuple[np.ndarray, float]:
    """Return L⁻¹·columns, which are the standardised errors of prediction, and log det C."""
    series = _Series(kernel, x, noise, columns)
    rows = series.each_column(_transform, lengthscale, False)
    return rows[:-1][series.places], float(rows[-1, 0])


def colour(
    kernel: str, x: ArrayLike, lengthscale: float, noise: ArrayLike, normals: ArrayLike
) -> np.ndarray:
    """Return L·normals, which turns each column of standard normals into a draw of the series."""
    series = _Series(kernel, x, noise, normals)
    return series.each_column(_transform, lengthscale, True)[:-1][series.places]


def smooth(
    kernel: str,
    x: ArrayLike,
    lengthscale: float,
    noise: ArrayLike,
    columns: ArrayLike,
    x_new: ArrayLike,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the noise-free function's mean at `x_new` given each column, and its variance."""
    seen, new = np.size(x), np.size(x_new)
    # A new input is one more point, with so much noise that it tells nothing.
    noise = np.append(np.broadcast_to(noise, seen), np.full(new, np.inf))
    series = _Series(kernel, np.append(x, x_new), noise, np.pad(columns, [(0, new), (0, 0)]))
    rows = series.each_column(_smooth, lengthscale, results=2, work=series.states + 1)
    places = series.places[seen:]
    return rows[2 * places], rows[2 * places + 1, 0].clip(0)


class _Series:
    """The checked arguments, in the order of rising x."""

    def __init__(self, kernel: str, x: ArrayLike, noise: ArrayLike, columns: ArrayLike) -> None:
        if (states := KERNELS[kernel].states) is None:
            raise ValueError(f"the {kernel} kernel has no Kalman filter")
        x, columns = np.asarray(x, dtype=float), np.asarray(columns, dtype=float)
        if x.ndim != 1 or columns.ndim != 2 or len(columns) != len(x) or not columns.size:
            raise ValueError("x must be flat, and columns must have a row for each x")
        noise = np.broadcast_to(noise, x.shape)
        self.states, self.count, self.places = states, columns.shape[1], np.arange(len(x))
        if (x[1:] < x[:-1]).any():
            order = np.argsort(x, kind="stable")
            x, noise, columns, self.places = x[order], noise[order], columns[order], order.argsort()
        self.shared: list[Any] = [len(x), np.diff(x, prepend=x[0]), noise, columns]

    def each_column(
        self, body: Any, lengthscale: float, *options: bool, results: int = 1, work: int = 0
    ) -> np.ndarray:
        """Run `body` with a column in each lane, and so many results and work rows a point."""
        points, problems = (
            len(self.places),
            [np.arange(self.count), np.full(self.count, lengthscale)],
        )
        sizes = {"results": results * points + 1, "work": work * points}
        return run(body, (self.states, *options), problems, [*self.shared, self.count], **sizes)


def _gram(states: int, count: int, problem: Rows, result: Rows, _: Rows, *shared: Any) -> None:
    points, gaps, extra, columns = shared
    state, floor, weight = Filter(states, count, problem[0]), problem[1] ** 2, problem[2]
    for i in loop(0, points):
        state.move(gaps[i])
        values = [columns[count * i + column] for column in range(count)]
        state.see(values, Dual(fma(weight, extra[i], floor)))
    result[0] = state.log_determinant().value
    for row, product in enumerate(state.products().flat):
        result[1 + row] = product.value


def _transform(states: int, draw: bool, problem: Rows, result: Rows, _: Rows, *shared: Any) -> None:
    points, gaps, noise, columns, count = shared
    column, state = columns.starting_at(problem[0]), Filter(states, 1, problem[1])
    for i in loop(0, points):
        state.move(gaps[i])
        mean, sd = state.means[-1, 0].value, np.sqrt(state.covariance[-1, -1].value + noise[i])
        value = fma(sd, column[count * i], mean) if draw else column[count * i]
        result[i] = value if draw else (value - mean) / sd
        state.see([value], Dual(noise[i]))
    result[points] = state.log_determinant().value


def _smooth(states: int, problem: Rows, result: Rows, work: Rows, *shared: Any) -> None:
    """Filter forwards, then correct each prediction backwards (Bryson and Frazier's smoother)."""
    points, gaps, noise, columns, count = shared
    column, state = columns.starting_at(problem[0]), Filter(states, 1, problem[1])
    for i in loop(0, points):
        state.move(gaps[i])
        for row, dual in enumerate([state.means[-1, 0], *state.covariance[-1]]):
            work[(states + 1) * i + row] = dual.value
        state.see([column[count * i]], Dual(noise[i]))

    # The slope and the curvature of the later points' log likelihood, in the predicted states.
    identity = constants(np.eye(states))
    last = identity[-1]
    later_slope, later_curvature = (
        DualVariables(np.full((states,) * k, Dual(0.0))) for k in (1, 2)
    )
    for back in loop(1, points + 1):
        i = points - back
        mean, *links = (Dual(work[(states + 1) * i + row]) for row in range(states + 1))
        link, precision = np.array(links), (links[-1] + Dual(noise[i])).reciprocal()
        kept = identity - np.outer(link * precision, last)
        slope = later_slope.get() @ kept + last * ((Dual(column[count * i]) - mean) * precision)
        curvature = kept.T @ later_curvature.get() @ kept + np.outer(last * precision, last)
        result[2 * i] = (mean + link @ slope).value
        result[2 * i + 1] = (links[-1] - link @ curvature @ link).value
        transition, _ = state.motion(gaps[i])
        later_slope.set(slope @ transition)
        later_curvature.set(symmetric(transition.T @ curvature @ transition))
