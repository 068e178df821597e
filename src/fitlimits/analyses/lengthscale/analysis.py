"""A lengthscale that can be trusted, for a researcher's own series."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from fitlimits.analyses.groups import Faults, analyse_groups, refuse, require_usable, split
from fitlimits.analyses.lengthscale import advice
from fitlimits.analyses.lengthscale.options import Options
from fitlimits.analyses.lengthscale.result import Lengthscale, Mode
from fitlimits.analyses.lengthscale.series import Series, prepare
from fitlimits.analyses.parallel import on_all_cores
from fitlimits.analyses.results import Results
from fitlimits.errors import InputError
from fitlimits.intervals import Interval
from fitlimits.lengthscales.assessment import Assessment, assess
from fitlimits.tables.cells import numbers
from fitlimits.tables.columns import is_among, listed, quoted, select
from fitlimits.tables.missing import far_value_warnings, without_codes
from fitlimits.tables.times import Positions, check_midnight, read_axes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_COLUMNS = 8
POINTS_EACH = 1000  # fewer would not repay starting a process
MOST_SHARED = 2000  # series of more points are fitted one at a time, to spare memory


@dataclass(frozen=True)
class GroupFit:
    """One usable group: its values, its series, and what was found."""

    group: dict[str, str]
    series: Series
    found: Assessment


class Lengthscales(Results):
    """The results of `lengthscale`, which can also predict."""

    def __init__(
        self, records: list[Lengthscale], fits: list[GroupFit], axes: dict[str, Positions], y: str
    ) -> None:
        super().__init__(records, _draw)
        self._fits, self.axes, self._y = fits, axes, y

    def predict(self, x: Any) -> pd.DataFrame:
        """Return the recommended fit's `mean` and `sd` at new inputs, for each usable group.

        `x` is written as the table had it, dates included: some values, or for several x columns a
        DataFrame or rows of values. The `sd` is that of the noise-free function, with the fitted
        parameters taken as known. For a new reading, add `noise_sd` in quadrature.
        """
        new = self._as_table(x)
        places = pd.DataFrame({name: axis.place(new) for name, axis in self.axes.items()})
        if places.empty or places.isna().any(axis=None):
            raise InputError("predict needs at least one x, and none may be missing.")
        parts = []
        for fit in self._fits:
            series = fit.series
            standard = (places[series.names].to_numpy() - series.origin) / series.span
            mean, sd = fit.found.recommended.predict(series.y, standard)
            values = {"mean": series.centre + series.spread * mean, "sd": series.spread * sd}
            groups = pd.DataFrame(fit.group, index=new.index)
            parts.append(pd.concat([groups, new, pd.DataFrame(values)], axis=1))
        return pd.concat(parts, ignore_index=True)

    def _as_table(self, x: Any) -> pd.DataFrame:
        names = [name for axis in self.axes.values() for name in axis.names]
        if isinstance(x, pd.DataFrame | dict):
            return select(pd.DataFrame(x), names).reset_index(drop=True)
        table = pd.DataFrame([x] if np.ndim(x) == 0 else x).reset_index(drop=True)
        if table.shape[1] != len(names):
            raise InputError(f"predict needs rows with one value for each of {quoted(names)}.")
        return table.set_axis(names, axis=1)


def analyse(table: pd.DataFrame, options: Options, progress: bool) -> Lengthscales:
    """Compute the results of `fitlimits.lengthscale`, from options that have been checked."""
    x, y, by = listed(options.x), options.y, listed(options.by)
    measured = [y, options.y_error] if options.y_error else [y]
    table = select(table, [*by, *x, *measured])
    if not 1 <= len(x) <= MAX_COLUMNS or is_among(table, y, x):
        raise InputError(f"--x needs 1 to {MAX_COLUMNS} columns, and --y another.")
    if options.y_error and is_among(table, options.y_error, [*x, y]):
        raise InputError("--y-error needs a column of its own, besides those of --x and --y.")
    axes = read_axes(table, x, options.missing, options.x_type, options.date_format)
    x = list(axes)  # the columns of one date make one axis
    values = {name: axis.values for name, axis in axes.items()}
    values |= {name: numbers(without_codes(table[name], options.missing)) for name in measured}
    faults, units = Faults(table[by]), [axis.unit for axis in axes.values()]
    for name in measured[1:]:
        faults.add(table[name], values[name] < 0, "a standard deviation cannot be negative.")
    admitted: list[tuple[Series, Lengthscale]] = []

    def admit(rows: pd.DataFrame, record: Lengthscale) -> None:
        record.kernel, record.trend = options.kernel, options.trend
        record.unit = units[0] if len(x) == 1 else units
        faults.check(record.group)
        record.warnings += far_value_warnings(rows[y], y)
        for name, axis in axes.items():
            record.warnings += axis.warnings if axis.unit else far_value_warnings(rows[name], name)
            if axis.unit == "seconds":
                check_midnight(rows[name])
        admitted.append((prepare(rows, x, options, record), record))

    groups = split(pd.concat(values, axis=1), table[by])
    records = analyse_groups(groups, admit, Lengthscale, False)
    sizes, fits = [len(series.y) for series, _ in admitted], []
    worth = sum(sizes) // POINTS_EACH if max(sizes) <= MOST_SHARED else 1
    work, each = partial(_assess, options), [(series,) for series, _ in admitted]
    assessed = on_all_cores(work, each, worth, progress)
    for (series, record), found in zip(admitted, assessed, strict=True):
        if isinstance(found, InputError):
            refuse(record, found)
        else:
            _describe(series, found, x, record)
            fits.append(GroupFit(record.group, series, found))
    require_usable(records)
    return Lengthscales(records, fits, axes, y)


def _assess(options: Options, series: Series) -> Assessment | InputError:
    """Fit one series. A refusal is returned, since raising it would stop the other series too."""
    x, y = series.x, series.y
    try:
        found = assess(x, y, options.kernel, options.trend or "constant", series.errors)
    except MemoryError:
        return InputError(
            f"There is not enough memory to fit {len(y):,} points. A Matérn --kernel on one x "
            "column needs the least; or choose a part of the series with --where."
        )
    rest = y - found.maximum.mean(x)
    alternates = rest[1:] @ rest[:-1] / rest.var() < -3 * np.sqrt(len(y))
    if alternates and found.maximum_status == "no_signal" and len(series.names) == 1:
        return InputError(
            f"{options.y!r} swings up and down from one point to the next, faster than any smooth "
            "kernel can follow. Its length-scale is below the spacing: sample more densely."
        )
    return found


def _describe(series: Series, found: Assessment, columns: list[str], record: Lengthscale) -> None:
    """Fill the record, in the units of the data."""

    def each(values: Any) -> Any:
        known = dict(zip(series.names, values, strict=True))
        return [known.get(name) for name in columns] if len(columns) > 1 else values[0]

    best, ml, errors = found.recommended.process, found.maximum.process, found.errors
    span, spread = series.span, series.spread
    record.status = advice.status(found)
    record.lengthscale, record.ml_lengthscale = (each(fit.lengthscale * span) for fit in (best, ml))
    record.interval = each([Interval(*ends) for ends in found.interval * span[:, None]])
    record.mean, record.ml_mean = (series.centre + spread * fit.mean for fit in (best, ml))
    if record.trend:
        record.slope = each(spread * found.recommended.slopes / span)
        record.ml_slope = each(spread * found.maximum.slopes / span)
    record.signal_sd, record.noise_sd = spread * best.signal_sd, spread * best.noise_sd
    record.ml_signal_sd, record.ml_noise_sd = spread * ml.signal_sd, spread * ml.noise_sd
    scaling = len(series.y) * np.log(spread)
    record.modes = [Mode(each(scale * span), height - scaling) for scale, height in found.modes]
    record.log_likelihood = record.modes[0].log_likelihood
    record.ml_status, record.replicates = found.maximum_status, errors.shape[1]
    record.ml_bias, record.ml_median_bias = each(errors.mean(1)), each(np.median(errors, axis=1))
    record.ml_bias_se = each(errors.std(1, ddof=1) / np.sqrt(errors.shape[1]))
    record.ml_rmse = each(np.sqrt((errors**2).mean(1)))
    record.ml_limit_share = each(found.at_limit.mean(1))
    record.warnings += advice.warnings(series, found, bool(record.trend))


def _draw(results: Lengthscales) -> "Figure":
    from fitlimits.analyses.lengthscale.plot import lengthscale_fits

    return lengthscale_fits(results._fits, results.axes, results._y)
