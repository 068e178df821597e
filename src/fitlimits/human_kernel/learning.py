"""Fit each family to the curves by maximum likelihood, and cross-validate it over people.

The curves must be standardised: x spans about 1, and y has an sd of about 1.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import chdtri

from fitlimits.gp.process import profiled_log_likelihood
from fitlimits.human_kernel.conditional import (
    GIVEN_NOISE,
    MEAN,
    NOBODY,
    NOISE,
    OWN,
    VARIANCE,
    ConditionalLikelihood,
    Curve,
)
from fitlimits.human_kernel.curvature import Curvature
from fitlimits.human_kernel.families import FAMILIES, Family
from fitlimits.human_kernel.search import Search
from fitlimits.human_kernel.solver import SIGNAL_LIMITS, Sums
from fitlimits.human_kernel.uncertainty import WIDEST
from fitlimits.intervals import Z95

Map = Callable[[Callable[[Any], Any], Any], Iterable[Any]]  # acts as `map`, perhaps in parallel
Streams = Callable[[str], np.random.Generator]

FOLDS = 5
FAR_MEAN = 10  # sds of y; a mean beyond it is on a ridge, where the ascent stops anywhere
LEANING = 0.05  # a change in the log lengthscale; see `_leans`
ALIKE = 1.0  # a gain in log likelihood under this would not pay for one more parameter


@dataclass(frozen=True)
class Fit:
    """The maximum-likelihood kernel of one family. `conditional.py` defines the parameters.

    Attributes:
        by_fold: Parameters × (1 + folds): the fit to everyone, and then that without each fold.
        converged: Whether each of those fits reached a maximum.
        by_person: Each person's log likelihood under the fit to everyone.
        held_out: The same under the fit without that person's fold. None with only one fold.
        curvature: The Hessian at the fit to everyone. None for a mixture.
        bounds: The search's lower and upper limits on a position, 2 × coordinates.
        leans_on_floor: Whether the lower limit on the noise decides the lengthscale.
        doubt: Why the parameters are unidentified, as the end of a sentence, or None.
    """

    by_fold: np.ndarray
    converged: np.ndarray
    by_person: np.ndarray
    held_out: np.ndarray | None
    curvature: Curvature | None
    bounds: np.ndarray
    leans_on_floor: bool
    doubt: str | None = None

    @property
    def parameters(self) -> np.ndarray:
        """Those of the fit to everyone."""
        return self.by_fold[:, 0]

    @property
    def log_likelihood(self) -> float:
        """That of the fit to everyone."""
        return float(self.by_person.sum())

    @property
    def noiseless(self) -> bool:
        """Whether the drawn points' noise is at the search's lower limit."""
        return _at_noise_floor(self.parameters, self.bounds)

    def repeats(self, other: "Fit") -> bool:
        """Return whether two fits have much the same log likelihood, in total and per person."""
        gains = self.by_person - other.by_person
        return bool(max(abs(gains.sum()), gains @ gains / 2) < ALIKE)


def learn(
    curves: Sequence[Curve],
    names: Sequence[str],
    streams: Streams,
    folds: int = FOLDS,
    each: Map = map,
) -> dict[str, Fit]:
    """Return the fit of each family in `names`, by name.

    Args:
        curves: The standardised curves. Their people number from 0.
        names: Keys of `FAMILIES`.
        streams: Gives the generator of a family's starts, so that no family depends on another.
        folds: The number of folds of people for cross-validation. 1 turns it off.
        each: Maps a function over the families, perhaps in parallel.
    """
    # The others start from the RBF, and a linear family is judged against bare lines.
    rbf = _fit(curves, streams, folds, None, "rbf")
    needed = {*names, *("linear" for name in names if FAMILIES[name].linear)} - {"rbf"}
    slowest_first = sorted(needed, key=lambda name: (-FAMILIES[name].size, name))
    others = each(partial(_fit, curves, streams, folds, rbf.by_fold), slowest_first)
    fits = {"rbf": rbf, **dict(zip(slowest_first, others, strict=True))}

    def judged(name: str) -> Fit:
        family, fit = FAMILIES[name], fits[name]
        null = fits["linear"].log_likelihood if family.linear else _as_white_noise(curves)
        return replace(fit, doubt=None if family.bare else _doubt(family, fit, null))

    return {name: judged(name) for name in names}


def repeated(fits: dict[str, Fit]) -> dict[str, str]:
    """Return, for each fit that is a simpler family's over again, the name of that family."""
    originals: list[str] = []
    found = {}
    for name in sorted(fits, key=lambda name: 0 if FAMILIES[name].bare else FAMILIES[name].size):
        if alike := [other for other in originals if fits[name].repeats(fits[other])]:
            found[name] = alike[0]
        else:
            originals.append(name)
    return found


