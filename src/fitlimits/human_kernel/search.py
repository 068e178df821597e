"""Maximise the conditional likelihood from many starts, for everyone and for each fold at once.

Random starts are screened by their likelihood. The best ascend to a loose tolerance, and the best
of those go on to a tight one. Where the curves are many or long, the first ascents see only a
sample of them. The last ascent always sees every point.

Arrays have a column for each ascent. `left_out` then holds the block of people that each ascent
leaves out, or NOBODY. `conditional.py` defines positions and parameters.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fitlimits.gp.ascent import ascend
from fitlimits.human_kernel.conditional import (
    GIVEN_NOISE,
    NOBODY,
    ConditionalLikelihood,
    Curve,
    by_design,
)
from fitlimits.human_kernel.curvature import Curvature
from fitlimits.human_kernel.families import COMPONENTS, Family, redraw_components
from fitlimits.human_kernel.solver import Sums


class Counts(NamedTuple):
    """How many ascents a stage keeps for the fit to everyone, and for each fold's fit."""

    everyone: int
    fold: int


CANDIDATES = 16  # random starts that are screened, for each of the family's parameters and one more
STARTS, MIXTURE_STARTS = Counts(16, 8), Counts(55, 3)
MIXTURE_LEADERS = Counts(11, 1)  # a mixture's starts that go on after TRIAL_ROUNDS
RANKED = Counts(6, 2)  # maxima that are compared by the likelihood of every point
FINALISTS = Counts(3, 1)  # maxima that get the last ascent
TRIAL_ROUNDS, MAX_ROUNDS = 20, 500  # iterations of BFGS
# An ascent stops when its next step is predicted to gain less log likelihood than this.
ROUGH, FINE, FINE_IF_SAMPLED = 1e-4, 1e-7, 1e-3
SHORTFALL = 0.05  # it has not converged if a Newton step from its end would gain more than this
# Basin hopping ends after PATIENCE hops in a row that gain under LEAST_GAIN. A hop screens so many
# PROPOSALS for each set of components, and ascends from HOP_STARTS of them.
MAX_HOPS, PATIENCE, LEAST_GAIN, PROPOSALS, HOP_STARTS = 12, 4, 0.01, 64, 8
SAMPLE_COST = 1e7  # operations in one likelihood, above which the first ascents see a sample
SAMPLE_POINTS = 100  # of each curve in that sample
_NOISE = np.log([1e-4, 1e-2, 1, 1e2])  # a noise ratio's row, as in `Family.ranges`


