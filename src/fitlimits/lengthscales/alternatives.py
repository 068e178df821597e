"""Propose means with a further term: a jump, two levels, a curve, or a second or changing cycle.

A process can hide a missing term of the mean by changing its lengthscale, and still leave good
residuals. So each term that a quick search makes promising becomes a candidate of the posterior.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from fitlimits.lengthscales.curves import LEAST_SHARE, polynomials, quadratic_surface, shapes
from fitlimits.lengthscales.cycles import CycleSearch
from fitlimits.lengthscales.fitted import FittedProcess
from fitlimits.lengthscales.means import (
    Alternative,
    Columns,
    Cycle,
    Kind,
    Mean,
    explained_share,
    log_coefficient_prior,
    residuals,
)
from fitlimits.lengthscales.offsets import best_offset, best_offset_in_space, levels
from fitlimits.lengthscales.selection import Readings
from fitlimits.lengthscales.trials import TrialCovariances

LEAST_SCORE = -2  # the gain in −BIC / 2, under the trial covariances, that is worth a fit
LEAST_GAIN_OF_CYCLE = 2  # the same for a second cycle, in log likelihood beyond chance
LEAST_MIXED = 0.1  # a smaller share of scattered readings is heavy-tailed noise, and no level
# Two cycles are one that changes if they drift apart by fewer than so many periods in the span, or
# if their frequencies differ by less than this share.
SAME_CYCLE, SAME_SHARE = 1.5, 0.15


def along_one_column(data: Readings, trials: TrialCovariances, means: list[Mean]) -> list[Mean]:
    """Return what is worth a fit besides the `means`, in a series with one x column.

    The terms are sought beside the mean that has the best BIC under the `trials`.
    """
    if not data.has_room(2):
        return []

    def score(mean: Mean) -> float:
        values = trials.log_likelihoods(data.basis(mean), data.y)
        return values[:, -1].max() - values.shape[1] * np.log(len(data.y)) / 2

    best = max(means, key=score)
    found, sloped = _line(data, means, best), Mean(True, best.cycle)
    for mean in dict.fromkeys([best, Mean(best.line)]):  # a cycle may be instruments that alternate
        found += _offsets(data, mean, *best_offset(trials, data.basis(mean), data.y))
    for terms in polynomials(data.x, data.basis(sloped), data.y):
        found += _extended(data, sloped, "curve", terms)
    for mean in Mean(False, best.cycle), sloped:
        for column, log_prior in shapes(trials, data.basis(mean), data.y):
            found += _extended(data, mean, "curve", column, log_prior)
    # A cycle that is not the best mean's may still be real, and gain little until a term joins it.
    for cycle in dict.fromkeys(mean.cycle for mean in means):
        found += _beside_cycle(data, trials, best.line, cycle) if cycle else []
    return found


def in_space(data: Readings, fit: FittedProcess, means: list[Mean], best: Mean) -> list[Mean]:
    """Do as `along_one_column` for several x columns, from the `fit` with the `best` mean."""
    found = [*_line(data, means, best), *_offsets(data, best, *best_offset_in_space(fit, data.y))]
    for terms in quadratic_surface(data.x, data.basis(Mean(True)), data.y):
        found += _extended(data, Mean(True), "curve", terms)
    return found


def _line(data: Readings, means: list[Mean], best: Mean) -> list[Mean]:
    """Return the `best` mean with a line, if that is promising and not among the `means`."""
    sloped = Mean(True, best.cycle)
    promising = explained_share(data.x, data.basis(best), data.y) > LEAST_SHARE
    return [sloped] if promising and sloped not in means and _fits(data, sloped) else []


def _offsets(
    data: Readings, mean: Mean, column: np.ndarray, log_prior: float, gain: float
) -> Iterator[Alternative]:
    """Yield the mean with a promising offset, and also without a line that may have imitated it."""
    switches, fewer = np.count_nonzero(np.diff(column)), min(column.sum(), (1 - column).sum())
    stray = fewer <= switches and fewer < LEAST_MIXED * len(column)
    if gain > _least_gain(len(data.y)) and not stray:
        once = data.x.shape[1] == 1 and switches == 1
        for each in dict.fromkeys([mean, Mean(False, mean.cycle)]):
            columns = partial(levels, data.x, column)
            yield from _extended(data, each, "jump" if once else "two levels", columns, log_prior)


def _beside_cycle(
    data: Readings, trials: TrialCovariances, line: bool, cycle: Cycle
) -> Iterator[Alternative]:
    """Yield a second cycle beside this one, and a steady change in its amplitude."""
    mean = Mean(line, cycle)
    base = data.basis(mean)
    if not data.has_room(base.shape[1] + 1):
        return
    values = trials.log_likelihoods(base, data.y)

    for second in CycleSearch(trials, base, data.y).proposals(LEAST_GAIN_OF_CYCLE):
        drift = abs(second.frequency - cycle.frequency)
        same = drift < max(SAME_CYCLE / trials.span, SAME_SHARE * cycle.frequency)
        both = Alternative(
            line,
            cycle,
            kind="changing cycle" if same else "second cycle",
            columns=second.basis,
            term_log_prior=second.log_prior_given(residuals(base, data.y)),
            frequency=second.frequency,
        )
        if _fits(data, both):
            yield both

    white = trials.whiten(int(values[:, -1].argmax()), np.column_stack([base, data.y]))
    amplitudes = np.linalg.lstsq(white[:, :-1], white[:, -1])[0][mean.cycle_columns]
    column = partial(_growth, cycle, amplitudes, data.x.mean())
    growing = trials.log_likelihoods(np.hstack([base, column(data.x)]), data.y)
    if growing[:, -1].max() - values[:, -1].max() > _least_gain(len(data.y)):
        yield from _extended(data, mean, "changing cycle", column)


def _growth(cycle: Cycle, amplitudes: np.ndarray, centre: float, x: np.ndarray) -> np.ndarray:
    return cycle.basis(x)[:, : len(amplitudes)] @ amplitudes[:, None] * (x - centre)


def _least_gain(n: int) -> float:
    """Return the gain in log likelihood that makes one term worth a fit, at `n` points."""
    return LEAST_SCORE + np.log(n) / 2


def _fits(data: Readings, mean: Mean) -> bool:
    return data.has_room(data.basis(mean).shape[1]) and data.can_fit(mean)


def _extended(
    data: Readings, mean: Mean, kind: Kind, columns: Columns, log_prior: float = 0.0
) -> Iterator[Alternative]:
    """Yield the mean with these further `columns`, if it can be fitted.

    Each column's coefficient gets a unit-information prior, given the terms before it. `log_prior`
    is the log prior probability of these columns among all that the search could have proposed.
    """
    extended = Alternative(mean.line, mean.cycle, kind=kind, columns=columns)
    if _fits(data, extended):
        basis = data.basis(mean)
        for column in columns(data.x).T:
            log_prior += log_coefficient_prior(residuals(basis, column), residuals(basis, data.y))
            basis = np.column_stack([basis, column])
        yield replace(extended, term_log_prior=log_prior)
