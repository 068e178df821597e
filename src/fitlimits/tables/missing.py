"""Codes that stand for no value: those that a user lists, and those that only look like one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fitlimits.tables.cells import label, labels
from fitlimits.tables.columns import listed

Codes = str | float | Sequence[str | float] | None

FAR = 3  # a value is far if its gap to the others is this many times their range


def listed_codes(missing: Codes) -> list[str]:
    """Return the codes in the form in which cells are compared with them."""
    codes = missing if isinstance(missing, str | None) else list(map(str, np.ravel(missing)))
    return [label(code) for code in listed(codes)]


def without_codes(column: pd.Series, missing: Codes) -> pd.Series:
    """Return the column with no value in the cells that hold one of the `missing` codes."""
    codes = listed_codes(missing)
    return column.mask(labels(column).isin(codes)) if codes else column


def far_value_warnings(values: pd.Series, name: str) -> list[str]:
    """Warn of repeated numbers far from all the others in the column `name`, as codes would be."""
    distinct, counts = np.unique(values.dropna(), return_counts=True)
    # Up to two values at each end are suspects, as in -999 and -99, or -99 and 999.
    for low, high in (2, 2), (2, 1), (1, 2), (2, 0), (0, 2), (1, 1), (1, 0), (0, 1):
        rest = distinct[low : len(distinct) - high]
        if len(rest) < 3 or counts[low : len(distinct) - high].sum() < 5:
            continue
        far = np.maximum(rest[0] - distinct, distinct - rest[-1]) > FAR * np.ptp(rest)
        if far.sum() == low + high and (far := far & (counts > 1)).any():
            return [
                f"{value:.10g} is in column {name!r} {count} times, far from the other values. "
                f"If it stands for no reading, add --missing {value:.10g}."
                for value, count in zip(distinct[far], counts[far], strict=True)
            ]
    return []
