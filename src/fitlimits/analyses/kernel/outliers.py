"""Find gross errors among drawn points, such as a code for no value or a slipped decimal point.

The test is that of `lengthscale`, but a point must be beyond what *all* the curves of its task
show. Judged curve by curve, the odd spike that somebody meant would be lost from most groups.
"""

import numpy as np
import pandas as pd

from fitlimits.lengthscales.gross_errors import gross_errors

STEP_RATIO = 3  # an error within one curve is this many times any step in the sound curves


def gross_heights(rows: pd.DataFrame) -> pd.Series:
    """Return whether each row's y is a gross error.

    `rows` has the columns task, curve (a number), given, x and y.
    """
    gross = pd.Series(False, rows.index)
    for _, points in rows.sort_values(["curve", "x"]).groupby("task"):
        curve, x, y = (points[name].to_numpy() for name in ("curve", "x", "y"))
        found = _in_task(curve, x, y)
        if found.any():
            gross[points.index] = found & ~_intended(points, found)
    return gross


def _in_task(curve: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return whether each point is a gross error. The points are sorted by curve and then by x."""
    alone = curve[0] == curve[-1]
    # Laid end to end, the curves expose codes even in a short curve, or in a run of them.
    gross = gross_errors(x if alone else np.arange(len(y)), y)
    if alone:
        return gross
    # The jumps between curves hide smaller errors. So look within the curves that have the largest
    # steps, in turn, up to the first that is sound.
    kept = np.flatnonzero(~gross)
    curves = np.split(kept, np.flatnonzero(np.diff(curve[kept])) + 1)
    steps = np.array([np.abs(np.diff(y[own])).max(initial=0) for own in curves])
    suspects: list[tuple[float, np.ndarray]] = []
    for number in np.argsort(-steps):
        own = curves[number]
        if not (found := gross_errors(x[own], y[own])).any():
            for step, points in suspects:
                gross[points] = step > STEP_RATIO * steps[number]
            break
        suspects.append((steps[number], own[found]))
    return gross


def _intended(points: pd.DataFrame, found: np.ndarray) -> np.ndarray:
    """Return which of the `found` points of one task belong to its design.

    Such are a given point that most curves share, and spikes that most curves have, each of its
    own height.
    """
    most = max(1, points["curve"].nunique() / 2)
    shared = points.groupby(["x", "y"])["curve"].transform("nunique") > most
    spikes = points[found].drop_duplicates("y")["curve"].nunique() > most
    varied = found & ~points.duplicated("y", keep=False) & spikes
    return ((shared & points["given"]) | varied).to_numpy()
