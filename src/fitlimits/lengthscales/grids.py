"""Maximise and integrate log likelihoods along one parameter, on a grid that refines itself.

A *slice* summarises the likelihood at one value of that parameter. Slices are held as an array of
shape (parts, nodes, series), where a node is a grid point. Part 0 is the profile log likelihood,
with the other parameters at their maximum, and part 1 the marginal, with them integrated out. A
pair of parts follows for each of those other parameters: its maximiser and its posterior mean.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.interpolate import CubicSpline

TOLERANCE = 0.05  # the interpolation error allowed in a likelihood, as a share of its maximum
NEGLIGIBLE = 30  # a log likelihood this far below the highest needs no accuracy
BINS = 6  # between two nodes, in which a spline is integrated by the midpoint rule


@dataclass(frozen=True)
class Grid:
    """The `slices` at rising `nodes`, for series of `n` points."""

    nodes: np.ndarray
    slices: np.ndarray
    n: int

    @classmethod
    def refined(
        cls,
        evaluate: Callable[[np.ndarray, np.ndarray], np.ndarray],
        nodes: np.ndarray,
        n: int,
        highest: np.ndarray,
    ) -> Self:
        """Bisect each gap in which interpolation is inaccurate and a likelihood may be high.

        Args:
            evaluate: Takes new nodes and `highest`, and returns the slices there.
            nodes: The first grid.
            n: The number of points in a series.
            highest: Each series' highest log likelihood so far, on this grid or elsewhere.
        """
        grid = cls(nodes, evaluate(nodes, highest), n)
        # Peaks narrow as 1/√n. Without a finest gap, a corner would be refined for ever.
        while (wide := np.diff(grid.nodes) > 0.6 / np.sqrt(n)).any():
            highest = np.maximum(highest, grid.slices[0].max(0))
            new = (grid.nodes[1:] + grid.nodes[:-1])[wide & grid._inaccurate(highest)] / 2
            if not len(new):
                break
            nodes, order = np.unique(np.append(grid.nodes, new), return_index=True)
            grid = cls(nodes, np.concatenate([grid.slices, evaluate(new, highest)], 1)[:, order], n)
        return grid

    def interpolate(self, values: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Return log likelihoods, given as (nodes, series), at other `points`, by cubic spline."""
        if values.shape[1] <= len(self.nodes):
            return CubicSpline(self.nodes, self._compressed(values))(points) + values.max(0)
        weights = CubicSpline(self.nodes, np.eye(len(self.nodes)))(points)  # one spline for all
        return weights @ self._compressed(values) + values.max(0)

    def bins(self, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the edges of fine bins between the two `ends`, and the log mass (bins, series).

        A bin's mass is the integral of the marginal likelihood over it.
        """
        edges, marginal = _subdivided(np.unique(self.nodes.clip(*ends))), self.slices[1]
        log_density = self.interpolate(marginal, (edges[1:] + edges[:-1]) / 2)
        return edges, log_density + np.log(np.diff(edges))[:, None]

    def eliminated(self, ends: np.ndarray) -> np.ndarray:
        """Apply `eliminated` to the slices, interpolated on a finer grid."""
        fine = _subdivided(self.nodes)
        logs = [self.interpolate(part, fine) for part in self.slices[:2]]
        return eliminated(fine, np.vstack([logs, self.slices[2:, self.nearest(fine)]]), ends)

    def nearest(self, points: np.ndarray) -> np.ndarray:
        """Return the index of the node nearest to each of the `points`."""
        return np.searchsorted((self.nodes[1:] + self.nodes[:-1]) / 2, points)

    def _compressed(self, values: np.ndarray) -> np.ndarray:
        """Subtract the maximum of the log likelihoods, and compress very low ones by asinh.

        A spline would oscillate beside a steep fall, and values so low have no weight anyway.
        """
        scale = 100 + self.n
        return scale * np.arcsinh((values - values.max(0)) / scale)

    def _inaccurate(self, highest: np.ndarray) -> np.ndarray:
        """Return whether each gap's estimated error exceeds TOLERANCE for any series."""
        gaps, count = np.diff(self.nodes), len(highest)
        spline = CubicSpline(self.nodes, self._compressed(np.hstack([*self.slices[:2]])))
        error = 0.4 * np.abs(spline.c[0]) * gaps[:, None] ** 3  # how far a parabola would differ
        values = [spline(self.nodes[:-1] + share * gaps) for share in (0, 0.5, 1)]
        upper = np.max(values, axis=0) + 3 * error
        matters = upper[:, :count].max(0) + self.slices[0].max(0) > highest - NEGLIGIBLE
        return (np.tile(matters, 2) * error * np.exp(upper.clip(-50, 0))).max(1) > TOLERANCE


def eliminated(nodes: np.ndarray, slices: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Maximise over a parameter, and integrate it under a flat prior between two of the `nodes`.

    The result is one slice, (parts + 2, series), whose parts 2 and 3 describe this parameter.
    """
    inside = slice(*np.searchsorted(nodes, np.add(ends, [-1e-9, 1e-9])))
    widths = np.convolve(np.diff(nodes[inside]), [0.5, 0.5])  # the trapezoidal rule
    weights, marginal = normalised(slices[1][inside] + np.log(widths)[:, None])
    (best, profile), others = peak(nodes, slices[0]), []
    if len(slices) > 2:
        at_best = np.take_along_axis(slices[2], slices[0].argmax(0)[None], 0)[0]
        others = [at_best, (weights * slices[3][inside]).sum(0)]
    return np.array([profile, marginal, best, nodes[inside] @ weights, *others])


def _subdivided(nodes: np.ndarray) -> np.ndarray:
    return np.interp(np.arange(BINS * (len(nodes) - 1) + 1) / BINS, np.arange(len(nodes)), nodes)


def normalised(log_mass: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return weights that sum to 1 along the first axis, and the log of the total mass."""
    largest = log_mass.max(0)
    weights = log_mass - largest
    np.exp(weights.clip(-100, None, out=weights), out=weights)  # subnormal numbers are slow
    total = weights.sum(0)
    weights *= 1 / total
    return weights, largest + np.log(total)


def peak(nodes: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the maximiser and the maximum of `values` (nodes, …), by parabolic interpolation."""
    best = values.argmax(0)
    middle = best.clip(1, len(nodes) - 2)
    left, centre, right = around = np.take_along_axis(values, np.add.outer([-1, 0, 1], middle), 0)
    before, after = nodes[middle] - nodes[middle - 1], nodes[middle + 1] - nodes[middle]
    rise, fall = (centre - left) / before, (right - centre) / after
    half_curvature = (fall - rise) / (before + after)
    derivative = rise + half_curvature * before
    offset = np.where(best == middle, derivative, 0) / np.maximum(-2 * half_curvature, 1e-300)
    return nodes[best] + offset, around.max(0) + derivative * offset / 2
