"""log p(drawn | given), when each curve is one draw from a GP that has seen the given points.

A *position* is what the search moves: the logs of the given and the drawn points' noise, as ratios
to the signal sd, and then the logs of the family's own parameters. At each position the best mean,
slope and signal variance have a closed form. *Parameters* are those three and then the position.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fitlimits.gp.process import conditional
from fitlimits.human_kernel.families import Family
from fitlimits.human_kernel.solver import SUMS, Sums, layout, solve
from fitlimits.jit.batches import new_scratch, run

MEAN, SLOPE, VARIANCE, GIVEN_NOISE, NOISE, OWN = range(6)  # places among the parameters
NOBODY = -1  # as the block that is left out
MIDDLE = 0.5  # of x, on the standard scale


@dataclass(frozen=True)
class Curve:
    """One person's points in one task. The first `given` were shown, and they drew the rest."""

    person: int
    x: np.ndarray
    y: np.ndarray
    given: int

    @property
    def design(self) -> tuple[int, bytes]:
        """Return what curves must have in common to share one factorisation."""
        return self.given, self.x.tobytes()

    @property
    def pivot(self) -> tuple[float, float]:
        """Return the centre of the given points, or else the middle of the standard scale."""
        given = slice(self.given)
        return (self.x[given].mean(), self.y[given].mean()) if self.given else (MIDDLE, 0.0)

    def from_pivot(self) -> "Curve":
        """Return the curve with x and y measured from its pivot."""
        x, y = self.pivot
        return replace(self, x=self.x - x, y=self.y - y)


def by_design(curves: Sequence[Curve]) -> list[list[Curve]]:
    """Group the curves that have the same inputs."""
    designs: dict[tuple[int, bytes], list[Curve]] = {}
    for curve in curves:
        designs.setdefault(curve.design, []).append(curve)
    return list(designs.values())


class ConditionalLikelihood:
    """The likelihood of some curves, at many positions at once (a column each).

    People number from 0, and are dealt into `blocks` in turn. Each position may leave one out.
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
        """Return the log likelihoods, their gradients in the positions, and the parameters."""
        rows, size = self._solve(positions, left_out, True), len(positions)
        gradient, kept = rows[:size], Sums(*rows[size : size + SUMS])
        best = kept.best(self._family.linear)
        return kept.log_likelihood(*best), gradient, np.concatenate([best, positions])

    def values(self, positions: np.ndarray, left_out: np.ndarray) -> np.ndarray:
        """Return the log likelihoods alone, which is quicker."""
        kept = Sums(*self._solve(positions, left_out, False)[len(positions) :][:SUMS])
        return kept.log_likelihood(*kept.best(self._family.linear))

    def sums(self, positions: np.ndarray) -> np.ndarray:
        """Return the fields of `Sums` × blocks × positions."""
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
    """Draw new y (count × drawn points) at the inputs of `like`, given its given points."""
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
