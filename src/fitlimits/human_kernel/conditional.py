"""The likelihood log p(drawn | given), when each curve is a draw from a conditioned GP.

A curve is y ~ N(mean + slope·x, σ²·(K + D)). K is the family's covariance and D is diagonal, with
one squared noise ratio for the given points and another for the drawn ones. The drawn points are
conditioned on the given ones, and the curves are independent.

Two vectors describe a fit, where θ stands for the family's own parameters:

    position   = [log(given_noise_sd / σ), log(noise_sd / σ), log θ₁, log θ₂, …]
    parameters = [mean, slope, σ², *position]

The optimiser moves only the position. At each position the best mean, slope and σ² have a closed
form, so they are profiled out.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fitlimits.gp.process import conditional
from fitlimits.human_kernel.families import Family
from fitlimits.human_kernel.solver import SUMS, Sums, layout, solve
from fitlimits.jit.batches import new_scratch, run

MEAN, SLOPE, VARIANCE, GIVEN_NOISE, NOISE, OWN = range(6)  # indices into the parameters
NOBODY = -1  # in place of a block of people to leave out
MIDDLE = 0.5  # of x, which runs from 0 to 1


@dataclass(frozen=True)
class Curve:
    """One drawing.

    Attributes:
        person: The number of the person who drew it, from 0.
        x: The inputs, of shape (points,), scaled so that all curves together span 0 to 1.
        y: The standardised heights, of the same shape.
        given: How many of the points, at the front, were shown. The person drew the rest.
    """

    person: int
    x: np.ndarray
    y: np.ndarray
    given: int

    @property
    def design(self) -> tuple[int, bytes]:
        """The inputs and the number given. Curves of one design share a Cholesky factor."""
        return self.given, self.x.tobytes()

    @property
    def pivot(self) -> tuple[float, float]:
        """The x and y about which a linear family's line turns: the mean of the given points."""
        given = slice(self.given)
        return (self.x[given].mean(), self.y[given].mean()) if self.given else (MIDDLE, 0.0)

    def from_pivot(self) -> "Curve":
        """Return the curve with x and y measured from its pivot."""
        x, y = self.pivot
        return replace(self, x=self.x - x, y=self.y - y)


def by_design(curves: Sequence[Curve]) -> list[list[Curve]]:
    """Return the curves in lists that each have one `Curve.design`."""
    designs: dict[tuple[int, bytes], list[Curve]] = {}
    for curve in curves:
        designs.setdefault(curve.design, []).append(curve)
    return list(designs.values())


class ConditionalLikelihood:
    """The profile log likelihood of some curves under one family, at many positions at once.

    Person p belongs to block p mod `blocks`. A block can be left out, for cross-validation or the
    jackknife. In the methods, `positions` is coordinates × count, and `left_out` has shape (count,)
    and holds the block that each position leaves out, or NOBODY.
    """

    def __init__(self, curves: Sequence[Curve], family: Family, blocks: int = 1) -> None:
        curves = [curve.from_pivot() for curve in curves] if family.linear else curves
        self._family, self._blocks, designs = family, blocks, by_design(curves)
        sizes = np.transpose([(len(d[0].x), d[0].given, len(d)) for d in designs])
        table, rows = layout(*sizes)
        self._work = new_scratch(rows)
        ordered = [curve for design in designs for curve in design]
        self._data = [
            table,
            np.concatenate([design[0].x for design in designs]),
            np.concatenate([curve.y for curve in ordered]),
            np.array([curve.person % blocks for curve in ordered], dtype=float),
        ]

    def __call__(
        self, positions: np.ndarray, left_out: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the log likelihoods, their gradients and the parameters.

        Their shapes are (count,), coordinates × count, and (3 + coordinates) × count.
        """
        rows, size = self._solve(positions, left_out, True), len(positions)
        gradient, kept = rows[:size], Sums(*rows[size : size + SUMS])
        best = kept.best(self._family.linear)
        return kept.log_likelihood(*best), gradient, np.concatenate([best, positions])

    def values(self, positions: np.ndarray, left_out: np.ndarray) -> np.ndarray:
        """Return the log likelihoods alone, which is quicker."""
        kept = Sums(*self._solve(positions, left_out, False)[len(positions) :][:SUMS])
        return kept.log_likelihood(*kept.best(self._family.linear))

    def sums(self, positions: np.ndarray) -> np.ndarray:
        """Return each block's sufficient statistics, as the fields of `Sums` × blocks × count."""
        rows = self._solve(positions, np.full(positions.shape[1], NOBODY), False)
        return rows[len(positions) + SUMS :].reshape(self._blocks, SUMS, -1).swapaxes(0, 1)

    def _solve(self, positions: np.ndarray, left_out: np.ndarray, gradient: bool) -> np.ndarray:
        designs, results = len(self._data[0]), len(positions) + SUMS * (1 + self._blocks)
        problems = [left_out, *np.exp(positions)]
        shared: list[Any] = [self._blocks, designs, int(gradient), *self._data]
        return run(solve, (self._family,), problems, shared, results=results, work=self._work)


def draw_curves(
    family: Family, parameters: np.ndarray, like: Curve, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Simulate people who continue the given points of the curve `like`, at its inputs.

    `parameters` is a flat array. The result is `count` × drawn points, with noise included.
    """
    x, given, line = like.x, like.given, np.full(len(like.x), parameters[MEAN])
    if family.linear:
        x = x - like.pivot[0]
        line = (like.pivot[1] if given else line) + parameters[SLOPE] * x
    noise = np.repeat(np.exp(2 * parameters[GIVEN_NOISE:OWN]), [given, len(x) - given])
    matrix = family.covariance(np.exp(parameters[OWN:]), x[:, None], x)[0] + np.diag(noise)
    (seen, cross), (_, prior) = (np.hsplit(rows, [given]) for rows in np.vsplit(matrix, [given]))
    residuals = like.y[:given] - line[:given]
    shift, covariance = conditional(np.linalg.cholesky(seen), residuals, cross, prior)
    factor = np.linalg.cholesky(parameters[VARIANCE] * covariance)
    return line[given:] + shift + rng.standard_normal((count, len(x) - given)) @ factor.T
