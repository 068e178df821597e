"""Learn a kernel from curves whose x spans about 1 and whose y has an sd of about 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import OptimizeResult, minimize
from scipy.special import chdtri

from fitlimits.gp.process import profiled_log_likelihood
from fitlimits.human_kernel.conditional import SHARED, Curve, Likelihood
from fitlimits.human_kernel.families import DEFAULT_FAMILIES, FAMILIES
from fitlimits.seeds import generator

FOLDS = 5
CANDIDATES = 16  # random starts that are screened, for each of the family's parameters
TRIAL_STEPS = 20  # that every restart takes; only the leaders go on
FAR_MEAN = 10  # sds of y; a mean beyond it is on a ridge, where the ascent stops anywhere
_NOISE = np.log([1e-4, 1e-2, 1, 1e2])
_SHARED_RANGES = np.array([[-30, -0.5, 0.5, 30], np.log([1e-3, 0.3, 3, 1e2]), _NOISE, _NOISE])


@dataclass(frozen=True)
class Fit:
    """The best parameters, their log likelihood, and any reason not to take them as estimates."""

    parameters: np.ndarray
    log_likelihood: float
    doubt: str | None


class Learner:
    """Fits one family to some of the people. Starts come from a fixed seed, and from `rbf`."""

    def __init__(self, curves: Sequence[Curve], name: str, rbf: Self | None = None) -> None:
        self._curves, self._family, self._rbf = curves, FAMILIES[name], rbf
        self._fits: dict[Sequence[int], Fit] = {}
        gaps = np.concatenate([np.diff(np.unique(curve.x)) for curve in curves])
        own = self._family.ranges(float(np.median(gaps)))
        ranges = np.vstack([_SHARED_RANGES, own])
        self._bounds, self._restarts = ranges[:, [0, 3]], 3 if len(own) > 2 else 1 if rbf else 2
        shape = CANDIDATES * (1 + len(own)), len(ranges)
        self._starts = generator(0, "kernel", name).uniform(ranges[:, 1], ranges[:, 2], shape)
        self._everyone = Likelihood(curves, self._family)
        self._screen = np.array([self._everyone(start)[0] for start in self._starts])

    def fit(self, held_out: Sequence[int] = ()) -> Fit:
        """Ascend from the best starts. The people `held_out` have no say, even in those."""
        if held_out in self._fits:
            return self._fits[held_out]
        curves = [curve for curve in self._curves if curve.person not in held_out]
        likelihood = Likelihood(curves, self._family)
        drawn = np.concatenate([curve.y[curve.given :] for curve in curves])
        points = len(drawn)

        def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
            values, gradient = likelihood(parameters)
            return -values.sum() / points, -gradient / points

        def ascend(start: np.ndarray, steps: int) -> OptimizeResult:
            options = {"maxiter": steps, "maxcor": 20, "ftol": 1e-6 if held_out else 1e-9}
            return minimize(loss, start, jac=True, bounds=self._bounds, options=options)

        effort = 1 if held_out else 3
        promise = self._screen[:, ~np.isin(self._everyone.people, held_out)].sum(1)
        starts = list(self._starts[np.argsort(-promise)[: self._restarts * effort]])
        if self._rbf:
            *shared, lengthscale = self._rbf.fit(held_out).parameters
            starts.append(np.clip([*shared, *self._family.like_rbf(lengthscale)], *self._bounds.T))
        trials = sorted((ascend(start, TRIAL_STEPS) for start in starts), key=lambda end: end.fun)
        best = min((ascend(end.x, 300) for end in trials[:effort]), key=lambda end: end.fun)
        value = -best.fun * points
        gain = value - profiled_log_likelihood(points, drawn.var() + 1e-300, 0.0)
        self._fits[held_out] = Fit(best.x, value, self._doubt(best.x, gain))
        return self._fits[held_out]

    def held_out(self) -> np.ndarray:
        """Return each person's log likelihood under a fit to the others. People number from 0."""
        people = self._everyone.people
        scores = np.empty(people.max() + 1)
        for fold in range(min(FOLDS, len(scores))):
            values = self._everyone(self.fit(range(fold, len(scores), FOLDS)).parameters)[0]
            scores[fold::FOLDS] = np.bincount(people, values)[fold::FOLDS]
        return scores

    def _doubt(self, parameters: np.ndarray, gain: float) -> str | None:
        """Say why a fit that beats white noise by `gain` is unidentified, if it is."""
        own = len(parameters) - SHARED
        lowest, highest = np.abs(self._bounds.T - parameters) < 1e-3
        if gain <= chdtri(own + 1, 0.05) / 2:
            return "it is no clear gain on pure noise."
        if abs(parameters[0]) > FAR_MEAN or highest[1]:
            return (
                "its mean or signal sd runs far beyond the data, as with a steady trend, and "
                "takes the length-scale along."
            )
        if self._family.runs_away(lowest[SHARED:], highest[SHARED:]):
            return "its length-scale or shape is at a limit of the search."
        return None


def learners(
    curves: Sequence[Curve], names: Sequence[str] = DEFAULT_FAMILIES
) -> dict[str, Learner]:
    """Return a learner for each named family. The others also start from the RBF fit."""
    rbf = Learner(curves, "rbf")
    return {name: rbf if name == "rbf" else Learner(curves, name, rbf) for name in names}