class Search:
    """The maximisation of one family's likelihood, with people dealt into so many `blocks`.

    Attributes:
        likelihood: That of every point.
        bounds: The lower and upper limits of a position, 2 × coordinates.
    """

    def __init__(self, curves: Sequence[Curve], family: Family, blocks: int) -> None:
        gaps = np.concatenate([np.diff(np.unique(curve.x)) for curve in curves])
        self._spacing = float(np.median(gaps))
        self._ranges = np.vstack([_NOISE, _NOISE, family.ranges(self._spacing)]).T
        self._family, self.bounds = family, self._ranges[[0, 3]]
        self.likelihood = ConditionalLikelihood(curves, family, blocks)
        sample = _sample(curves, blocks)
        self._sampled = ConditionalLikelihood(sample, family, blocks)
        self._share = sum(len(c.x) for c in sample) / sum(len(c.x) for c in curves)

    def global_maximum(
        self, left_out: np.ndarray, rng: np.random.Generator, rbf: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Search for the highest maximum without each block of `left_out`.

        The people who are left out have no say, even in the choice of starts.

        Args:
            left_out: The block that each fit leaves out, in rising order from NOBODY.
            rng: Draws the starts.
            rbf: The RBF family's parameters × the same fits, which give one more start each.

        Returns:
            Parameters × fits, and whether each fit converged.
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
        if self._family.mixture:
            best = np.where(blocks == NOBODY, np.nan_to_num(values, nan=-np.inf), -np.inf).argmax()
            position, value = self._basin_hopping(positions[:, best], values[best], rng)
            positions = np.column_stack([positions, position])
            values, blocks = np.append(values, value), np.append(blocks, NOBODY)
        positions, blocks = _leaders(values, blocks, RANKED, positions, blocks)
        if self._share < 1:  # the sample may rank the maxima wrongly
            positions, blocks = np.hstack([positions, near]), np.append(blocks, near_blocks)
        values = self.likelihood.values(positions, blocks)
        positions, blocks = _leaders(values, blocks, FINALISTS, positions, blocks)
        covariances = [
            self._share * Curvature.at(position, self._sampled, block).covariance
            for position, block in zip(positions.T, blocks, strict=True)
        ]
        parameters, values, converged = self.maximise(positions, blocks, np.stack(covariances, -1))
        parameters, converged = _leaders(values, blocks, Counts(1, 1), parameters, converged)
        return parameters, converged

    def maximise(
        self, starts: np.ndarray, left_out: np.ndarray, covariances: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Ascend from each start to the nearest maximum of the likelihood of every point.

        Args:
            starts: Positions, coordinates × ascents.
            left_out: The block that each ascent leaves out.
            covariances: Minus the inverse Hessian near each start, coordinates × coordinates ×
                ascents.

        Returns:
            Parameters × ascents, the log likelihoods, and whether each ascent converged. BFGS also
            stops where no step succeeds, so convergence is judged by the gradient that remains.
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
        """Return the likeliest of some random positions, and the block that each leaves out."""
        family, (_, low, high, _) = self._family, self._ranges
        candidates = rng.uniform(low, high, (CANDIDATES * (1 + family.size), len(low))).T
        sums = self._sampled.sums(candidates)
        kept = Sums(*((left_out[:, None] != np.arange(sums.shape[1])) @ sums))
        values = kept.log_likelihood(*kept.best(family.linear)).ravel()
        blocks = left_out.repeat(candidates.shape[1])
        counts = MIXTURE_STARTS if family.mixture else STARTS
        return _leaders(values, blocks, counts, np.tile(candidates, len(left_out)), blocks)

    def _basin_hopping(
        self, position: np.ndarray, value: float, rng: np.random.Generator
    ) -> tuple[np.ndarray, float]:
        """Improve a mixture's fit to everyone by redrawing some components and ascending again.

        Random starts seldom place every component well at once. Each hop redraws each component
        alone, and also all but one. Returns the best position and its log likelihood.
        """
        failures, nobody = 0, np.full(PROPOSALS, NOBODY)
        for hop in range(MAX_HOPS):
            alone, starts = np.eye(COMPONENTS, dtype=bool), []
            for chosen in *alone, ~alone[hop % COMPONENTS]:
                own = redraw_components(position[2:], chosen, self._spacing, PROPOSALS, rng)
                noises = position[:2, None].repeat(PROPOSALS, 1)
                if chosen.sum() > 1:  # the noise may have stood in for a missing component
                    noises = rng.uniform(_NOISE[1], _NOISE[2], (1, PROPOSALS)).repeat(2, 0)
                proposals = np.clip(np.vstack([noises, own]), *self.bounds[..., None])
                # Half of the starts are the likeliest proposals, and half are taken at random.
                values = self._sampled.values(proposals, nobody)
                values[: HOP_STARTS // 2] = np.inf
                starts.append(proposals[:, np.argsort(-values)[:HOP_STARTS]])
            blocks = nobody[: len(starts) * HOP_STARTS]
            ends, values = self._roughly(np.hstack(starts), blocks, TRIAL_ROUNDS)
            values[abs(values - value) < LEAST_GAIN] = -1e300  # back at the same maximum
            ends, blocks = _leaders(values, blocks, Counts(4, 0), ends, blocks)
            ends, values = self._roughly(ends, blocks, MAX_ROUNDS)
            if values.max() > value + LEAST_GAIN:
                position, value, failures = ends[:, values.argmax()], values.max(), 0
            elif (failures := failures + 1) == PATIENCE:
                break
        return position, value

    def _roughly(
        self, starts: np.ndarray, left_out: np.ndarray, rounds: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Ascend on the sample to the loose tolerance; return the positions and log likelihoods."""
        guess = 0.03 * np.eye(len(starts))[..., None].repeat(len(left_out), -1)
        values, _, parameters, _ = _ascend(
            self._sampled, starts, left_out, self.bounds, guess, ROUGH, rounds
        )
        return parameters[GIVEN_NOISE:], values


def _ascend(
    likelihood: ConditionalLikelihood,
    starts: np.ndarray,
    left_out: np.ndarray,
    bounds: np.ndarray,
    covariances: np.ndarray,
    tolerance: float,
    rounds: int,
) -> tuple[np.ndarray, ...]:
    """Run BFGS until a step would gain under `tolerance`, or for so many `rounds`.

    Returns the log likelihood, gradient and parameters at each ascent's highest point, and whether
    the ascent stopped by itself.
    """
    highest: list[np.ndarray] = []

    def objective(problems: np.ndarray, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        found = values, gradient, _ = likelihood(positions, left_out[problems])
        if not highest:
            highest.extend(np.copy(each) for each in found)
        higher = values > highest[0][problems]
        for kept, each in zip(highest, found, strict=True):
            kept[..., problems[higher]] = each[..., higher]
        return values, gradient

    stopped = ascend(objective, starts, bounds[0], bounds[1], covariances, rounds, tolerance)[2]
    return *highest, stopped


def _leaders(
    values: np.ndarray, left_out: np.ndarray, counts: Counts, *arrays: np.ndarray
) -> list[np.ndarray]:
    """Return the columns of `arrays` that have the highest `values`, `counts` of them for each fit.

    The fit to everyone comes first. Values that nearly tie count as one maximum, found twice.
    """
    chosen = []
    for block in np.unique(left_out):
        own = np.flatnonzero(left_out == block)
        own = own[np.argsort(-values[own], kind="stable")]
        distinct = np.append(True, np.diff(values[own]) < -10 * ROUGH)
        chosen += list(own[distinct][: counts.everyone if block == NOBODY else counts.fold])
    return [array[..., chosen] for array in arrays]


def _sample(curves: Sequence[Curve], people: int) -> Sequence[Curve]:
    """Return all the curves, or if they cost too much, thinned curves of at least `people`."""

    def cost(some: Sequence[Curve]) -> float:
        """Count the operations of one likelihood, roughly."""
        return sum(len(d[0].x) ** 2 * (len(d[0].x) + 3 * len(d) + 60) for d in by_design(some))

    if cost(curves) <= SAMPLE_COST:
        return curves
    curves = [_thinned(curve) for curve in curves]
    count = (1 + max(curve.person for curve in curves)) * SAMPLE_COST / cost(curves)
    return [curve for curve in curves if curve.person < max(count, people)]


def _thinned(curve: Curve) -> Curve:
    """Keep about SAMPLE_POINTS points in an irregular pattern, which leaves some close together."""
    share = SAMPLE_POINTS / len(curve.x)
    given, drawn = (
        np.sort(np.argsort(np.arange(count) ** 2 * np.sqrt(2) % 1)[: max(10, round(share * count))])
        for count in (curve.given, len(curve.x) - curve.given)
    )
    kept = np.append(given, curve.given + drawn)
    return replace(curve, x=curve.x[kept], y=curve.y[kept], given=len(given))
