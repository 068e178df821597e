"""Find the likelihood's highest maximum, for everyone and for each fold of people at once.

Many starts ascend roughly, and the best of them go on to the top. Where the curves are many or
long, the rough ascents see only a sample of them. The last ascent always sees every point.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fitlimits.gp.ascent import GAIN_TOLERANCE, ascend
from fitlimits.human_kernel.conditional import GIVEN_NOISE, NOBODY, Curve, Likelihood, by_design
from fitlimits.human_kernel.curvature import Curvature
from fitlimits.human_kernel.families import Family
from fitlimits.human_kernel.solver import Sums
from fitlimits.seeds import generator

CANDIDATES = 16  # random starts that are screened, for each of the family's parameters and one more
# Pairs are for the fit to everyone, and for each fit that leaves people out.
STARTS, MIXTURE_STARTS, MIXTURE_LEADERS = (16, 8), (55, 3), (11, 1)
RANKED, FINALISTS = (6, 2), (3, 1)  # by the likelihood of every point, and for the last ascent
# An ascent stops when its next step promises less log likelihood than this.
ROUGH, FINE, FINE_IF_SAMPLED = 1e-4, 1e-7, 1e-3
SHORTFALL = 0.05  # it has not converged if a Newton step from there promises more than this
TRIAL_ROUNDS, MAX_ROUNDS = 20, 500  # a mixture's starts all take a trial, and the leaders go on
SAMPLE_COST, SAMPLE_POINTS = 1e7, 100  # see `_sample`
_NOISE = np.log([1e-4, 1e-2, 1, 1e2])


class Search:
    """Ascents within one family. `bounds` has a position's lower and upper limits, as two rows."""

    def __init__(self, curves: Sequence[Curve], family: Family, blocks: int) -> None:
        gaps = np.concatenate([np.diff(np.unique(curve.x)) for curve in curves])
        self._ranges = np.vstack([_NOISE, _NOISE, family.ranges(float(np.median(gaps)))]).T
        self._family, self.bounds = family, self._ranges[[0, 3]]
        self.likelihood, sample = Likelihood(curves, family, blocks), _sample(curves, blocks)
        self._rough = Likelihood(sample, family, blocks)
        self._share = sum(len(c.x) for c in sample) / sum(len(c.x) for c in curves)

    def highest(
        self, left_out: np.ndarray, rng: np.random.Generator, rbf: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the best parameters without each block of `left_out`, and which converged.

        `rbf` has the RBF's parameters for the same blocks, which become one more start each. The
        people who are left out have no say, even in the choice of starts.
        """
        positions, blocks = self._starts(left_out, rng)
        near = np.empty((len(positions), 0))
        if rbf is not None:
            like = [
                [*noises, *self._family.like_rbf(scale)] for *noises, scale in rbf[GIVEN_NOISE:].T
            ]
            near = np.clip(like, *self.bounds).T
        near_blocks = left_out[: near.shape[1]]
        positions, blocks = np.hstack([positions, near]), np.append(blocks, near_blocks)
        if self._family.mixture:
            positions, values = self._roughly(positions, blocks, TRIAL_ROUNDS)
            positions, blocks = _leaders(values, blocks, MIXTURE_LEADERS, positions, blocks)
        positions, values = self._roughly(positions, blocks, MAX_ROUNDS)
        positions, blocks = _leaders(values, blocks, RANKED, positions, blocks)
        if self._share < 1:  # the sample may rank the maxima wrongly
            positions, blocks = np.hstack([positions, near]), np.append(blocks, near_blocks)
        values = self.likelihood.values(positions, blocks)
        positions, blocks = _leaders(values, blocks, FINALISTS, positions, blocks)
        covariances = [
            self._share * Curvature.at(position, self._rough, block).covariance
            for position, block in zip(positions.T, blocks, strict=True)
        ]
        parameters, values, converged = self.climb(positions, blocks, np.stack(covariances, -1))
        parameters, converged = _leaders(values, blocks, (1, 1), parameters, converged)
        return parameters, converged

    def climb(
        self, starts: np.ndarray, left_out: np.ndarray, covariances: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the parameters of the maximum near each start, its value, and if it was reached.

        `covariances` has that of each position, along its last axis. An ascent also stops where
        no step succeeds, so its word is checked against the gradient that remains.
        """
        tolerance = FINE if self._share == 1 else FINE_IF_SAMPLED
        values, gradient, parameters, stopped = _ascend(
            self.likelihood, starts, left_out, self.bounds, covariances, tolerance, MAX_ROUNDS
        )
        positions = parameters[GIVEN_NOISE:]
        lower, upper = self.bounds[..., None]
        room = np.where(gradient < 0, positions - lower, upper - positions)
        free = np.where(room < 1e-6, 0, gradient)
        shortfall = np.einsum("ip,ijp,jp->p", free, covariances, free) / 2
        return parameters, values, stopped & np.isfinite(values) & (shortfall < SHORTFALL)

    def _starts(self, left_out: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
        """Return the most promising of some random positions, and the block each leaves out."""
        family, (_, low, high, _) = self._family, self._ranges
        candidates = rng.uniform(low, high, (CANDIDATES * (1 + family.size), len(low))).T
        sums = self._rough.sums(candidates)
        kept = Sums(*((left_out[:, None] != np.arange(sums.shape[1])) @ sums))
        promise = kept.log_likelihood(*kept.best(family.linear)).ravel()
        blocks = left_out.repeat(candidates.shape[1])
        counts = MIXTURE_STARTS if family.mixture else STARTS
        return _leaders(promise, blocks, counts, np.tile(candidates, len(left_out)), blocks)

    def _roughly(
        self, starts: np.ndarray, left_out: np.ndarray, rounds: int
    ) -> tuple[np.ndarray, np.ndarray]:
        guess = 0.03 * np.eye(len(starts))[..., None].repeat(len(left_out), -1)
        values, _, parameters, _ = _ascend(
            self._rough, starts, left_out, self.bounds, guess, ROUGH, rounds
        )
        return parameters[GIVEN_NOISE:], values


def _ascend(
    likelihood: Likelihood,
    starts: np.ndarray,
    left_out: np.ndarray,
    bounds: np.ndarray,
    covariances: np.ndarray,
    tolerance: float,
    rounds: int,
) -> tuple[np.ndarray, ...]:
    """Return what the likelihood does at each ascent's highest point, and if the ascent stopped.

    The likelihood is scaled so that the one tolerance of `ascend` stands for this one.
    """
    scale = GAIN_TOLERANCE / tolerance
    highest: list[np.ndarray] = []

    def objective(problems: np.ndarray, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        found = values, gradient, _ = likelihood(positions, left_out[problems])
        if not highest:
            highest.extend(np.copy(each) for each in found)
        higher = values > highest[0][problems]
        for kept, each in zip(highest, found, strict=True):
            kept[..., problems[higher]] = each[..., higher]
        return values * scale, gradient * scale

    stopped = ascend(objective, starts, bounds[0], bounds[1], covariances / scale, rounds)[2]
    return *highest, stopped


def _leaders(
    values: np.ndarray, left_out: np.ndarray, counts: tuple[int, int], *arrays: np.ndarray
) -> list[np.ndarray]:
    """Keep the arrays' columns of the highest values, for each block left out, NOBODY first.

    Values that all but tie are taken for one maximum, found twice.
    """
    chosen = []
    for block in np.unique(left_out):
        own = np.flatnonzero(left_out == block)
        own = own[np.argsort(-values[own], kind="stable")]
        distinct = np.append(True, np.diff(values[own]) < -10 * ROUGH)
        chosen += list(own[distinct][: counts[int(block != NOBODY)]])
    return [array[..., chosen] for array in arrays]


def _sample(curves: Sequence[Curve], people: int) -> Sequence[Curve]:
    """Return the curves, or if they cost too much, fewer points of at least so many people."""

    def cost(some: Sequence[Curve]) -> float:
        """Count the operations of one likelihood, roughly."""
        return sum(len(d[0].x) ** 2 * (len(d[0].x) + 3 * len(d) + 60) for d in by_design(some))

    if cost(curves) <= SAMPLE_COST:
        return curves
    curves = [_thinned(curve) for curve in curves]
    count = (1 + max(curve.person for curve in curves)) * SAMPLE_COST / cost(curves)
    return [curve for curve in curves if curve.person < max(count, people)]


def _thinned(curve: Curve) -> Curve:
    """Keep about SAMPLE_POINTS points at random, which leaves some close together."""
    rng, share = generator(0, "kernel", "sample"), SAMPLE_POINTS / len(curve.x)
    given, drawn = (
        np.sort(rng.permutation(count)[: max(10, round(share * count))])
        for count in (curve.given, len(curve.x) - curve.given)
    )
    kept = np.append(given, curve.given + drawn)
    return replace(curve, x=curve.x[kept], y=curve.y[kept], given=len(given))
