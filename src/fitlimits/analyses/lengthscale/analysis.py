"""A lengthscale that can be trusted, for a researcher's own series."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from fitlimits.analyses.groups import analyse_groups, split
from fitlimits.analyses.lengthscale.options import Options
from fitlimits.analyses.lengthscale.result import Lengthscale
from fitlimits.analyses.options import takes
from fitlimits.analyses.results import Interval, Results, group_name
from fitlimits.errors import InputError
from fitlimits.gp.fitting import LARGE
from fitlimits.gp.series import SeriesFit, fit_series
from fitlimits.tables.cells import numbers
from fitlimits.tables.columns import is_among, listed, quoted, select
from fitlimits.tables.missing import far_value_warnings, without_codes
from fitlimits.tables.times import check_midnight, positions

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_POINTS, MAX_POINTS_IN_SPACE, MAX_COLUMNS = 2000, 500, 8
_ML_WARNINGS = {
    "no_signal": "Maximum likelihood finds only noise, and stands at the search's lower limit.",
    "runaway": "Maximum likelihood runs away, and stands at a limit of the search.",
    "no_noise": "Maximum likelihood finds no noise, so its fit rests on the least noise allowed.",
    "not_converged": "The search for the maximum likelihood did not converge.",
}


@dataclass(frozen=True)
class Series:
    """Sorted points on a standard scale, on which no answer can depend on units or row order."""

    x: np.ndarray
    y: np.ndarray
    names: list[str]
    origin: np.ndarray
    span: np.ndarray
    centre: float
    spread: float


@takes(Options)
def lengthscale(table: pd.DataFrame, options: Options) -> Results:
    """Estimate the lengthscale of y over x, with an interval, beside maximum likelihood.

    `table` has one row for each point. Several `x` columns get a lengthscale each.
    """
    x, y, by, kernel = listed(options.x), options.y, listed(options.by), options.kernel
    table = select(table, [*by, *x, y])
    if not 1 <= len(x) <= MAX_COLUMNS or is_among(table, y, x):
        raise InputError(f"--x needs 1 to {MAX_COLUMNS} columns, and --y another.")
    axes = [positions(without_codes(table[name], options.missing), options.x_type) for name in x]
    columns, units = [axis.values for axis in axes], [axis.unit for axis in axes]
    columns.append(numbers(without_codes(table[y], options.missing)))
    fitted: list[tuple[str, Series, SeriesFit]] = []

    def analyse(rows: pd.DataFrame, record: Lengthscale) -> None:
        record.kernel, record.unit = kernel, units[0] if len(x) == 1 else list(units)
        record.warnings += far_value_warnings(rows[y], y)
        for name, axis in zip(x, axes, strict=True):
            record.warnings += axis.warnings if axis.unit else far_value_warnings(rows[name], name)
            if axis.unit == "seconds":
                check_midnight(rows[name])
        series = _prepare(rows, record)
        estimate = fit_series(series.x, series.y, kernel)
        centred = series.y - series.y.mean()
        alternates = centred[1:] @ centred[:-1] < -3 * np.sqrt(len(centred))
        if alternates and estimate.maximum_status == "no_signal" and len(series.names) == 1:
            raise InputError(
                f"{y!r} swings up and down from one point to the next, faster than any smooth "
                "kernel can follow. Its length-scale is below the spacing: sample more densely."
            )
        _describe(series, estimate, x, record)
        fitted.append((group_name(record.group), series, estimate))

    groups = split(pd.concat(columns, axis=1, keys=[*x, y]), table[by])
    labels = {n: f"{n} ({unit})" if unit else n for n, unit in zip(x, units, strict=True)}
    threads = None if max(len(rows) for _, rows in groups) > LARGE else 1
    records = analyse_groups(groups, analyse, Lengthscale, options.progress, threads)
    return Results(records, partial(_draw, fitted, labels, y))


def _readings(rows: pd.DataFrame, record: Lengthscale) -> pd.DataFrame:
    """Leave out incomplete rows, and copies, which would pass for proof that there is no noise."""
    complete, warnings = rows.dropna(), record.warnings
    record.missing = len(rows) - len(complete)
    if record.missing:
        warnings.append(f"Rows left out for a missing cell: {record.missing}.")
    distinct = complete.drop_duplicates()
    copies = len(complete) - len(distinct)
    if copies and distinct.iloc[:, :-1].duplicated().any():  # repeats differ, so may also tie
        warnings.append(
            f"Rows with the same x and y as another: {copies}. They count as further readings; "
            "if they are copies, delete them."
        )
    elif copies and len(distinct) > 1:
        warnings.append(f"Rows left out as exact copies of another: {copies}.")
        return distinct
    return complete


def _prepare(rows: pd.DataFrame, record: Lengthscale) -> Series:
    complete = _readings(rows, record).to_numpy()
    record.n = len(complete)
    if len(complete) < 3:
        raise InputError(f"Too few points: a length-scale needs 3, and there are {len(complete)}.")
    # Differences in the last digits of a float are rounding, not data.
    moves = np.ptp(complete, axis=0) > 1e-15 * np.abs(complete).max(0) + 1e-100
    varies = dict(zip(rows.columns, moves, strict=True))
    *inputs, output = rows.columns
    names = [name for name in inputs if varies[name]]
    if not names:
        raise InputError(f"All values of {quoted(inputs)} are equal, so no distance can be seen.")
    if not varies[output]:
        raise InputError(f"{output!r} is constant, so it has no length-scale.")
    if constant := [name for name in inputs if name not in names]:
        record.warnings.append(f"Constant, and so without a length-scale: {quoted(constant)}.")
    limit = MAX_POINTS if len(names) == 1 else MAX_POINTS_IN_SPACE
    if len(complete) > limit:
        raise InputError(
            f"There are {len(complete):,} points; the limit for {len(names)} x column(s) is "
            f"{limit}. Thin the series, or split it with --by."
        )
    values = complete[np.lexsort(complete.T[::-1])][:, moves]
    x, y = values[:, :-1], values[:, -1]
    origin, span = x.min(0), np.ptp(x, axis=0)
    standard = ((x - origin) / span).round(12)
    return Series(standard, (y - y.mean()) / y.std(), names, origin, span, y.mean(), y.std())


def _describe(series: Series, estimate: SeriesFit, columns: list[str], record: Lengthscale) -> None:
    """Fill the record, in the units of the data."""

    def each(values: Any) -> Any:
        known = dict(zip(series.names, values, strict=True))
        return [known.get(name) for name in columns] if len(columns) > 1 else values[0]

    best, ml, errors = estimate.recommended, estimate.maximum, estimate.errors
    spread = series.spread
    if estimate.open_ends.any() or estimate.noiseless:
        record.status = "unidentified" if estimate.open_ends.any() else "no_noise"
    record.lengthscale = each(best.lengthscale * series.span)
    record.interval = each([Interval(*ends) for ends in estimate.interval * series.span[:, None]])
    record.mean, record.ml_mean = (series.centre + spread * fit.mean for fit in (best, ml))
    record.signal_sd, record.noise_sd = spread * best.signal_sd, spread * best.noise_sd
    record.ml_lengthscale = each(ml.lengthscale * series.span)
    record.ml_signal_sd, record.ml_noise_sd = spread * ml.signal_sd, spread * ml.noise_sd
    record.log_likelihood = estimate.log_likelihood - len(series.y) * np.log(spread)
    record.ml_status, record.replicates = estimate.maximum_status, errors.shape[1]
    record.ml_bias, record.ml_median_bias = each(errors.mean(1)), each(np.median(errors, axis=1))
    record.ml_bias_se = each(errors.std(1, ddof=1) / np.sqrt(errors.shape[1]))
    record.ml_rmse = each(np.sqrt((errors**2).mean(1)))
    record.ml_limit_share = each(estimate.at_limit.mean(1))
    record.warnings += _warnings(series.names, estimate)


def _warnings(names: list[str], estimate: SeriesFit) -> Iterator[str]:
    doubts = "shorter than the points' spacing", "far longer than their span"
    for name, ends in zip(names, estimate.open_ends, strict=True):
        if ends.any():
            doubt = " or ".join(text for text, end in zip(doubts, ends, strict=True) if end)
            yield (
                f"The data cannot identify the length-scale of {name!r}: it could be {doubt}. "
                "The estimate and interval lean on the prior."
            )
    if estimate.noiseless:
        yield (
            "The data show almost no noise, so they cannot identify the length-scale alone: it "
            "depends on the least noise allowed, and the interval does not include that doubt."
        )
    if estimate.maximum_status in _ML_WARNINGS:
        yield _ML_WARNINGS[estimate.maximum_status]
    if estimate.effective_samples < 100:
        yield f"The interval is rough: only {estimate.effective_samples:.0f} effective samples."


def _draw(
    fitted: list[tuple[str, Series, SeriesFit]], labels: dict[str, str], y: str, _: Results
) -> "Figure":
    from fitlimits.analyses.lengthscale.plot import lengthscale_fits

    return lengthscale_fits(fitted, labels, y)
