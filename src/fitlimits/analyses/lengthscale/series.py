"""From one group's rows to a series that can be fitted."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitlimits.analyses.lengthscale.options import Options
from fitlimits.analyses.lengthscale.result import Lengthscale
from fitlimits.errors import InputError
from fitlimits.gp.kernels import KERNELS
from fitlimits.seeds import generator
from fitlimits.tables.columns import quoted

# The most points, without and with known errors.
LIMITS = {"filtered": (200_000, 200_000), "one column": (4000, 1000), "several": (500, 100)}


@dataclass(frozen=True)
class Series:
    """Sorted points on a standard scale, on which no answer can depend on units or row order.

    In the table's units, x is `origin + span * x` and y is `centre + spread * y`.
    """

    x: np.ndarray
    y: np.ndarray
    errors: np.ndarray | None
    names: list[str]  # of the x columns that vary
    rows: pd.Index
    origin: np.ndarray
    span: np.ndarray
    centre: float
    spread: float


def prepare(rows: pd.DataFrame, inputs: list[str], options: Options, record: Lengthscale) -> Series:
    """Check and scale the rows, whose columns are the `inputs`, y, and any known errors."""
    rows = _readings(rows, inputs, record)
    record.n = len(rows)
    if len(rows) < 3:
        raise InputError(f"Too few points: a length-scale needs 3, and there are {len(rows)}.")
    rows = _sorted(rows, inputs)
    # Differences in the last digits of a float are rounding, not data.
    varies = rows.max() - rows.min() > 1e-15 * rows.abs().max() + 1e-100
    names = [name for name in inputs if varies[name]]
    if not names:
        raise InputError(f"All values of {quoted(inputs)} are equal, so no distance can be seen.")
    if not varies[options.y]:
        raise InputError(f"{options.y!r} is constant, so it has no length-scale.")
    if constant := [name for name in inputs if name not in names]:
        record.warnings.append(f"Constant, and so without a length-scale: {quoted(constant)}.")
    _check_size(len(rows), len(names), options)

    x, y = rows[names].to_numpy(), rows[options.y].to_numpy()
    origin, span, centre, spread = x.min(0), np.ptp(x, axis=0), y.mean(), y.std()
    x, y = ((x - origin) / span).round(12), (y - centre) / spread
    if options.trend:
        _check_trend(x, y, options.y)
    errors = rows[options.y_error].to_numpy() / spread if options.y_error else np.zeros(len(y))
    if options.y_error and not errors.all():
        record.warnings.append(
            f"Rows with an error of 0 in {options.y_error!r}: {(errors == 0).sum()}. They have "
            "only the fitted noise. If 0 stands for no value, leave those cells empty."
        )
    known = errors if errors.any() else None
    return Series(x, y, known, names, rows.index, origin, span, centre, spread)


def _readings(rows: pd.DataFrame, inputs: list[str], record: Lengthscale) -> pd.DataFrame:
    """Leave out incomplete rows, and copies, which would pass for proof that there is no noise."""
    complete, warnings = rows.dropna(), record.warnings
    record.missing = len(rows) - len(complete)
    if record.missing:
        warnings.append(f"Rows left out for a missing cell: {record.missing}.")
    distinct = complete.drop_duplicates()
    copies = len(complete) - len(distinct)
    if copies and distinct.duplicated(inputs).any():  # repeats differ, so may also tie
        warnings.append(
            f"Rows with the same x and y as another: {copies}. They count as further readings; "
            "if they are copies, delete them."
        )
    elif copies and len(distinct) > 1:
        warnings.append(f"Rows left out as exact copies of another: {copies}.")
        return distinct
    return complete


def _sorted(rows: pd.DataFrame, inputs: list[str]) -> pd.DataFrame:
    """Sort by x. Ties get a fixed shuffle: in the order of y, their residuals would correlate."""
    rows = rows.iloc[np.lexsort(rows.to_numpy().T[::-1])]
    ties = generator(0, "ties").permutation(len(rows))
    return rows.iloc[np.lexsort([ties, *rows[inputs].to_numpy().T[::-1]])]


def _check_size(n: int, columns: int, options: Options) -> None:
    kind = (
        "several" if columns > 1 else "filtered" if KERNELS[options.kernel].states else "one column"
    )
    if n <= (limit := LIMITS[kind][bool(options.y_error)]):
        return
    case = f"{columns} x columns" if columns > 1 else f"the {options.kernel} kernel"
    remedy = "Choose a part with --where, or split it with --by."
    if kind == "one column":
        remedy = f"A Matérn kernel takes {LIMITS['filtered'][0]:,}: try --kernel matern52."
    raise InputError(
        f"There are {n:,} points; the limit for {case}{' with --y-error' * bool(options.y_error)} "
        f"is {limit:,}. {remedy}"
    )


def _check_trend(x: np.ndarray, y: np.ndarray, name: str) -> None:
    basis = np.column_stack([np.ones(len(y)), x])
    if len(y) < (least := basis.shape[1] + 2):
        raise InputError(f"Too few points: with --trend it takes {least}, and there are {len(y)}.")
    coefficients, _, rank, _ = np.linalg.lstsq(basis, y, rcond=1e-6)
    if rank < basis.shape[1]:
        raise InputError("One x column follows from the others, so --trend cannot tell them apart.")
    if np.abs(y - basis @ coefficients).max() < 1e-9:
        raise InputError(f"{name!r} lies exactly on its trend, so it has no length-scale.")
