"""Codes that stand for no value, as a user lists them with --missing."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fitlimits.tables.cells import label, labels
from fitlimits.tables.columns import listed

Codes = str | float | Sequence[str | float] | None


def listed_codes(missing: Codes) -> list[str]:
    """Return the codes in the form in which cells are compared with them."""
    codes = missing if isinstance(missing, str | None) else list(map(str, np.ravel(missing)))
    return [label(code) for code in listed(codes)]


def without_codes(column: pd.Series, missing: Codes) -> pd.Series:
    """Return the column with no value in the cells that hold one of the `missing` codes."""
    codes = listed_codes(missing)
    return column.mask(labels(column).isin(codes)) if codes else column
