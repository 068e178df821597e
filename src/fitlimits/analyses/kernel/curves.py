"""Check that the rows of a table make one curve for each drawing, and mend what can be mended.

Every function takes rows with the columns participant, task, curve (a number for each participant,
task and attempt), given, x and y. Any column whose name starts with HINT may tell drawings apart.
"""

import numpy as np
import pandas as pd

from fitlimits.errors import InputError
from fitlimits.tables.columns import quoted

HINT = "column "
LEAST_TIES, TIED_SHARE = 3, 0.2  # of a curve's drawn points, whose x is that of an earlier one
LEAST_SWEEP = 5  # points in a row with rising x
OVERLAP = 1.5  # spans of x that several drawings cover together, at least
# Limits on `_zigzag`. People who fill in a curve of their own accord are few, and reach about 1.1.
# The higher limit holds only for a lone such curve whose given points are listed once.
ZIGZAG, ZIGZAG_IF_LIKELY_ONE = 0.8, 1.25
LEAST_HEIGHTS, AGREEMENT = 5, 0.1  # see `without_copied_curves`


def merged_drawings(rows: pd.DataFrame) -> str | None:
    """Describe the first curve that seems to hold several drawings. The rows are in file order."""
    x, y, given = (rows[name].to_numpy() for name in ("x", "y", "given"))
    copy = rows.duplicated(["curve", "x", "y"]).to_numpy()
    curves = list(rows.groupby("curve").indices.values())
    distinct = [own[~given[own] & ~copy[own]] for own in curves]
    zigzags = [_zigzag(x[drawn], y[drawn]) for drawn in distinct]
    dividing = _dividing_columns(rows[~given & ~copy])
    common = np.count_nonzero(zigzags) >= max(3, len(curves) / 3)
    for own, drawn, zigzag in zip(curves, distinct, zigzags, strict=True):
        ties = len(drawn) - len(np.unique(x[drawn]))
        shown = own[given[own]]
        # If the drawn points are listed twice as well, the rows are merely copies.
        drawn_once = 4 * len(drawn) > 3 * (len(own) - len(shown))
        if name := dividing.get(rows["curve"].iat[own[0]]):
            sign = f"the drawn points cover the same stretch of x for several values of {name!r}"
        elif ties >= max(LEAST_TIES, TIED_SHARE * len(drawn)) and np.ptp(x[drawn]):
            sign = f"{ties} drawn points have the x of an earlier one"
        elif drawn_once and _listed_twice(x[shown], y[shown]):
            sign = "the given points are listed more than once"
        elif zigzag > (ZIGZAG_IF_LIKELY_ONE if len(shown) and not common else ZIGZAG):
            sign = "the drawn points go over the same stretch of x again, at other heights"
        else:
            continue
        participant, task = rows[["participant", "task"]].iloc[own[0]]
        where = f" in task {task!r}" if task else ""
        return f"Participant {participant!r} seems to have several drawings{where}: {sign}."
    return None


def _dividing_columns(drawn: pd.DataFrame) -> dict[int, str]:
    """Return the name of a hint, for each curve that one divides into long parts that overlap."""

    def spans(*keys: str) -> pd.Series:
        x = drawn.groupby(["curve", *keys])["x"]
        return ((x.max() - x.min()) * (x.size() >= LEAST_SWEEP)).groupby("curve").sum()

    found: dict[int, str] = {}
    for column in drawn.filter(regex=f"^{HINT}"):
        overlap = spans(column) > OVERLAP * spans()
        found |= dict.fromkeys(overlap.index[overlap], column.removeprefix(HINT))
    return found


def _listed_twice(x: np.ndarray, y: np.ndarray) -> bool:
    """Return whether half of the points repeat another's y, at the same x or a jittered one."""
    if len(x) < 4:
        return False
    order = np.lexsort([x, y])
    close = np.diff(x[order]) <= 0.2 * np.ptp(x) / len(x)
    return bool(2 * np.count_nonzero(close & (np.diff(y[order]) == 0)) >= len(x))


