"""The series solver for a state-space kernel in one dimension: a Kalman filter and smoother."""

from typing import Any

import numpy as np

from fitlimits.gp.kernels import Kernel
from fitlimits.gp.solvers.interface import Products, SeriesSolver
from fitlimits.gp.solvers.state_space import Filter, symmetric
from fitlimits.jit.arrays import Rows
from fitlimits.jit.batches import run
from fitlimits.jit.duals import Dual, DualVariables, constants
from fitlimits.jit.lanes import fma
from fitlimits.jit.tracing import loop


class Filtered(SeriesSolver):
    """The Kalman filter and smoother. The kernel needs `states`, and every point some noise."""

    long = filtered = True

    def products(
        self, lengthscales: np.ndarray, floor: np.ndarray, weight: np.ndarray, y: np.ndarray
    ) -> Products:
        """Run the filter with a setting in each lane."""
        columns, terms = np.hstack([self.basis, y]), self.basis.shape[1]
        count, settings = columns.shape[1], [lengthscales[:, 0], floor, weight]
        shared = [*_series(self.x[:, 0], self.errors, columns), terms, count]
        results = 1 + terms * count + y.shape[1]
        work = results + count * ((self.kernel.states or 0) + 1)
        rows = run(_gram, (self.kernel,), settings, shared, results=results, work=work)
        basis, squares = np.split(rows[1:].T, [terms * count], axis=1)
        return Products(rows[0], basis.reshape(len(floor), terms, count), squares)

    def whiten(self, lengthscale: np.ndarray, noise: np.ndarray, columns: np.ndarray) -> np.ndarray:
        series = _series(self.x[:, 0], noise, columns)
        return self._each_column(_transform, lengthscale, series, False)

    def colour(self, lengthscale: np.ndarray, noise: np.ndarray, normals: np.ndarray) -> np.ndarray:
        series = _series(self.x[:, 0], noise, normals)
        return self._each_column(_transform, lengthscale, series, True)

    def smooth(
        self, lengthscale: np.ndarray, noise: np.ndarray, columns: np.ndarray, x_new: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        # A new input is one more point, with so much noise that it tells nothing.
        seen, new, x = len(self.x), len(x_new), np.append(self.x, x_new)
        noise = np.append(np.broadcast_to(noise, seen), np.full(new, np.inf))
        order = np.argsort(x, kind="stable")
        series = _series(x[order], noise[order], np.pad(columns, [(0, new), (0, 0)])[order])
        work = (self.kernel.states or 0) + 1
        rows = self._each_column(_smooth, lengthscale, series, results=2, work=work)
        places = order.argsort()[seen:]
        return rows[2 * places], rows[2 * places + 1, 0].clip(0)

    def _each_column(
        self,
        body: Any,
        lengthscale: np.ndarray,
        series: list[Any],
        *options: bool,
        results: int = 1,
        work: int = 0,
    ) -> np.ndarray:
        """Run `body` with a column in each lane, and so many result and work rows a point."""
        points, count = series[-1].shape
        problems = [np.arange(count), np.full(count, lengthscale)]
        sizes = {"results": results * points, "work": work * points}
        return run(body, (self.kernel, *options), problems, [*series, count], **sizes)


def _series(x: np.ndarray, noise: np.ndarray, columns: np.ndarray) -> list[Any]:
    """Return what the compiled functions share: the number of points, gaps, noise and columns."""
    gaps = np.diff(x, prepend=x[0])
    if (gaps < 0).any() or columns.ndim != 2 or len(columns) != len(x) or not columns.size:
        raise ValueError("x must be in rising order, and columns must have a row for each x")
    return [len(x), gaps, np.broadcast_to(noise, x.shape), columns]


def _gram(kernel: Kernel, problem: Rows, result: Rows, work: Rows, *shared: Any) -> None:
    """Write log det C, the Gram matrix's first `terms` rows, and the rest of its diagonal.

    The columns' states are kept in `work`, so that one compilation serves any number of them.
    """
    points, gaps, extra, columns, terms, count = shared
    state, states, sums = (
        Filter(kernel, 0, problem[0]),
        kernel.states or 0,
        count * (terms + 1) - terms,
    )
    errors, means = work + sums, work + (sums + count)
    for row in loop(0, sums + count * (states + 1)):
        work[row] = 0.0
    for i in loop(0, points):
        transition, noise = state.predict(gaps[i]), Dual(fma(problem[2], extra[i], problem[1]))
        precision = (state.covariance[-1, -1] + noise).reciprocal()
        gain = state.covariance[-1] * precision
        state.update([], noise)
        for column in loop(0, count):
            own = means + column * states
            predicted = transition @ np.array([Dual(own[k]) for k in range(states)])
            error = Dual(columns[count * i + column]) - predicted[-1]
            errors[column] = error.value
            for k, mean in enumerate(predicted + gain * error):
                own[k] = mean.value
        for term in loop(0, terms):
            products, weighted = work + term * count, errors[term] * precision.value
            for column in loop(0, count):
                products[column] = fma(weighted, errors[column], products[column])
        squares = work + (sums - count)
        for column in loop(terms, count):
            squares[column] = fma(errors[column] * precision.value, errors[column], squares[column])
    result[0] = state.log_determinant().value
    for row in loop(0, sums):
        result[1 + row] = work[row]


def _transform(
    kernel: Kernel, draw: bool, problem: Rows, result: Rows, _: Rows, *shared: Any
) -> None:
    """Write L·column if `draw`, and else L⁻¹·column."""
    points, gaps, noise, columns, count = shared
    column, state = columns.starting_at(problem[0]), Filter(kernel, 1, problem[1])
    for i in loop(0, points):
        state.predict(gaps[i])
        mean, sd = state.means[-1, 0].value, np.sqrt(state.covariance[-1, -1].value + noise[i])
        value = fma(sd, column[count * i], mean) if draw else column[count * i]
        result[i] = value if draw else (value - mean) / sd
        state.update([value], Dual(noise[i]))


def _smooth(kernel: Kernel, problem: Rows, result: Rows, work: Rows, *shared: Any) -> None:
    """Write the posterior mean and variance at each point, by the Bryson–Frazier smoother.

    The Kalman filter runs forwards, and a backward pass corrects each of its predictions.
    """
    points, gaps, noise, columns, count = shared
    column, state = columns.starting_at(problem[0]), Filter(kernel, 1, problem[1])
    states = kernel.states or 0
    for i in loop(0, points):
        state.predict(gaps[i])
        for row, dual in enumerate([state.means[-1, 0], *state.covariance[-1]]):
            work[(states + 1) * i + row] = dual.value
        state.update([column[count * i]], Dual(noise[i]))

    # The gradient and information of the later points' log likelihood, in the predicted states.
    identity = constants(np.eye(states))
    last = identity[-1]
    later_gradient, later_information = (
        DualVariables(np.full((states,) * k, Dual(0.0))) for k in (1, 2)
    )
    for back in loop(1, points + 1):
        i = points - back
        mean, *covariances = (Dual(work[(states + 1) * i + row]) for row in range(states + 1))
        cross_covariance, precision = (
            np.array(covariances),
            (covariances[-1] + Dual(noise[i])).reciprocal(),
        )
        kept = identity - np.outer(cross_covariance * precision, last)
        gradient = later_gradient.get() @ kept + last * (
            (Dual(column[count * i]) - mean) * precision
        )
        information = kept.T @ later_information.get() @ kept + np.outer(last * precision, last)
        result[2 * i] = (mean + cross_covariance @ gradient).value
        result[2 * i + 1] = (
            covariances[-1] - cross_covariance @ information @ cross_covariance
        ).value
        transition, _ = state.transition(gaps[i])
        later_gradient.set(gradient @ transition)
        later_information.set(symmetric(transition.T @ information @ transition))
