"""A lengthscale that can be trusted, for a researcher's own series."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from fitlimits.analyses.groups import Faults, analyse_groups, refuse, require_usable, split
from fitlimits.analyses.lengthscale import advice
from fitlimits.analyses.lengthscale.fit import GroupFit, fit_group
from fitlimits.analyses.lengthscale.options import Options
from fitlimits.analyses.lengthscale.result import Harmonic, Jump, Lengthscale, Mode
from fitlimits.analyses.lengthscale.series import Series, prepare
from fitlimits.analyses.parallel import on_all_cores
from fitlimits.analyses.results import Results
from fitlimits.errors import InputError
from fitlimits.gp.kernels import as_kernel
from fitlimits.intervals import Interval
from fitlimits.lengthscales.prediction import Forecast
from fitlimits.lengthscales.selection import half_distance
from fitlimits.tables.cells import numbers
from fitlimits.tables.columns import is_among, listed, quoted, select
from fitlimits.tables.missing import without_codes
from fitlimits.tables.times import Positions, check_midnight, read_axes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_COLUMNS = 20
OPEN_ENDS = None, "low", "high", "both"
POINTS_EACH = 1000  # fewer would not repay starting a process
MOST_SHARED = 2000  # series of more points are fitted one at a time, to spare memory


class Lengthscales(Results):
    """The results of `lengthscale`, which can also predict."""

    def __init__(
        self, records: list[Any], fits: list[GroupFit], axes: dict[str, Positions], y: str
    ) -> None:
        super().__init__(records, _draw)
        self._fits, self.axes, self._y = fits, axes, y
        self.inputs = [name for axis in axes.values() for name in axis.names]

    def predict(self, x: Any) -> pd.DataFrame:
        """Return the function's forecast at new inputs, with a row for each usable group and x.

        `x` is written as the table had it, dates included: some values, or for several x columns a
        DataFrame or rows of values. The columns `mean`, `sd`, `low` and `high` describe the
        noise-free function, with a 95% band, and `reading_low` and `reading_high` are the band of a
        new reading. They continue the model's terms, and allow for not knowing the model or its
        parameters.
        """
        new = self._as_table(x)
        if new.empty:
            raise InputError("predict needs at least one x.")
        pairs = [
            (pd.DataFrame(f.group, new.index), self.forecast_of(f.group, new)) for f in self._fits
        ]
        parts = [pd.concat(pair, axis=1) for pair in pairs]
        return pd.concat(parts, ignore_index=True)

    def forecast_of(self, group: dict[str, str], new: pd.DataFrame) -> pd.DataFrame:
        """Return the table `new` of inputs beside one group's forecast; NaN without a fit."""
        places = pd.DataFrame({name: axis.place(new) for name, axis in self.axes.items()})
        if places.isna().any(axis=None):
            raise InputError("No x to forecast at may be missing.")
        values = dict.fromkeys(Forecast._fields, np.nan)
        for fit in (fit for fit in self._fits if fit.group == group and len(new)):
            series = fit.series
            found = fit.forecast((places[series.names].to_numpy() - series.origin) / series.span)
            if fit.options.log:  # the exponential of t has no mean, so give the geometric one
                with np.errstate(over="ignore"):
                    found = Forecast(*np.exp(found))._replace(sd=np.exp(found.mean) * found.sd)
            values = found._asdict()
        return pd.concat([new, pd.DataFrame(values, new.index)], axis=1)

    def _as_table(self, x: Any) -> pd.DataFrame:
        if isinstance(x, pd.DataFrame | dict):
            return select(pd.DataFrame(x), self.inputs).reset_index(drop=True)
        table = pd.DataFrame([x] if np.ndim(x) == 0 else x).reset_index(drop=True)
        if table.shape[1] != len(self.inputs):
            raise InputError(
                f"predict needs rows with one value for each of {quoted(self.inputs)}."
            )
        return table.set_axis(self.inputs, axis=1)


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
    faults, units = Faults(table[by]), {name: axis.unit for name, axis in axes.items()}
    for name in measured[1:]:
        faults.add(table[name], values[name] < 0, "a standard deviation cannot be negative.")
    if options.log:
        faults.add(
            table[y], values[y] <= 0, "--log needs values above 0. Give any code to --missing."
        )
        positive = values[y].where(values[y] > 0)
        values |= {name: values[name] / positive for name in measured[1:]} | {y: np.log(positive)}
    if len(x) > 1 and isinstance(options.period, float):
        raise InputError("--period needs a single x column.")
    admitted: list[tuple[Series, Lengthscale]] = []

    def admit(rows: pd.DataFrame, record: Lengthscale) -> None:
        record.unit = units[x[0]] if len(x) == 1 else list(units.values())
        record.log = options.log
        faults.check(record.group)
        for name, axis in axes.items():
            record.warnings += axis.warnings
            if axis.unit == "seconds":
                check_midnight(rows[name])
        admitted.append((prepare(rows, units, options, record), record))

    groups = split(pd.concat(values, axis=1), table[by])
    records = analyse_groups(groups, admit, Lengthscale, False)
    sizes, fits = [len(series.rows) for series, _ in admitted], []
    max_workers = sum(sizes) // POINTS_EACH if max(sizes) <= MOST_SHARED else 1
    each = [(record.group, series) for series, record in admitted]
    fitted = on_all_cores(partial(fit_group, options), each, max_workers, progress)
    for (_, record), fit in zip(admitted, fitted, strict=True):
        if isinstance(fit, InputError):
            refuse(record, fit)
        else:
            _describe(fit, axes, record)
            fits.append(fit)
    require_usable(records)
    return Lengthscales(records, fits, axes, f"log {y}" if options.log else y)


