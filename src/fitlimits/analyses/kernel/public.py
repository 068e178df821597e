"""`fitlimits.kernel`, whose keywords are the fields of `Options`."""

import pandas as pd

from fitlimits.analyses.kernel.analysis import analyse
from fitlimits.analyses.kernel.options import Options
from fitlimits.analyses.options import Label, Labels, Names
from fitlimits.analyses.results import Results


def kernel(
    table: pd.DataFrame,
    *,
    x: Names = "x",
    y: str = "y",
    by: Names | None = None,
    min_time: float | None = None,
    max_time: float | None = None,
    max_roughness: float | None = None,
    participant: str = "participant",
    task: str | None = None,
    attempt: str | None = None,
    given: str | None = None,
    missing: Labels | None = None,
    x_type: str | None = None,
    date_format: str | None = None,
    kernel: Names | None = None,
    reference: Label | None = None,
    keep_outliers: bool = False,
    progress: bool = False,
) -> Results:
    """Learn the kernel behind drawn curves, and compare families on held-out people.

    `table` has one row a point: participant, task, given (true or false), x and y. Groups are
    the tasks unless `by` names others. The time filters need a response_time column.

    Arguments:
        x: The inputs: one column, or the columns of one date.
        y: The heights.
        by: Learn a kernel for each of these. Default: the task.
        min_time: Drop people whose median response_time is under this.
        max_time: Drop people whose median response_time is over this.
        max_roughness: Drop people whose typical step, in sds of y, is over this.
        participant: Who drew the point.
        task: Which task the point belongs to. Default: task, if it is there.
        attempt: What tells apart one person's drawings of one task. Default: attempt, if it is
            there.
        given: True for a point that was shown, not drawn. Default: given, if it is there.
        missing: Codes for no value, such as -99, besides empty and NA.
        x_type: Whether digits such as 200101 in x are a number or a date.
        date_format: How dates are written, such as '%d/%m/%Y %H:%M'. A date in several columns is
            first joined by spaces.
        kernel: The families to fit. Default: rbf, matern32, rational_quadratic, spectral_mixture,
            linear, linear_matern32. Any kernel of `lengthscale` will do, alone or with linear_
            before it.
        reference: Compare groups with the one that has this in the first `by` column.
        keep_outliers: Fit gross errors too, such as -999, which are otherwise left out.
        progress: Show a progress bar, if standard error is a terminal.
    """
    checked = Options.checked(locals())
    return analyse(table, checked.for_table(table), progress)
