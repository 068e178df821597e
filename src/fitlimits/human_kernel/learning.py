"""Learn a kernel from curves whose x spans about 1 and whose y has an sd of about 1."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from fitlimits.gp.process import profiled_log_likelihood
from fitlimits.human_kernel.conditional import (
    GIVEN_NOISE,
    MEAN,
    NOBODY,
    OWN,
    VARIANCE,
    Curve,
    Likelihood,
)
from fitlimits.human_kernel.curvature import Curvature
from fitlimits.human_kernel.families import FAMILIES, Family
from fitlimits.human_kernel.search import Search
from fitlimits.human_kernel.solver import SIGNAL_LIMITS, Sums
from fitlimits.human_kernel.uncertainty import WIDEST
from fitlimits.intervals import Z95
from fitlimits.seeds import generator

FOLDS = 5
FAR_MEAN = 10  # sds of y; a mean beyond it is on a ridge, where the ascent stops anywhere
ALIKE = 1.0  # a gain in log likelihood under this would not pay for one more parameter


@dataclass(frozen=True)
class Fit:
    """The best kernel of one family, and any reason not to take its parameters as estimates.

    `by_person` has each person's log likelihood, and `held_out` the same under a fit to other
    people. `positions` has a column for the fit to everyone, and then one for each fold.
    """

    parameters: np.ndarray
    by_person: np.ndarray
    held_out: np.ndarray | None
    positions: np.ndarray
    converged: np.ndarray  # for each of the positions
    curvature: Curvature | None  # a mixture has none
    doubt: str | None

    @property
    def log_likelihood(self) -> float:
        return float(self.by_person.sum())

    def repeats(self, other: "Fit") -> bool:
        """Say whether two fits have much the same likelihood, in all and for each person."""
        gains = self.by_person - other.by_person
        return bool(max(abs(gains.sum()), gains @ gains / 2) < ALIKE)


def learn(curves: Sequence[Curve], names: Sequence[str], folds: int = FOLDS) -> dict[str, Fit]:
    """Fit each named family, those that they extend, and the RBF, from which the others start.

    People number from 0. With 2 or more of them and of `folds`, each fold is held out in turn.
    """
    extended = [FAMILIES[name].extends or "rbf" for name in names]
    fits: dict[str, Fit] = {}
    for name in dict.fromkeys(["rbf", *extended, *names]):
        fits[name] = _fit(curves, name, folds, fits["rbf"].positions if fits else None)
    return fits


def repeated(fits: dict[str, Fit]) -> dict[str, str]:
    """Return, for each fit that is a simpler family's over again, the name of that family."""
    originals: list[str] = []
    found = {}
    for name in sorted(fits, key=lambda name: FAMILIES[name].size):
        if alike := [other for other in originals if fits[name].repeats(fits[other])]:
            found[name] = alike[0]
        else:
            originals.append(name)
    return found


def _fit(curves: Sequence[Curve], name: str, folds: int, rbf: np.ndarray | None) -> Fit:
    family, people = FAMILIES[name], np.arange(1 + max(curve.person for curve in curves))
    folds = min(folds, len(people))
    search, left_out = Search(curves, family, folds), np.arange(NOBODY, folds if folds > 1 else 0)
    positions, converged = search.highest(left_out, generator(0, "kernel", name), rbf)
    parameters = search.likelihood(positions, left_out)[2]
    sums = Sums(*Likelihood(curves, family, len(people)).sums(positions))
    values = sums.log_likelihood(*parameters[:GIVEN_NOISE])  # people × positions
    held_out = values[people, 1 + people % folds] if folds > 1 else None
    curvature = None if family.mixture else Curvature.at(positions[:, 0], search.likelihood)

    drawn = np.concatenate([curve.y[curve.given :] for curve in curves])
    if family.linear:
        floor = search.without_correlation(positions[:, 0])
    else:
        floor = float(profiled_log_likelihood(len(drawn), drawn.var() + 1e-300, 0.0))
    doubt = _doubt(family, parameters[:, 0], search.bounds, values[:, 0].sum() - floor, curvature)
    return Fit(parameters[:, 0], values[:, 0], held_out, positions, converged, curvature, doubt)


def _doubt(
    family: Family,
    parameters: np.ndarray,
    bounds: np.ndarray,
    gain: float,
    curvature: Curvature | None,
) -> str | None:
    """Say why a fit that beats uncorrelated noise by `gain` is unidentified, if it is."""
    lowest, highest = np.abs(bounds[:, -family.size :] - parameters[OWN:]) < 1e-3
    if gain <= chdtri(family.size - family.linear + 1, 0.05) / 2:
        return f"it is no clear gain on {'straight lines with' if family.linear else 'pure'} noise."
    if abs(parameters[MEAN]) > FAR_MEAN or parameters[VARIANCE] > 0.998 * SIGNAL_LIMITS[1] ** 2:
        return (
            "its mean or signal sd runs far beyond the data, as with a steady trend, and "
            "takes the length-scale along."
        )
    if family.runs_away(lowest, highest):
        return "its length-scale or shape is at a limit of the search."
    if curvature and Z95 * np.linalg.norm(curvature.axes[OWN]) > WIDEST:
        return "its likelihood hardly depends on the length-scale."
    return None
