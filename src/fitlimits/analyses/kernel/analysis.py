"""The kernel that people's drawn curves imply."""

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from fitlimits.analyses.groups import analyse_groups, split
from fitlimits.analyses.kernel.comparison import compare, reference_value
from fitlimits.analyses.kernel.curves import HINT
from fitlimits.analyses.kernel.drawings import Drawings, prepare
from fitlimits.analyses.kernel.findings import Learned, findings
from fitlimits.analyses.kernel.options import LIKE_ATTEMPT, Options
from fitlimits.analyses.kernel.result import LearnedKernels
from fitlimits.analyses.parallel import on_all_cores, on_spare_cores
from fitlimits.analyses.results import Results
from fitlimits.errors import InputError
from fitlimits.tables.cells import flags, identifiers, numbers, text
from fitlimits.tables.columns import is_among, listed, present, select
from fitlimits.tables.missing import without_codes
from fitlimits.tables.times import read_axes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

GROUPS_EACH = 3  # with fewer groups for each, a process would cost more to start than it saves


def analyse(table: pd.DataFrame, options: Options, progress: bool) -> Results:
    """Compute the results of `fitlimits.kernel`, from options that have been checked."""
    columns, y = listed(options.x), options.y
    task = [options.task] if options.task else present(table.columns, ["task"])
    attempt = [options.attempt] if options.attempt else present(table.columns, ["attempt"])
    given = [options.given] if options.given else present(table.columns, ["given"])
    by = task if options.by is None else listed(options.by)
    timed = ["response_time"] if options.timed else []
    used = [*by, *task, *attempt, options.participant, *given, *columns, y, *timed]
    hints = [name for name in present(table.columns, LIKE_ATTEMPT) if not present(used, [name])]
    table = select(table, used + hints)
    if is_among(table, y, columns):
        raise InputError("--x and --y must be different columns.")
    axes = read_axes(table, columns, options.missing, options.x_type, options.date_format)
    if len(axes) != 1:
        raise InputError("--x needs one column, or the columns of one date with --date-format.")
    ((x, axis),) = axes.items()
    points = {
        "participant": identifiers(table[options.participant]),
        "task": identifiers(table[task[0]]) if task else "",
        "attempt": text(table[attempt[0]]) if attempt else "",
        "given": flags(table[given[0]]) if given else False,
        "x": axis.values,
        "y": numbers(without_codes(table[y], options.missing)),
        **{name: numbers(without_codes(table[name], options.missing)) for name in timed},
        **{HINT + name: text(table[name]) for name in hints},
    }
    usable: list[tuple[Drawings, LearnedKernels]] = []

    def admit(rows: pd.DataFrame, record: LearnedKernels) -> None:
        record.unit = axis.unit
        record.warnings += axis.warnings if axis.unit else []
        usable.append((prepare(rows, options, record), record))

    groups = split(pd.DataFrame(points), table[by])
    reference = reference_value(options.reference, [values for values, _ in groups])
    records = analyse_groups(groups, admit, LearnedKernels, False)
    max_workers = len(usable) // GROUPS_EACH
    work = partial(findings, options.families(), on_spare_cores(max_workers))
    learned = on_all_cores(work, usable, max_workers, progress)
    if reference is not None:
        compare(learned, reference)
    for (_, record), found in zip(usable, learned, strict=True):
        vars(record).update(vars(found.record))
    return Results(records, partial(_draw, learned, f"{x} ({axis.unit})" if axis.unit else x, y))


def _draw(learned: list[Learned], x: str, y: str, results: Results) -> "Figure":
    from fitlimits.analyses.kernel.plot import learned_kernels

    return learned_kernels(learned, x, y)
