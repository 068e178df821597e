"""Standard test functions for emulators, as in Surjanovic and Bingham's virtual library."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Function(NamedTuple):
    """A `formula` that takes an array for each input, and the `bounds` of each."""

    name: str
    bounds: list
    formula: Callable[..., np.ndarray]


def ishigami(a, b, c):
    return np.sin(a) + 7 * np.sin(b) ** 2 + 0.1 * c**4 * np.sin(a)


def friedman(a, b, c, d, e):
    return 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e


def circuit(rb1, rb2, rf, rc1, rc2, gain):
    """The midpoint voltage of an output transformerless push-pull circuit."""
    base, load = 12 * rb2 / (rb1 + rb2), gain * (rc2 + 9)
    return ((base + 0.74) * load + 11.35 * rf + 0.74 * rf * load / rc1) / (load + rf)


def piston(mass, area, start, spring, pressure, ambient, filling):
    """The time of one cycle."""
    force, gas = pressure * area + 19.62 * mass - spring * start / area, pressure * start / filling
    volume = area / (2 * spring) * (np.sqrt(force**2 + 4 * spring * gas * ambient) - force)
    return 2 * np.pi * np.sqrt(mass / (spring + area**2 * gas * ambient / volume**2))


def wing(area, fuel, aspect, sweep, pressure, taper, thickness, load, gross, paint):
    """The weight of a light aircraft's wing."""
    cos = np.cos(np.radians(sweep))
    shape = (aspect / cos**2) ** 0.6 * taper**0.04 * (100 * thickness / cos) ** -0.3
    loads = fuel**0.0035 * pressure**0.006 * (load * gross) ** 0.49
    return 0.036 * area**0.758 * shape * loads + area * paint


def welch(*columns):
    """Welch et al.'s (1992) function for screening, in which few of 20 inputs matter."""
    x = dict(enumerate(columns, 1))
    slopes = {2: 0.05, 3: 0.08, 5: 1, 6: -0.03, 7: 0.03, 9: -0.09, 10: -0.01, 11: -0.07}
    slopes |= {14: -0.04, 15: 0.06, 17: -0.01, 18: -0.03, 19: -5}
    curved = 5 * x[12] / (1 + x[1]) + 5 * (x[4] - x[20]) ** 2 + 40 * x[19] ** 3 + x[13] ** 2 / 4
    return curved + sum(slope * x[k] for k, slope in slopes.items())


PISTON = [(30, 60), (0.005, 0.02), (0.002, 0.01), (1e3, 5e3), (9e4, 11e4), (290, 296), (340, 360)]
WING = [(150, 200), (220, 300), (6, 10), (-10, 10), (16, 45), (0.5, 1), (0.08, 0.18), (2.5, 6)]
CIRCUIT = [(50, 150), (25, 70), (0.5, 3), (1.2, 2.5), (0.25, 1.2), (50, 300)]
EMULATION = [
    Function("Ishigami", [(-np.pi, np.pi)] * 3, ishigami),
    Function("Friedman", [(0, 1)] * 5, friedman),
    Function("Circuit", CIRCUIT, circuit),
    Function("Piston", PISTON, piston),
    Function("Wing", [*WING, (1700, 2500), (0.025, 0.08)], wing),
    Function("Welch", [(-0.5, 0.5)] * 20, welch),
]
