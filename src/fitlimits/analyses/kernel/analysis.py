"""The kernel that people's drawn curves imply."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from fitlimits.analyses.groups import analyse_groups, split
from fitlimits.analyses.kernel.drawings import Drawings, Filters, prepare
from fitlimits.analyses.parallel import on_all_cores
from fitlimits.analyses.results import Record, Results, group_name
from fitlimits.errors import InputError
from fitlimits.human_kernel.conditional import SHARED, Curve, by_design, draw_curves
from fitlimits.human_kernel.families import FAMILIES
from fitlimits.human_kernel.learning import Fit, Learner, learners
from fitlimits.seeds import generator
from fitlimits.tables.cells import flags, identifiers, numbers
from fitlimits.tables.columns import Columns, is_among, listed, present, select
from fitlimits.tables.times import positions

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from fitlimits.analyses.kernel.plot import Panel

KEYS = ("participants", "points", "dropped", "unit", "best", "kernels", "given_kernel", "empirical")


@dataclass(frozen=True)
class _Learned:
    group: str
    drawings: Drawings
    fits: dict[str, Fit]
    shown: str
    given_alone: Fit | None


def kernel(
    table: pd.DataFrame,
    *,
    x: str = "x",
    y: str = "y",
    by: Columns = None,
    min_time: float | None = None,
    max_time: float | None = None,
    max_roughness: float | None = None,
    progress: bool = False,
) -> Results:
    """Learn the kernel behind drawn curves, and compare families on held-out people.

    The table has one row a point: participant, task, given (true or false), x and y. Groups are
    the tasks unless `by` names others. The time filters need a response_time column.
    """
    filters, task = Filters(min_time, max_time, max_roughness), present(table.columns, ["task"])
    by = task if by is None else listed(by)
    timed = ["response_time"] if filters.timed else []
    table = select(table, [*by, *task, "participant", "given", x, y, *timed])
    if is_among(table, y, [x]):
        raise InputError("--x and --y must be different columns.")
    places, unit = positions(table[x])
    points = {
        "participant": identifiers(table["participant"]),
        "task": identifiers(table["task"]) if task else "",
        "given": flags(table["given"]),
        "x": places,
        "y": numbers(table[y]),
        **{name: numbers(table[name]) for name in timed},
    }
    usable: list[tuple[Drawings, Record]] = []

    def admit(rows: pd.DataFrame, record: Record) -> None:
        record["unit"] = unit
        usable.append((prepare(rows, filters, record), record))

    records = analyse_groups(split(pd.DataFrame(points), table[by]), admit, KEYS, progress=False)
    learned, filled = zip(*on_all_cores(_learn, usable, progress), strict=True)
    for (_, record), findings in zip(usable, filled, strict=True):
        record.update(findings)
    return Results(records, partial(_draw, learned, f"{x} ({unit})" if unit else x, y))


def _learn(drawings: Drawings, record: Record) -> tuple[_Learned, Record]:
    """Return the fits and the filled record, which in another process is a copy."""
    curves, warnings = drawings.curves, record["warnings"]
    counts = np.bincount([c.person for c in curves], [len(c.x) - c.given for c in curves])
    fits, scores, record["kernels"] = {}, {}, {}
    for name, learner in learners(curves).items():
        fits[name] = learner.fit()
        if len(counts) > 1:
            scores[name] = learner.held_out()
    best = record["best"] = max(scores, key=lambda name: scores[name].sum(), default=None)
    if best is None:
        warnings.append("With one participant nobody can be held out, so no family is scored.")
    shift = np.log(drawings.spread)  # densities in the units of y
    for name, fit in fits.items():
        entry = record["kernels"][name] = _describe(name, fit, drawings)
        entry["log_likelihood"] = fit.log_likelihood - counts.sum() * shift
        entry["held_out_score"] = entry["behind_best_se"] = None
        if best:
            gaps = scores[best] - scores[name]
            residuals = gaps - counts * gaps.sum() / counts.sum()
            entry["held_out_score"] = scores[name].sum() / counts.sum() - shift
            entry["behind_best_se"] = residuals.std(ddof=1) * np.sqrt(len(counts)) / counts.sum()
        entry["given_noise_sd"] = entry["given_noise_sd"] if any(c.given for c in curves) else None
        if fit.doubt:
            warnings.append(f"The curves cannot identify the {name} kernel: {fit.doubt}")

    # The same heights are the same evidence, even where x differs a little between people.
    shown = {c.y[: c.given].tobytes(): c for c in curves}
    given = [Curve(0, c.x[: c.given], c.y[: c.given], 0) for c in shown.values()]
    given = [curve for curve in given if len(set(curve.x)) >= 3]
    given_alone = Learner(given, "rbf").fit() if given else None
    if given_alone:
        record["given_kernel"] = _describe("rbf", given_alone, drawings)
        del record["given_kernel"]["given_noise_sd"]
        if given_alone.doubt:
            warnings.append(f"The given points alone cannot identify a kernel: {given_alone.doubt}")
    record["empirical"] = _empirical(drawings)
    return _Learned(group_name(record), drawings, fits, best or "rbf", given_alone), record


def _describe(name: str, fit: Fit, drawings: Drawings) -> Record:
    signal_sd = drawings.spread * np.exp(fit.parameters[1])
    return FAMILIES[name].describe(fit.parameters[SHARED:], drawings.span) | {
        "status": "unidentified" if fit.doubt else "ok",
        "mean": drawings.centre + drawings.spread * fit.parameters[0],
        "signal_sd": signal_sd,
        "noise_sd": signal_sd * np.exp(fit.parameters[3]),
        "given_noise_sd": signal_sd * np.exp(fit.parameters[2]),
    }


def _empirical(drawings: Drawings) -> Record | None:
    """Return the mean and covariance of the curves on the grid that most of them share."""
    grids = by_design([Curve(c.person, c.x[c.given :], c.y[c.given :], 0) for c in drawings.curves])
    shared = max(grids, key=len)
    if len(shared) < max(2, len(drawings.curves) / 2):
        return None
    y = drawings.centre + drawings.spread * np.array([curve.y for curve in shared])
    x = drawings.origin + drawings.span * shared[0].x
    return {
        "curves": len(y),
        "x": x.round(9),
        "mean": y.mean(0),
        "covariance": np.atleast_2d(np.cov(y.T)),
    }


def _draw(learned: Sequence[_Learned], x: str, y: str, results: Results) -> "Figure":
    from fitlimits.analyses.kernel.plot import learned_kernels

    usable = [record for record in results if record["kernels"]]
    return learned_kernels(list(map(_panel, learned, usable)), x, y)


def _panel(learned: _Learned, record: Record) -> "Panel":
    from fitlimits.analyses.kernel.plot import Panel

    drawings, curves = learned.drawings, learned.drawings.curves

    def line(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return drawings.origin + drawings.span * x, drawings.centre + drawings.spread * y

    family, parameters = FAMILIES[learned.shown], learned.fits[learned.shown].parameters
    # Where tasks are pooled, the draws continue the first one's given points.
    alike = [c for c in curves if np.array_equal(c.y[: c.given], curves[0].y[: curves[0].given])]
    rng, stand_ins = generator(0, "draws"), [alike[i % len(alike)] for i in range(10)]
    lags = np.linspace(0, 0.6, 200)
    fits = [(name, name, fit.parameters) for name, fit in learned.fits.items()]
    fits += [("given", "rbf", learned.given_alone.parameters)] if learned.given_alone else []
    kernels, changes = {}, {}
    for key, name, values in fits:
        kernels[key] = FAMILIES[name].correlation(values[SHARED:], lags)[0]
        unexplained = 1 + np.exp(2 * values[3]) - kernels[key]
        changes[key] = drawings.spread * np.exp(values[1]) * np.sqrt(2 * unexplained)
    return Panel(
        group=learned.group,
        given=[line(c.x[: c.given], c.y[: c.given]) for c in curves],
        drawn=[line(c.x[c.given :], c.y[c.given :]) for c in curves],
        empirical=record["empirical"],
        kernels=pd.DataFrame(kernels, lags * drawings.span),
        changes=pd.DataFrame(changes, lags * drawings.span),
        shown=learned.shown,
        draws=[
            line(c.x[c.given :], *draw_curves(family, parameters, c, 1, rng)) for c in stand_ins
        ],
    )
