"""log p(drawn | given), when each curve is one draw from a GP that has seen the given points.

Parameters are the mean, the log signal sd, the logs of the given and the drawn points' noise as
ratios to it, and then the family's own.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri

from fitlimits.gp.process import conditional
from fitlimits.human_kernel.families import Family

SHARED = 4  # parameters before the family's own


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


def by_design(curves: Sequence[Curve]) -> list[list[Curve]]:
    """Group the curves that have the same inputs."""
    designs: dict[tuple[int, bytes], list[Curve]] = {}
    for curve in curves:
        designs.setdefault(curve.design, []).append(curve)
    return list(designs.values())


class Likelihood:
    """The likelihood of some curves. The kernel is evaluated once at each distinct distance."""

    def __init__(self, curves: Sequence[Curve], family: Family) -> None:
        self._family, designs = family, by_design(curves)
        self.people = np.array([curve.person for design in designs for curve in design])
        gaps = [np.abs(design[0].x[:, None] - design[0].x).ravel() for design in designs]
        self._distances, self._index = np.unique(
            np.concatenate(gaps).round(12), return_inverse=True
        )
        ends = np.cumsum([0, *map(len, gaps)])
        self._blocks = [
            (slice(first, last), design[0].given, len(design[0].x), len(design))
            for design, first, last in zip(designs, ends, ends[1:], strict=False)
        ]
        # All y in one array, curve after curve, and likewise the cells on all the diagonals.
        ordered = [curve for design in designs for curve in design]
        self._y = np.concatenate([curve.y for curve in ordered])
        self._drawn = np.concatenate([np.arange(len(c.y)) >= c.given for c in ordered])
        self._starts = np.cumsum([0, *(len(curve.y) for curve in ordered[:-1])])
        diagonals = [np.arange(cells.start, cells.stop, n + 1) for cells, _, n, _ in self._blocks]
        self._diagonal = np.concatenate(
            [cells for cells, design in zip(diagonals, designs, strict=True) for _ in design]
        )
        self._noisy = [np.unique(self._diagonal[kind]) for kind in (~self._drawn, self._drawn)]

    def __call__(self, parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each curve's log likelihood, in the order of `people`, and their sum's gradient.

        With LLᵀ the covariance and z = L⁻¹(y − mean), the drawn rows of z and L are the
        conditional. Its derivative in the covariance is that of all points minus that of the given.
        """
        variance, noises = np.exp(2 * parameters[1]), np.exp(2 * parameters[2:SHARED])
        correlation, slopes = self._family.correlation(parameters[SHARED:], self._distances)
        cells = correlation[self._index]
        for diagonal, noise in zip(self._noisy, noises, strict=True):
            cells[diagonal] += noise
        cells *= variance

        residuals, first = self._y - parameters[0], 0
        parts = []
        for block, given, n, count in self._blocks:
            inverse = dtrtri(dpotrf(cells[block].reshape(n, n), 1)[0], 1, overwrite_c=True)[0]
            z = residuals[first : first + n * count].reshape(count, n).dot(inverse.T)
            first, rows = first + n * count, inverse[given:]
            pull = z[:, given:].dot(rows)  # K⁻¹(y − mean), less the given points' own
            # Only the symmetric part of these weights counts.
            weight = pull.T.dot(2 * z.dot(inverse) - pull) - count * rows.T.dot(rows)
            parts.append((inverse, weight, z, pull))

        inverse, weight, z, pull = (np.concatenate(part, None) for part in zip(*parts, strict=True))
        terms = np.log(inverse[self._diagonal] / np.sqrt(2 * np.pi)) - z**2 / 2
        by_noise = variance * noises * [weight[diagonal].sum() for diagonal in self._noisy]
        by_shape = variance / 2 * slopes @ np.bincount(self._index, weight)
        gradient = np.array([pull.sum(), weight @ cells, *by_noise, *by_shape])
        return np.add.reduceat(terms * self._drawn, self._starts), gradient


def draw_curves(
    family: Family, parameters: np.ndarray, like: Curve, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Draw new y (count × drawn points) at the inputs of `like`, given its given points."""
    n, given, mean = len(like.x), like.given, parameters[0]
    distances = np.abs(like.x[:, None] - like.x).ravel()
    noise = np.repeat(np.exp(2 * parameters[2:SHARED]), [given, n - given])
    matrix = family.correlation(parameters[SHARED:], distances)[0].reshape(n, n) + np.diag(noise)
    (seen, cross), (_, prior) = (np.hsplit(rows, [given]) for rows in np.vsplit(matrix, [given]))
    shift, covariance = conditional(np.linalg.cholesky(seen), like.y[:given] - mean, cross, prior)
    factor = np.exp(parameters[1]) * np.linalg.cholesky(covariance)
    return mean + shift + rng.standard_normal((count, n - given)) @ factor.T
