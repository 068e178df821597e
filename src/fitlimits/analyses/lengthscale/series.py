"""From one group's rows to a series that can be fitted."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitlimits.analyses.lengthscale.options import Options
from fitlimits.analyses.lengthscale.result import Lengthscale
from fitlimits.errors import InputError
from fitlimits.lengthscales.assessment import MOST_RBF_POINTS
from fitlimits.lengthscales.gross_errors import codes_in_x, gross_errors
from fitlimits.lengthscales.readings import Readings
from fitlimits.seeds import generator
from fitlimits.tables.columns import quoted
from fitlimits.tables.rows import row_name

MOST_POINTS = 200_000
MOST_IN_SEVERAL_COLUMNS = 500  # distinct settings
MOST_NAMED = 5  # rows in one warning


@dataclass(frozen=True)
class Series:
    """Sorted points on a standard scale, on which no answer can depend on units or row order.

    In the table's units, x is `origin + span * data.x` and y is `centre + spread * data.y`.
    """

    data: Readings
    names: list[str]  # of the x columns that vary
    rows: pd.Index  # each point's label in the table
    origin: np.ndarray
    span: np.ndarray
    centre: float
    spread: float
    left_out: np.ndarray  # x of the gross errors, (errors, columns), on the standard scale


def prepare(
    rows: pd.DataFrame, units: dict[str, str | None], options: Options, record: Lengthscale
) -> Series:
    """Check and scale the rows, and note in `record` what was left out.

    The columns of `rows` are the inputs, whose `units` are given by name, then y and any errors.
    """
    inputs, width = list(units), len(units)
    values, labels = _readings(rows, width, record)
    record.n = len(values)
    if len(values) < 3:
        raise InputError(f"Too few points: a length-scale needs 3, and there are {len(values)}.")
    _check_size(values[:, :width][:, _varies(values[:, :width])], options)
    gross = np.zeros(len(values), bool)
    if not options.keep_outliers:
        gross = _gross(values, labels, units, options.y, record)
    record.outliers = [row if pd.api.types.is_integer(row) else str(row) for row in labels[gross]]
    left_out, values, labels = values[gross, :width], values[~gross], labels[~gross]
    record.n = len(values)

    order = _order(values, width)
    values, varies = values[order], _varies(values)
    names = [name for name, kept in zip(inputs, varies, strict=False) if kept]
    if not names:
        raise InputError(f"All values of {quoted(inputs)} are equal, so no distance can be seen.")
    if not varies[width]:
        raise InputError(f"{options.y!r} is constant, so it has no length-scale.")
    if constant := [name for name in inputs if name not in names]:
        record.warnings.append(f"Constant, and so without a length-scale: {quoted(constant)}.")

    x, y = values[:, :width][:, varies[:width]], values[:, width]
    origin, span, centre, spread = x.min(0), np.ptp(x, axis=0), y.mean(), y.std()
    x, y = ((x - origin) / span).round(12), (y - centre) / spread
    errors = values[:, -1] / spread if options.y_error else np.zeros(len(y))
    if options.y_error and not errors.all():
        record.warnings.append(
            f"Rows with an error of 0 in {options.y_error!r}: {(errors == 0).sum()}. They have "
            "only the fitted noise. If 0 stands for no value, leave those cells empty."
        )
    data = Readings(x, y, errors if errors.any() else None)
    left_out = (left_out[:, varies[:width]] - origin) / span
    return Series(data, names, labels[order], origin, span, centre, spread, left_out)


def _readings(rows: pd.DataFrame, width: int, record: Lengthscale) -> tuple[np.ndarray, pd.Index]:
    """Leave out incomplete rows, and copies, which would pass for proof that there is no noise.

    Return the values (rows, columns), of which the first `width` are inputs, and the rows' labels.
    """
    values, warnings = rows.to_numpy(float), record.warnings
    complete = ~np.isnan(values).any(1)
    values, labels = values[complete], rows.index[complete]
    record.missing = len(rows) - len(values)
    if record.missing:
        warnings.append(f"Rows left out for a missing cell: {record.missing}.")
    distinct = np.sort(np.unique(values, axis=0, return_index=True)[1])
    copies = len(values) - len(distinct)
    if copies and len(np.unique(values[:, :width], axis=0)) < len(distinct):
        warnings.append(  # repeats at one x differ, so they may also tie
            f"Rows with the same x and y as another: {copies}. They count as further readings; "
            "if they are copies, delete them."
        )
    elif copies and len(distinct) > 1:
        warnings.append(f"Rows left out as exact copies of another: {copies}.")
        return values[distinct], labels[distinct]
    return values, labels


def _gross(
    values: np.ndarray, labels: pd.Index, units: dict[str, str | None], y: str, record: Lengthscale
) -> np.ndarray:
    """Return whether each row has a gross error in x or in y, and name those rows in a warning."""
    gross, width = np.zeros(len(values), bool), len(units)
    for column, name in enumerate([*units, y]):
        if column < width:
            found = codes_in_x(values[:, column]) & (units[name] is None)
        else:
            found, order = np.zeros_like(gross), _order(values, width)
            kept = order[~gross[order]]
            found[kept] = gross_errors(values[kept, :width], values[kept, width])
        if count := found.sum():
            pairs = zip(values[found, column], labels[found][:MOST_NAMED], strict=False)
            named = ", ".join(f"{value:.10g} at {row_name(labels, row)}" for value, row in pairs)
            more = f" and {count - MOST_NAMED} more" * int(count > MOST_NAMED)
            record.warnings.append(
                f"Left out as gross errors in {name!r}, far from what the other rows allow: "
                f"{named}{more}. To fit them, add --keep-outliers."
            )
        gross |= found
    return gross


def _varies(values: np.ndarray) -> np.ndarray:
    """Return whether each column varies. Differences in a float's last digits are only rounding."""
    return np.ptp(values, axis=0) > 1e-15 * np.abs(values).max(0) + 1e-100


def _order(values: np.ndarray, width: int) -> np.ndarray:
    """Sort by x. Ties get a fixed shuffle: in the order of y, their residuals would correlate."""
    order = np.lexsort(values.T[::-1])
    ties = generator(0, "ties").permutation(len(values))
    return order[np.lexsort([ties, *values[order, :width].T[::-1]])]


def _check_size(x: np.ndarray, options: Options) -> None:
    """Refuse too many points. In several columns, the replicates of a setting count once."""
    (n, columns), known = x.shape, bool(options.y_error)
    case, limit = "one x column" if columns < 2 else "a series", MOST_POINTS
    counted, remedy = "points", "Choose a part with --where, or split it with --by."
    if columns > 1 and n <= limit:
        n, counted = len(np.unique(x, axis=0)), "distinct points"
        case, limit = f"{columns} x columns", MOST_IN_SEVERAL_COLUMNS
    elif columns < 2 and options.kernel == "rbf":
        case, limit = "the rbf kernel" + " with --y-error" * known, MOST_RBF_POINTS[known]
        remedy = f"A Matérn kernel takes {MOST_POINTS:,}: leave --kernel out, or try matern52."
    if n > limit:
        raise InputError(f"There are {n:,} {counted}; the limit for {case} is {limit:,}. {remedy}")
