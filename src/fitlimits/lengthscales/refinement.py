"""Log likelihoods along one parameter, on grids that refine themselves.

`slices` is always an array of parts × nodes × series. Its first two parts are log likelihoods, with
the other parameters at their best and integrated out. Pairs follow, one for each of those other
parameters: its best value and its posterior mean.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.interpolate import CubicSpline

TOLERANCE = 0.05  # in a likelihood, as a share of its peak
NEGLIGIBLE = 30  # a log likelihood this far below the highest needs no accuracy
CELLS = 6  # into which a spline divides each gap


@dataclass(frozen=True)
class Line:
    """Slices at rising nodes, for series of `n` points."""

    nodes: np.ndarray
    slices: np.ndarray
    n: int

    @classmethod
    def refined(
        cls,
        evaluate: Callable[[np.ndarray, np.ndarray], np.ndarray],
        nodes: np.ndarray,
        n: int,
        top: np.ndarray,
    ) -> Self:
        """Halve each gap in which a spline is in doubt and any series' likelihood may be high.

        `top` is each series' highest log likelihood so far, on this line or elsewhere. `evaluate`
        takes new nodes and that, and returns their slices.
        """
        line = cls(nodes, evaluate(nodes, top), n)
        # Peaks narrow as 1/√n. Without a finest gap, a corner would be refined for ever.
        while (wide := np.diff(line.nodes) > 0.6 / np.sqrt(n)).any():
            top = np.maximum(top, line.slices[0].max(0))
            new = (line.nodes[1:] + line.nodes[:-1])[wide & line._doubtful(top)] / 2
            if not len(new):
                break
            nodes, order = np.unique(np.append(line.nodes, new), return_index=True)
            line = cls(nodes, np.concatenate([line.slices, evaluate(new, top)], 1)[:, order], n)
        return line

    def between(self, values: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Interpolate log likelihoods (nodes × series) at other points."""
        if values.shape[1] <= len(self.nodes):
            return CubicSpline(self.nodes, self._depths(values))(points) + values.max(0)
        weights = CubicSpline(self.nodes, np.eye(len(self.nodes)))(points)  # one spline for all
        return weights @ self._depths(values) + values.max(0)

    def cells(self, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the edges of fine cells between `ends`, and the log marginal likelihood's mass."""
        edges, marginal = _divided(np.unique(self.nodes.clip(*ends))), self.slices[1]
        heights = self.between(marginal, (edges[1:] + edges[:-1]) / 2)
        return edges, heights + np.log(np.diff(edges))[:, None]

    def collapsed(self, ends: np.ndarray) -> np.ndarray:
        """Maximise over the line, and integrate between `ends`. Return parts × series."""
        fine, profile = _divided(self.nodes), self.slices[0]
        best, height = peak(fine, self.between(profile, fine))
        edges, log_mass = self.cells(ends)
        weights, total = normalised(log_mass)
        mean = (edges[1:] + edges[:-1]) / 2 @ weights
        others = [self.at((best, mean)[part % 2], part) for part in range(2, len(self.slices))]
        return np.array([height, total, *others, best, mean])

    def at(self, points: np.ndarray, part: int) -> np.ndarray:
        """Return a part of the slices at the node nearest to each series' own point."""
        nearest = np.searchsorted((self.nodes[1:] + self.nodes[:-1]) / 2, points)
        return self.slices[part, nearest, np.arange(len(points))]

    def _depths(self, values: np.ndarray) -> np.ndarray:
        """Subtract the highest node, and flatten depths beyond n, beside which a spline rings."""
        scale = 100 + self.n
        return scale * np.arcsinh((values - values.max(0)) / scale)

    def _doubtful(self, top: np.ndarray) -> np.ndarray:
        gaps, count = np.diff(self.nodes), len(top)
        spline = CubicSpline(self.nodes, self._depths(np.hstack([*self.slices[:2]])))
        doubt = 0.4 * np.abs(spline.c[0]) * gaps[:, None] ** 3  # how far a parabola would differ
        heights = [spline(self.nodes[:-1] + share * gaps) for share in (0, 0.5, 1)]
        hope = np.max(heights, axis=0) + 3 * doubt
        matters = hope[:, :count].max(0) + self.slices[0].max(0) > top - NEGLIGIBLE
        return (np.tile(matters, 2) * doubt * np.exp(hope.clip(-50, 0))).max(1) > TOLERANCE


def _divided(nodes: np.ndarray) -> np.ndarray:
    return np.interp(np.arange(CELLS * (len(nodes) - 1) + 1) / CELLS, np.arange(len(nodes)), nodes)


def normalised(log_mass: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return weights that sum to 1 along the first axis, and the log of the total mass."""
    top = log_mass.max(0)
    weights = log_mass - top
    np.exp(weights.clip(-100, None, out=weights), out=weights)  # subnormal numbers are slow
    total = weights.sum(0)
    weights *= 1 / total
    return weights, top + np.log(total)


def peak(nodes: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return where the values peak along their first axis, and how high, by a local parabola."""
    best = values.argmax(0)
    middle = best.clip(1, len(nodes) - 2)
    left, centre, right = around = np.take_along_axis(values, np.add.outer([-1, 0, 1], middle), 0)
    before, after = nodes[middle] - nodes[middle - 1], nodes[middle + 1] - nodes[middle]
    rise, fall = (centre - left) / before, (right - centre) / after
    bend = (fall - rise) / (before + after)
    slope = rise + bend * before
    offset = np.where(best == middle, slope, 0) / np.maximum(-2 * bend, 1e-300)
    return nodes[best] + offset, around.max(0) + slope * offset / 2
