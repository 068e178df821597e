"""Propose means that no model on offer has, with which a series is refitted to check its model.

A process can hide a missing term of the mean by changing its lengthscale, and still leave good
residuals. So each term that a quick search makes promising is added to the mean, and competes with
the models on offer by its evidence.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fitlimits.lengthscales.curves import (
    LEAST_SHARE,
    polynomials,
    quadratic_surface,
    shapes,
)
from fitlimits.lengthscales.cycles import CycleSearch
from fitlimits.lengthscales.fitted import FittedProcess
from fitlimits.lengthscales.means import (
    Alternative,
    Cycle,
    Kind,
    Mean,
    explained_share,
    log_coefficient_prior,
    residuals,
)
from fitlimits.lengthscales.offsets import best_offset, best_offset_in_space
from fitlimits.lengthscales.selection import Readings
from fitlimits.lengthscales.trials import TrialCovariances

LEAST_POINTS_FOR_OFFSET, LEAST_POINTS = 12, 20  # the second is for every other term
LEAST_SCORE = -2  # the gain in −BIC / 2, under the trial covariances, that is worth a refit
LEAST_GAIN_OF_CYCLE = 2  # the same for a second cycle, in log likelihood beyond chance
# Two cycles are one that changes if they drift apart by fewer than so many periods in the span, or
# if their frequencies differ by less than this share.
SAME_CYCLE, SAME_SHARE = 1.5, 0.15


def alternatives(
    data: Readings,
    trials: TrialCovariances | None,
    fit: FittedProcess,
    chosen: Mean,
    means: list[Mean],
) -> list[Alternative]:
    """Return the alternatives to the `chosen` mean that are worth a refit.

    Args:
        data: The series.
        trials: Its trial covariances, or None if it has several x columns.
        fit: Its fit with the chosen mean.
        chosen: That mean.
        means: All those that were compared. A cycle among them that was not chosen may still be
            real, and gain little until a further term joins it.
    """
    n, found = len(data.y), list[Alternative]()
    if n >= LEAST_POINTS_FOR_OFFSET:
        found += _offsets(data, trials, fit, chosen)
    if n >= LEAST_POINTS:
        found += _trends(data, trials, chosen)
        for cycle in dict.fromkeys(mean.cycle for mean in means):
            found += _beside_cycle(data, trials, chosen.line, cycle) if cycle and trials else []
    return found


def _offsets(
    data: Readings, trials: TrialCovariances | None, fit: FittedProcess, chosen: Mean
) -> Iterator[Alternative]:
    """Yield an offset, and one without any cycle, which may be instruments that alternate."""
    for mean in dict.fromkeys([chosen, Mean(chosen.line)]):
        column, log_prior, gain = (
            best_offset(trials, data.basis(mean), data.y)
            if trials
            else best_offset_in_space(fit, data.y)
        )
        if gain > _least_gain(len(data.y)):
            yield from _extended(data, mean, "offset", column[:, None], log_prior)


def _trends(data: Readings, trials: TrialCovariances | None, chosen: Mean) -> Iterator[Alternative]:
    """Yield a line if the mean has none, and curved trends."""
    base, sloped, centred = data.basis(chosen), Mean(True, chosen.cycle), data.x - data.x.mean(0)
    if explained_share(centred, base, data.y) > LEAST_SHARE:
        yield from _extended(data, chosen, "trend", centred)
    if not trials:
        for terms in quadratic_surface(data.x, data.basis(sloped), data.y):
            yield from _extended(data, Mean(), "curve", np.hstack([centred, terms]))
        return
    for terms in polynomials(data.x[:, 0], data.basis(sloped), data.y):
        yield from _extended(data, sloped, "curve", terms)
    for mean in Mean(False, chosen.cycle), sloped:
        for column, log_prior in shapes(trials, data.basis(mean), data.y):
            yield from _extended(data, mean, "curve", column, log_prior)


def _beside_cycle(
    data: Readings, trials: TrialCovariances, line: bool, cycle: Cycle
) -> Iterator[Alternative]:
    """Yield a second cycle beside this one, and a steady change in its amplitude."""
    mean, n = Mean(line, cycle), len(data.y)
    base = data.basis(mean)
    values = trials.log_likelihoods(base, data.y)

    for second in CycleSearch(trials, base, data.y).proposals(LEAST_GAIN_OF_CYCLE):
        drift = abs(second.frequency - cycle.frequency)
        same = drift < max(SAME_CYCLE / trials.span, SAME_SHARE * cycle.frequency)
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

    Each column's coefficient gets a unit-information prior, given the terms before it. `log_prior`
    is the log prior probability of these columns among all that the search could have proposed.
    """
    extended = Alternative(mean.line, mean.cycle, kind=kind, columns=columns)
    if data.can_fit(extended):
        basis = data.basis(mean)
        for column in columns.T:
            log_prior += log_coefficient_prior(residuals(basis, column), residuals(basis, data.y))
            basis = np.column_stack([basis, column])
        yield replace(extended, term_log_prior=log_prior)
