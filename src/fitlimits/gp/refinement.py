"""Log likelihoods along one parameter, on grids that refine themselves. Nodes are on axis 0."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from scipy.interpolate import CubicSpline

if TYPE_CHECKING:
    from fitlimits.gp.surfaces import Slices

TOLERANCE = 0.05  # in a likelihood, as a share of its peak


def refine(
    evaluate: Callable[[np.ndarray], "Slices"], nodes: np.ndarray, finest: float
) -> tuple[np.ndarray, "Slices"]:
    """Halve each gap wider than `finest` where a spline is in doubt and any series may be high."""
    slices = evaluate(nodes)
    while (gaps := np.diff(nodes)).max() > finest:
        values = np.hstack([slices.profile, slices.marginal])
        spline, middles = CubicSpline(nodes, values - values.max(0)), nodes[:-1] + gaps / 2
        doubt = 0.4 * np.abs(spline.c[0]) * gaps[:, None] ** 3  # how far a parabola would differ
        height = np.max([spline(at) for at in (nodes[:-1], middles, nodes[1:])], axis=0)
        error = doubt * np.exp(np.clip(height + 3 * doubt, -50, 0))
        new = middles[(error.max(1) > TOLERANCE) & (gaps > finest)]
        if not len(new):
            break
        nodes, order = np.unique(np.append(nodes, new), return_index=True)
        slices = type(slices)(*np.concatenate([slices, evaluate(new)], axis=1)[:, order])
    return nodes, slices


def peak(nodes: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return where the values peak, and how high, by a parabola through three nodes."""
    best = values.argmax(0)
    middle = best.clip(1, len(nodes) - 2)
    left, centre, right = around = np.take_along_axis(values, np.add.outer([-1, 0, 1], middle), 0)
    before, after = nodes[middle] - nodes[middle - 1], nodes[middle + 1] - nodes[middle]
    rise, fall = (centre - left) / before, (right - centre) / after
    bend = (fall - rise) / (before + after)
    slope = rise + bend * before
    offset = np.where(best == middle, slope / np.maximum(-2 * bend, 1e-300), 0)
    return nodes[best] + offset, around.max(0) + slope * offset / 2
