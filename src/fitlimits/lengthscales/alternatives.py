"""Propose means that no model on offer has, with which a series is refitted to check its model.

A process can hide a missing term of the mean by changing its lengthscale, and still leave good
residuals. So each term that a quick search makes promising is added to the mean, and competes with
the models on offer by its evidence. All of this needs a single x column.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.polynomial.legendre import legvander

from fitlimits.lengthscales.cycles import CycleSearch
from fitlimits.lengthscales.means import (
    Alternative,
    Cycle,
    Kind,
    Mean,
    log_coefficient_prior,
    residuals,
)
from fitlimits.lengthscales.offsets import best_offset
from fitlimits.lengthscales.selection import Readings
from fitlimits.lengthscales.trials import TrialCovariances

LEAST_POINTS_FOR_OFFSET, LEAST_POINTS = 12, 20  # the second is for every other term
MOST_DEGREE = 4  # of a curved trend
LEAST_SHARE = 0.2  # of the variance that is left, which a polynomial's last term must explain
LEAST_SCORE = -2  # the gain in −BIC / 2, under the trial covariances, that is worth a refit
LEAST_GAIN_OF_CYCLE = 2  # the same for a second cycle, in log likelihood beyond chance
SAME_CYCLE = 1.5  # two cycles that drift apart by fewer turns in the span are one that changes


def alternatives(
    data: Readings, trials: TrialCovariances, chosen: Mean, means: list[Mean]
) -> list[Alternative]:
    """Return the alternatives to the `chosen` mean that are worth a refit.

    `means` are all those that were compared. A cycle among them that was not chosen may still be
    real, and gain little until a further term joins it.
    """
    n, found = len(data.y), list[Alternative]()
    if n >= LEAST_POINTS_FOR_OFFSET:
        found += _offsets(data, trials, chosen)
    if n >= LEAST_POINTS:
        found += _polynomials(data, chosen)
        for cycle in dict.fromkeys(mean.cycle for mean in means):
            found += _beside_cycle(data, trials, chosen.line, cycle) if cycle else []
    return found


def _offsets(data: Readings, trials: TrialCovariances, chosen: Mean) -> Iterator[Alternative]:
    """Yield an offset, also without the chosen cycle, which regular turns can pass for."""
    for mean in dict.fromkeys([chosen, Mean(chosen.line)]):
        column, log_prior, gain = best_offset(trials, data.basis(mean), data.y)
        if gain > _least_gain(len(data.y)):
            yield from _extended(data, mean, "offset", column[:, None], log_prior)


def _polynomials(data: Readings, chosen: Mean) -> Iterator[Alternative]:
    """Yield a line if the mean has none, and curves of each higher degree."""
    x = data.x[:, 0]
    powers = legvander(2 * (x - x.min()) / np.ptp(x) - 1, MOST_DEGREE)
    base, sloped = data.basis(chosen), Mean(True, chosen.cycle)
    left = [
        residuals(np.hstack([base, powers[:, 1 : degree + 1]]), data.y).var()
        for degree in range(MOST_DEGREE + 1)
    ]
    if left[1] < (1 - LEAST_SHARE) * left[0]:
        yield from _extended(data, chosen, "trend", powers[:, 1:2])
    for degree in range(2, MOST_DEGREE + 1):
        if left[degree] < (1 - LEAST_SHARE) * left[degree - 1]:
            yield from _extended(data, sloped, "curve", powers[:, 2 : degree + 1])


def _beside_cycle(
    data: Readings, trials: TrialCovariances, line: bool, cycle: Cycle
) -> Iterator[Alternative]:
    """Yield a second cycle beside this one, and a steady change in its amplitude."""
    mean, n = Mean(line, cycle), len(data.y)
    base = data.basis(mean)
    values = trials.log_likelihoods(base, data.y)

    for second in CycleSearch(trials, base, data.y).proposals(LEAST_GAIN_OF_CYCLE):
        same = abs(second.frequency - cycle.frequency) * trials.span < SAME_CYCLE
        kind: Kind = "changing cycle" if same else "second cycle"
        log_prior = second.log_prior_given(residuals(base, data.y))
        both = Alternative(
            line,
            cycle,
            kind=kind,
            columns=second.basis(data.x),
            term_log_prior=log_prior,
            frequency=second.frequency,
        )
        if data.can_fit(both):
            yield both

    white = trials.whiten(int(values[:, -1].argmax()), np.column_stack([base, data.y]))
    own = slice(1 + line, 1 + line + len(cycle.terms))
    wave = base[:, own] @ np.linalg.lstsq(white[:, :-1], white[:, -1])[0][own]
    column = wave[:, None] * (data.x - data.x.mean())
    growing = trials.log_likelihoods(np.hstack([base, column]), data.y)
    if growing[:, -1].max() - values[:, -1].max() > _least_gain(n):
        yield from _extended(data, mean, "changing cycle", column)


def _least_gain(n: int) -> float:
    """Return the gain in log likelihood that makes one term worth a refit, at `n` points."""
    return LEAST_SCORE + np.log(n) / 2


def _extended(
    data: Readings, mean: Mean, kind: Kind, columns: np.ndarray, log_prior: float = 0.0
) -> Iterator[Alternative]:
    """Yield the mean with these further `columns`, if it can be fitted.

    What is new in each column may be about as large as what the terms before it leave of y.
    `log_prior` is that of whatever was searched for.
    """
    extended = Alternative(mean.line, mean.cycle, kind=kind, columns=columns)
    if data.can_fit(extended):
        basis = data.basis(mean)
        for column in columns.T:
            log_prior += log_coefficient_prior(residuals(basis, column), residuals(basis, data.y))
            basis = np.column_stack([basis, column])
        yield replace(extended, term_log_prior=log_prior)