def _zigzag(x: np.ndarray, y: np.ndarray) -> float:
    """Return the total variation of y in order of x, over that in the order listed.

    It is 0 unless most of the points are listed as two or more long sweeps along x. The ratio is
    high if the sweeps are different drawings, and low if a later one fills in the first.
    """
    moves = np.diff(x)
    if len(x) < 2 * LEAST_SWEEP or not np.ptp(y):
        return 0.0
    runs = np.split(x, np.flatnonzero(moves * np.median(moves) < 0) + 1)
    sweeps = [len(run) for run in runs if len(run) >= LEAST_SWEEP and np.ptp(run) > np.ptp(x) / 3]
    if len(sweeps) < 2 or sum(sweeps) < 0.8 * len(x) or np.abs(moves).sum() < OVERLAP * np.ptp(x):
        return 0.0
    return np.abs(np.diff(y[np.argsort(x, kind="stable")])).sum() / np.abs(np.diff(y)).sum()


def with_given_points(rows: pd.DataFrame, warnings: list[str]) -> pd.DataFrame:
    """Give a curve that has no given point those of its task, if the task has any.

    They are the ones that all other curves of the task list, or else those that the same person's
    other curves list. If neither agree, the curve's given points are unknown: raise InputError.
    """
    given, lent = rows[rows["given"]], []
    bare = rows[~rows["curve"].isin(given["curve"])].drop_duplicates("curve")
    for task, curves in bare[bare["task"].isin(given["task"])].groupby("task"):
        shown = given[given["task"] == task]
        common = _agreed(shown)
        for curve in curves.itertuples():
            own = shown[shown["participant"] == curve.participant]
            if (points := _agreed(own) if common is None else common) is None:
                raise InputError(
                    f"A curve of participant {curve.participant!r} has no given point, and the "
                    "other curves of its task differ in theirs. List the given points under every "
                    "participant who saw them. If none were shown, make it a task of its own."
                )
            lent.append(points.assign(participant=curve.participant, curve=curve.curve))
    total = rows.loc[~rows["given"], "curve"].nunique()
    if lent:
        warnings.append(
            f"{len(lent)} of {total} curves have no given point of their own, and take those "
            "listed for their task. If none were shown, make them a task of their own."
        )
    if len(bare) > len(lent):
        warnings.append(
            f"{len(bare) - len(lent)} of {total} curves have no given point, and count as "
            "unconditioned draws. If points were shown, name the column that marks them with "
            "--given."
        )
    return pd.concat([rows, *lent], ignore_index=True)


def _agreed(given: pd.DataFrame) -> pd.DataFrame | None:
    """Return one curve's given points if there are some and every curve has the same, else None."""
    points = given.drop_duplicates(["x", "y"])
    return points if len(given) == len(points) * given["curve"].nunique() > 0 else None


def without_copied_curves(rows: pd.DataFrame, warnings: list[str]) -> pd.DataFrame:
    """Leave out a curve that equals another of its task in every point, unless that may be chance.

    It may be if the curve has under LEAST_HEIGHTS different heights, as a flat line does, or if
    unequal curves agree in over the share AGREEMENT of their points, as on a coarse grid.
    """
    drawn = rows[~rows["given"]].sort_values(["curve", "x", "y"])
    points = pd.util.hash_pandas_object(drawn[["task", "x", "y"]], index=False)
    contents = points.groupby(drawn["curve"]).sum()
    if not (equal := contents.duplicated()).any():
        return rows
    distinct = drawn[~drawn["curve"].map(equal)]
    same_x, same_y = (
        (counts * (counts - 1)).sum()
        for counts in (distinct.value_counts(["task", "x", *more]) for more in ([], ["y"]))
    )
    fine = not (equal.sum() == len(equal) - 1 or same_y > AGREEMENT * same_x)
    copied = equal & fine & (drawn.groupby("curve")["y"].nunique() >= LEAST_HEIGHTS)
    left_out = rows["curve"].isin(copied.index[copied])
    if copied.any():
        names = quoted(rows.loc[left_out, "participant"].unique())
        warnings.append(f"Curves left out as exact copies of another: {copied.sum()}, of {names}.")
    if count := (equal & ~copied).sum():
        warnings.append(
            f"Curves that equal another in every point: {count}. People can agree on such curves, "
            "so they count as further evidence; if they are copies, delete them."
        )
    return rows[~left_out]
