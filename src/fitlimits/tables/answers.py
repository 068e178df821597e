"""Responses that are spread over several columns, or given as rates."""

import numpy as np
import pandas as pd

from fitlimits.tables.cells import MISSING, labels, text


def whichever_is_filled(columns: pd.DataFrame, codes: list[str]) -> tuple[pd.Series, pd.Series]:
    """Return each row's one response, and mark the rows in which two columns disagree.

    A cell is not filled if it is empty or holds one of the `codes` for no response.
    """
    (_, merged), *others = columns.items()
    clash = pd.Series(False, columns.index)
    for _, column in others:
        so_far, own = labels(merged), labels(column)
        empty, filled = so_far.isin([*MISSING, *codes]), ~own.isin([*MISSING, *codes])
        clash |= ~empty & filled & (so_far != own)
        merged = text(merged).mask(empty, text(column))
    return merged.rename(",".join(map(str, columns))), clash


def counts_from_rates(rates: pd.Series, passes: pd.Series) -> tuple[pd.Series, pd.Series, bool]:
    """Return the nearest whole counts, and mark the rates that no count gives.

    A rate may be rounded, to as many decimals as the column shows. The last value returned says
    whether that rounding leaves some count in doubt.
    """
    decimals = next((d for d in range(6) if not ((rates - rates.round(d)).abs() > 1e-7).any()), 6)
    counts, step = (rates * passes).round(), passes * 10.0**-decimals
    off = (rates * passes - counts).abs()
    wrong = (rates < 0) | (rates > 1) | (off > step / 2 + 1e-7 * passes)
    return counts, wrong, bool(np.any((step > 1) & (off > 1e-7 * passes)))
