"""The kernel that people's drawn curves imply."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from fitlimits.analyses.groups import analyse_groups, split
from fitlimits.analyses.kernel.drawings import Drawings, prepare
from fitlimits.analyses.kernel.options import Options
from fitlimits.analyses.kernel.result import Empirical, FittedKernel, LearnedKernels, ScoredKernel
from fitlimits.analyses.options import takes
from fitlimits.analyses.parallel import on_all_cores
from fitlimits.analyses.results import Results
from fitlimits.errors import InputError
from fitlimits.human_kernel.conditional import SHARED, Curve, by_design
from fitlimits.human_kernel.families import FAMILIES
from fitlimits.human_kernel.learning import Fit, Learner, learners
from fitlimits.tables.cells import flags, identifiers, numbers
from fitlimits.tables.columns import is_among, listed, present, select
from fitlimits.tables.missing import far_value_warnings, without_codes
from fitlimits.tables.times import positions

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Learned:
    """One group's record, with the fits behind it on the standard scale."""

    record: LearnedKernels
    drawings: Drawings
    fits: dict[str, Fit]
    given_alone: Fit | None


@takes(Options)
def kernel(table: pd.DataFrame, options: Options) -> Results:
    """Learn the kernel behind drawn curves, and compare families on held-out people.

    `table` has one row a point: participant, task, given (true or false), x and y. Groups are
    the tasks unless `by` names others. The time filters need a response_time column.
    """
    x, y = options.x, options.y
    task = [options.task] if options.task else present(table.columns, ["task"])
    given = [options.given] if options.given else present(table.columns, ["given"])
    by = task if options.by is None else listed(options.by)
    timed = ["response_time"] if options.timed else []
    table = select(table, [*by, *task, options.participant, *given, x, y, *timed])
    if is_among(table, y, [x]):
        raise InputError("--x and --y must be different columns.")
    axis = positions(without_codes(table[x], options.missing), options.x_type)
    points = {
        "participant": identifiers(table[options.participant]),
        "task": identifiers(table[task[0]]) if task else "",
        "given": flags(table[given[0]]) if given else False,
        "x": axis.values,
        "y": numbers(without_codes(table[y], options.missing)),
        **{name: numbers(without_codes(table[name], options.missing)) for name in timed},
    }
    usable: list[tuple[Drawings, LearnedKernels]] = []

    def admit(rows: pd.DataFrame, record: LearnedKernels) -> None:
        record.unit = axis.unit
        record.warnings += axis.warnings if axis.unit else far_value_warnings(rows["x"], x)
        record.warnings += far_value_warnings(rows["y"], y)
        usable.append((prepare(rows, options, record), record))

    records = analyse_groups(split(pd.DataFrame(points), table[by]), admit, LearnedKernels, False)
    learned = on_all_cores(_learn, usable, options.progress)
    for (_, record), findings in zip(usable, learned, strict=True):
        vars(record).update(vars(findings.record))
    return Results(records, partial(_draw, learned, f"{x} ({axis.unit})" if axis.unit else x, y))


def _learn(drawings: Drawings, record: LearnedKernels) -> Learned:
    """Return the fits with the filled record, which in another process is a copy."""
    curves, warnings = drawings.curves, record.warnings
    counts = np.bincount([c.person for c in curves], [len(c.x) - c.given for c in curves])
    fits, scores, record.kernels = {}, {}, {}
    for name, learner in learners(curves).items():
        fits[name] = learner.fit()
        if len(counts) > 1:
            scores[name] = learner.held_out()
    best = record.best = max(scores, key=lambda name: scores[name].sum(), default=None)
    if best is None:
        warnings.append("With one participant nobody can be held out, so no family is scored.")
    shift = np.log(drawings.spread)  # densities in the units of y
    for name, fit in fits.items():
        entry = record.kernels[name] = ScoredKernel(**vars(_describe(name, fit, drawings)))
        entry.log_likelihood = fit.log_likelihood - counts.sum() * shift
        if best:
            gaps = scores[best] - scores[name]
            residuals = gaps - counts * gaps.sum() / counts.sum()
            entry.held_out_score = scores[name].sum() / counts.sum() - shift
            entry.behind_best_se = residuals.std(ddof=1) * np.sqrt(len(counts)) / counts.sum()
        if any(curve.given for curve in curves):
            entry.given_noise_sd = entry.signal_sd * np.exp(fit.parameters[2])
        if fit.doubt:
            warnings.append(f"The curves cannot identify the {name} kernel: {fit.doubt}")

    # The same heights are the same evidence, even where x differs a little between people.
    shown = {c.y[: c.given].tobytes(): c for c in curves}
    given = [Curve(0, c.x[: c.given], c.y[: c.given], 0) for c in shown.values()]
    given = [curve for curve in given if len(set(curve.x)) >= 3]
    given_alone = Learner(given, "rbf").fit() if given else None
    if given_alone:
        record.given_kernel = _describe("rbf", given_alone, drawings)
        if given_alone.doubt:
            warnings.append(f"The given points alone cannot identify a kernel: {given_alone.doubt}")
    record.empirical = _empirical(drawings)
    return Learned(record, drawings, fits, given_alone)


def _describe(name: str, fit: Fit, drawings: Drawings) -> FittedKernel:
    signal_sd = drawings.spread * np.exp(fit.parameters[1])
    return FittedKernel(
        shape=FAMILIES[name].describe(fit.parameters[SHARED:], drawings.span),
        status="unidentified" if fit.doubt else "ok",
        mean=drawings.centre + drawings.spread * fit.parameters[0],
        signal_sd=signal_sd,
        noise_sd=signal_sd * np.exp(fit.parameters[3]),
    )


def _empirical(drawings: Drawings) -> Empirical | None:
    grids = by_design([Curve(c.person, c.x[c.given :], c.y[c.given :], 0) for c in drawings.curves])
    shared = max(grids, key=len)
    if len(shared) < max(2, len(drawings.curves) / 2):
        return None
    y = drawings.centre + drawings.spread * np.array([curve.y for curve in shared])
    x = drawings.origin + drawings.span * shared[0].x
    return Empirical(len(y), x.round(9), y.mean(0), np.atleast_2d(np.cov(y.T)))


def _draw(learned: list[Learned], x: str, y: str, results: Results) -> "Figure":
    from fitlimits.analyses.kernel.plot import learned_kernels

    return learned_kernels(learned, x, y)
