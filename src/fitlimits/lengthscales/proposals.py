"""Propose the means to compare: a line, a cycle, and one further term.

A process can hide a missing term of the mean by changing its lengthscale, and still leave good
residuals. So each term that a quick search makes promising becomes a candidate of the posterior.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from fitlimits.errors import InputError
from fitlimits.lengthscales.curves import LEAST_SHARE, polynomials, shapes
from fitlimits.lengthscales.cycles import CycleSearch
from fitlimits.lengthscales.means import (
    Cycle,
    Mean,
    Term,
    explained_share,
)
from fitlimits.lengthscales.offsets import best_offset, levels
from fitlimits.lengthscales.readings import Readings
from fitlimits.lengthscales.trials import TrialCovariances

SPARE_FOR_LINE = 5  # points more than its slopes, before a line is considered unasked
CYCLE_TERMS = 4  # the fewest in a mean with a cycle: a constant, a cosine, a sine and the frequency
SHAPE_TERMS = 4  # likewise: a constant, and the size, centre and width of a shape
# What a first and a second cycle must gain beyond chance, in log likelihood, to be worth a fit.
LEAST_GAINS = -1, 2
LEAST_SCORE = -2  # the same for a term of one column, in −BIC / 2
LEAST_MIXED = 0.1  # a smaller share of scattered readings is heavy-tailed noise, and no level

Period = float | Literal["auto", "none"]


def proposed_means(
    data: Readings, trend: str, period: Period, given: bool
) -> tuple[list[Mean], list[Mean]]:
    """Return the means that the options allow, and promising ones that they exclude.

    `trend` and `period` are as in `assess`. `given` says that the user fixed the whole model.
    """
    trials = TrialCovariances(data.x, data.errors)
    allowed = _lines_and_cycles(data, trials, trend, period)
    excluded: list[Mean] = []
    for mean in _further(data, trials, [*allowed]) if data.has_room(2) else ():
        line = trend == "auto" or (mean.line == (trend == "linear") and not mean.curved)
        cycle = period == "auto" or (mean.cycle is None) == (period == "none")
        if data.has_room(data.basis(mean).shape[1]) and data.can_fit(mean):
            (allowed if line and cycle and not given else excluded).append(mean)
    return allowed, excluded


def _lines_and_cycles(
    data: Readings, trials: TrialCovariances, trend: str, period: Period
) -> list[Mean]:
    """Return the means that have no further term, from the simplest."""
    n, columns = data.x.shape
    lines = [trend == "linear"]
    if lines[0] and not data.can_fit(Mean(True), tolerance=1e-6):
        raise InputError(
            f"--trend linear cannot be fitted: it takes {columns + 3} points, x columns that do "
            "not follow from each other, and a y that does not lie exactly on its trend."
        )
    if trend == "auto" and n >= columns + SPARE_FOR_LINE and data.can_fit(Mean(True)):
        lines.append(True)
    search = CycleSearch(trials, data.basis(Mean(lines[-1])), data.y)
    if isinstance(period, str):
        sought = period == "auto" and columns == 1 and data.has_room(CYCLE_TERMS)
        cycles = [None, *(search.proposals(LEAST_GAINS[0]) if sought else [])]
    elif (cycle := search.at_period(period)) and data.can_fit(Mean(lines[0], cycle)):
        cycles = [cycle]
    else:
        raise InputError(
            "A cycle of this --period cannot be fitted: the points are too few, or cover too "
            "little of it, or lie exactly on it. Check that the period is in the units of x."
        )
    means = [Mean(line, cycle) for cycle in cycles for line in lines]
    return [mean for mean in means if not mean.cycle or data.can_fit(mean)]


def _further(data: Readings, trials: TrialCovariances, means: list[Mean]) -> Iterator[Mean]:
    """Yield what is worth a fit beside that of the `means` with the best BIC under the trials."""

    def score(mean: Mean) -> float:
        values = trials.log_likelihoods(data.basis(mean), data.y)
        return values[:, -1].max() - values.shape[1] * np.log(len(data.y)) / 2

    best = max(means, key=score)
    sloped = Mean(True, best.cycle)
    if sloped not in means and explained_share(data.x, data.basis(best), data.y) > LEAST_SHARE:
        yield sloped
    for mean in dict.fromkeys([best, Mean(best.line)]):  # a cycle may be instruments that alternate
        yield from _with_offset(data, trials, mean)
    for terms in polynomials(data.x, data.basis(sloped), data.y):
        yield replace(sloped, term=Term("a curved trend", terms))
    if data.x.shape[1] == 1 and data.has_room(SHAPE_TERMS):
        for mean in Mean(False, best.cycle), sloped:
            for shape in shapes(trials, data.basis(mean), data.y):
                yield replace(mean, term=Term("a curved trend", *shape))
    # A cycle that is not the best mean's may still be real, and gain little until a term joins it.
    for cycle in filter(None, dict.fromkeys(mean.cycle for mean in means)):
        yield from _beside_cycle(data, trials, best.line, cycle)


def _with_offset(data: Readings, trials: TrialCovariances, mean: Mean) -> Iterator[Mean]:
    """Yield the mean with a promising offset, and also without a line that may have imitated it."""
    column, log_prior, gain = best_offset(trials, data.basis(mean), data.y)
    switches, fewer = np.count_nonzero(np.diff(column)), min(column.sum(), (1 - column).sum())
    stray = fewer <= switches and fewer < LEAST_MIXED * len(column)
    if gain - np.log(len(column)) / 2 > LEAST_SCORE and not stray:
        once = data.x.shape[1] == 1 and switches == 1
        term = Term("a jump" if once else "two levels", partial(levels, data.x, column), log_prior)
        yield from (Mean(line, mean.cycle, term) for line in {mean.line, False})


def _beside_cycle(
    data: Readings, trials: TrialCovariances, line: bool, cycle: Cycle
) -> Iterator[Mean]:
    """Yield a second cycle beside this one, and a steady change in its amplitude."""
    base = data.basis(mean := Mean(line, cycle))
    if data.has_room(base.shape[1] + 1):
        for new in CycleSearch(trials, base, data.y).proposals(LEAST_GAINS[1]):
            yield Mean(line, cycle, Term("a second cycle", new.basis, new.log_prior, new.frequency))
        amplitudes = np.linalg.lstsq(base, data.y)[0][mean.cycle_columns]
        growth = partial(_growth, cycle, amplitudes, data.x.mean())
        if trials.gains(base, data.y, growth(data.x))[0] - np.log(len(base)) / 2 > LEAST_SCORE:
            yield Mean(line, cycle, Term("a change in its cycle", growth))


def _growth(cycle: Cycle, amplitudes: np.ndarray, centre: float, x: np.ndarray) -> np.ndarray:
    return cycle.basis(x)[:, : len(amplitudes)] @ amplitudes[:, None] * (x - centre)