def _fit(
    curves: Sequence[Curve], streams: Streams, folds: int, rbf: np.ndarray | None, name: str
) -> Fit:
    """Fit one family. `rbf` is the RBF family's `by_fold`, which gives further starts."""
    family, people = FAMILIES[name], np.arange(1 + max(curve.person for curve in curves))
    folds = min(folds, len(people))
    search, left_out = Search(curves, family, folds), np.arange(NOBODY, folds if folds > 1 else 0)
    parameters, converged = search.global_maximum(left_out, streams(name), rbf)
    positions = parameters[GIVEN_NOISE:]
    curvature = None if family.mixture else Curvature.at(positions[:, 0], search.likelihood)
    bounds = search.bounds
    leans = bool(curvature and not family.bare and _leans(search, parameters[:, 0], curvature))
    del search  # frees its scratch memory, before the next likelihood takes as much
    sums = Sums(*ConditionalLikelihood(curves, family, len(people)).sums(positions))
    values = sums.log_likelihood(*parameters[:GIVEN_NOISE])  # people × positions
    held_out = values[people, 1 + people % folds] if folds > 1 else None
    return Fit(parameters, converged, values[:, 0], held_out, curvature, bounds, leans)


def _at_noise_floor(parameters: np.ndarray, bounds: np.ndarray) -> bool:
    return bool(parameters[NOISE] < bounds[0, NOISE - GIVEN_NOISE] + 0.05)


def _leans(search: Search, parameters: np.ndarray, curvature: Curvature) -> bool:
    """Return whether the noise is at its floor, and a tenfold floor would move the lengthscale.

    That happens with smoothed or interpolated curves. It changes the bounds of `search`.
    """
    if not _at_noise_floor(parameters, search.bounds):
        return False
    search.bounds = search.bounds.copy()
    search.bounds[0, NOISE - GIVEN_NOISE] += np.log(10)
    start = np.clip(parameters[GIVEN_NOISE:], *search.bounds)[:, None]
    refit = search.maximise(start, np.array([NOBODY]), curvature.covariance[..., None])[0]
    return bool(abs(refit[OWN, 0] - parameters[OWN]) > LEANING)


def _as_white_noise(curves: Sequence[Curve]) -> float:
    """Return the log likelihood of the drawn points as independent draws from one normal."""
    drawn = np.concatenate([curve.y[curve.given :] for curve in curves])
    return float(profiled_log_likelihood(len(drawn), drawn.var() + 1e-300, 0.0))


def _doubt(family: Family, fit: Fit, null_log_likelihood: float) -> str | None:
    """Return why a fit is unidentified, or None.

    `null_log_likelihood` is that of the model without correlation, for a likelihood-ratio test.
    """
    parameters, curvature, gain = (
        fit.parameters,
        fit.curvature,
        fit.log_likelihood - null_log_likelihood,
    )
    lowest, highest = np.abs(fit.bounds[:, -family.size :] - parameters[OWN:]) < 1e-3
    if gain <= chdtri(family.size - 2 * family.linear + 1, 0.05) / 2:
        return f"it is no clear gain on {'straight lines with' if family.linear else 'pure'} noise."
    if abs(parameters[MEAN]) > FAR_MEAN or parameters[VARIANCE] > 0.998 * SIGNAL_LIMITS[1] ** 2:
        return (
            "its mean or signal sd runs far beyond the data, as with a steady trend, and "
            "takes the length-scale along."
        )
    if family.runs_away(lowest, highest):
        return "its length-scale or shape is at a limit of the search."
    if fit.leans_on_floor:
        return (
            "the curves have no noise, and the least noise allowed decides its length-scale. If "
            "they were smoothed or interpolated, use the raw points."
        )
    if curvature and Z95 * curvature.error(curvature.nearby[OWN]) > WIDEST:
        return "its likelihood hardly depends on the length-scale."
    return None
