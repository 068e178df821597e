"""`fitlimits.lengthscale`, whose keywords are the fields of `Options`."""

from os import PathLike

import pandas as pd

from fitlimits.analyses.lengthscale.analysis import Lengthscales, analyse
from fitlimits.analyses.lengthscale.forecasts import Forecasts
from fitlimits.analyses.lengthscale.options import Options
from fitlimits.analyses.options import Labels, Names
from fitlimits.errors import InputError
from fitlimits.tables.columns import fold, listed, select
from fitlimits.tables.reader import read_table


def lengthscale(
    table: pd.DataFrame,
    *,
    x: Names,
    y: str,
    by: Names | None = None,
    kernel: str = "auto",
    missing: Labels | None = None,
    x_type: str | None = None,
    date_format: str | None = None,
    y_error: str | None = None,
    trend: str | None = "auto",
    period: float | str | None = "auto",
    keep_outliers: bool = False,
    log: bool = False,
    predict: str | PathLike[str] | pd.DataFrame | None = None,
    progress: bool = False,
) -> Lengthscales:
    """Estimate the lengthscale of y over x, with an interval, beside maximum likelihood.

    `table` has one row for each point. Several `x` columns get a lengthscale each. `predict` may
    also be a table.

    Arguments:
        x: The inputs: numbers, dates or times.
        y: The values measured.
        by: Analyse each combination of these columns separately.
        kernel: rbf, matern52, matern32 or matern12, from smooth to rough; damped, for a cycle that
            loses its phase; or auto to choose.
        missing: Codes for no value, such as -99, besides empty and NA.
        x_type: Whether digits such as 200101 in x are a number or a date.
        date_format: How dates are written, such as '%d/%m/%Y %H:%M'. A date in several columns is
            first joined by spaces.
        y_error: Each point's known standard deviation. Further noise is fitted.
        trend: Whether the mean has an unknown slope. auto lets the data decide.
        period: The period of a cycle in the mean, in the units of x (days for dates, seconds for
            times); none; or auto to look for one.
        keep_outliers: Fit gross errors too, such as -999, which are otherwise left out.
        log: Fit the log of y. Forecasts come back in the units of y.
        predict: Forecast at the x in this file, in place of the usual result.
        progress: Show a progress bar, if standard error is a terminal.
    """
    checked = Options.checked(locals() | {"predict": None}).for_table(table)
    if predict is None:
        return analyse(table, checked, progress)
    columns = checked.columns_of_table_file()
    new = read_table(predict, *columns) if isinstance(predict, str | PathLike) else predict
    if new.empty:
        raise InputError("--predict has no rows to forecast at.")
    headers = {fold(str(name)) for name in new}
    groups = [name for name in listed(checked.by) if fold(name) in headers]
    new = select(new, [*groups, *listed(checked.x)])
    return Forecasts(analyse(table, checked, progress), new, progress)