def _describe(fit: GroupFit, axes: dict[str, Positions], record: Lengthscale) -> None:
    """Fill the record, in the units of the data. `axes` has a key for each x column."""
    series, found = fit.series, fit.found

    def each(values: Any) -> Any:
        known = dict(zip(series.names, values, strict=True))
        return [known.get(name) for name in axes] if len(axes) > 1 else values[0]

    best, ml = found.recommended.process, found.maximum.process
    span, spread, errors = series.span, series.spread, pd.DataFrame(found.bootstrap_errors.T)
    kernel, axis = str(best.kernel), axes[series.names[0]]
    record.status, record.kernel = fit.status, kernel.split()[0]
    record.model, half = advice.model_in_words(fit, axis), half_distance(kernel)
    record.lengthscale = record.half_distance = each([None] * len(span))
    if damping := as_kernel(kernel).damping:
        record.damping, record.damped_period = damping, fit.damped_period
    if jump := fit.jump:
        record.jump = Jump(advice.place_on(axis, jump[0]), jump[1])
    if fit.has_interval:
        record.lengthscale = each(best.lengthscale * span)
        record.half_distance = each(half * best.lengthscale * span)
        record.open_end = each([OPEN_ENDS[low + 2 * high] for low, high in found.open_ends])
        intervals = [Interval(*ends) for ends in found.interval * span[:, None]]
        record.interval = each(intervals)
        record.half_distance_interval = each([interval.times(half) for interval in intervals])
    record.mean, record.ml_mean = (series.centre + spread * p.mean for p in (best, ml))
    if found.mean.line:
        record.trend, slopes = "linear", slice(1, 1 + len(span))
        record.slope = each(spread * found.recommended.coefficients[slopes] / span)
        record.ml_slope = each(spread * found.maximum.coefficients[slopes] / span)
    if found.mean.curved:
        record.trend = "curved"
    if cycle := found.mean.cycle:
        given, pairs = fit.options.period, np.zeros((cycle.terms[-1] // 2 + 1, 2))
        record.period = given if isinstance(given, float) else span[0] / cycle.frequency
        own = found.recommended.coefficients[found.mean.cycle_columns]
        pairs.flat[list(cycle.terms)] = spread * own
        record.harmonics = [Harmonic(*pair) for pair in pairs]
    record.signal_sd, record.noise_sd = spread * best.signal_sd, spread * best.noise_sd
    record.ml_signal_sd, record.ml_noise_sd = spread * ml.signal_sd, spread * ml.noise_sd
    jacobian = len(series.rows) * np.log(spread)
    record.modes = [Mode(each(scale * span), value - jacobian) for scale, value in found.modes]
    record.log_likelihood, record.ml_status = record.modes[0].log_likelihood, found.maximum_status
    if record.ml_status == "no_signal":
        record.modes[0].lengthscale = each([None] * len(span))
    record.ml_lengthscale, record.replicates = record.modes[0].lengthscale, len(errors)
    record.ml_bias, record.ml_bias_se = each(errors.mean()), each(errors.sem())
    record.ml_median_bias, record.ml_rmse = each(errors.median()), each(errors.pow(2).mean() ** 0.5)
    record.ml_no_signal_share = each(errors.isna().mean())
    record.ml_limit_share = each(found.at_limit.mean(1))
    record.warnings += advice.warnings(fit)


def _draw(results: Lengthscales) -> "Figure":
    from fitlimits.analyses.lengthscale.plot import lengthscale_fits

    return lengthscale_fits(results._fits, results.axes, results._y)
