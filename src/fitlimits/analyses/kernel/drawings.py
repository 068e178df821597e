"""From a table of points to curves: filters, limits and a standard scale."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fitlimits.analyses.kernel.options import Options
from fitlimits.analyses.kernel.result import LearnedKernels
from fitlimits.errors import InputError
from fitlimits.human_kernel.conditional import (
    GIVEN_NOISE,
    MEAN,
    NOISE,
    OWN,
    VARIANCE,
    Curve,
    by_design,
)
from fitlimits.human_kernel.families import Family
from fitlimits.human_kernel.slopes import drawn_slopes
from fitlimits.tables.columns import quoted

MAX_POINTS = 500  # in one curve
MAX_ROWS, MAX_PAIRS = 200_000, 1_000_000  # in one group; pairs count once for each distinct design


def _failures(drawn: pd.DataFrame, spread: float, options: Options) -> dict[str, pd.Series]:
    """Mark, for each reason, the participants whom it drops.

    Roughness is the root mean square step in y from point to point, over the sd of all y.
    """
    found = {}
    if options.timed:
        times = drawn.groupby("participant")["response_time"].median()
        found["no response times"] = times.isna()
        if options.min_time is not None:
            found[f"a median response time under {options.min_time:g}"] = times < options.min_time
        if options.max_time is not None:
            found[f"a median response time over {options.max_time:g}"] = times > options.max_time
    if options.max_roughness is not None:
        steps = drawn.groupby(["participant", "task"])["y"].diff() / spread
        roughness = (steps**2).groupby(drawn["participant"]).mean() ** 0.5
        found[f"a roughness over {options.max_roughness:g}"] = roughness > options.max_roughness
    return found


@dataclass(frozen=True)
class Drawings:
    """Curves on a standard scale: x = origin + span · x′ and y = centre + spread · y′.

    `people` has the name of each curve's `person`.
    """

    curves: list[Curve]
    people: list[str]
    origin: float
    span: float
    centre: float
    spread: float

    def quantities(
        self, family: Family, parameters: np.ndarray, kept: np.ndarray | None = None
    ) -> dict[str, Any]:
        """Name a fit's parameters in the units of the data.

        For several fits, `parameters` has a column each, and `kept` says which people each used.
        """
        signal_sd = self.spread * np.sqrt(parameters[VARIANCE])
        own, given = np.exp(parameters[OWN:]), [curve.given for curve in self.curves]
        found = family.describe(own, self.span)
        if family.linear:
            kept = np.ones((len(self.people), 1)) if kept is None else kept
            slopes = drawn_slopes(self.curves, family, parameters.reshape(-1, kept.shape[1]), kept)
            found["slope"], found["slope_sd"] = np.squeeze(slopes) * self.spread / self.span
        if not (family.linear and all(given)):  # or else the given points set the line's height
            found["mean"] = self.centre + self.spread * parameters[MEAN]
        if not family.bare:
            found["signal_sd"] = signal_sd
        found["noise_sd"] = signal_sd * np.exp(parameters[NOISE])
        if any(given):
            found["given_noise_sd"] = signal_sd * np.exp(parameters[GIVEN_NOISE])
        return found


def prepare(rows: pd.DataFrame, options: Options, record: LearnedKernels) -> Drawings:
    """Return the usable curves of one group, and note in the record what was left out."""
    warnings = record.warnings
    if len(rows) > MAX_ROWS:
        raise InputError(f"There are {len(rows):,} points; the limit is {MAX_ROWS:,} in a group.")
    complete = rows.dropna(subset=["x", "y"])
    if len(complete) < len(rows):
        warnings.append(f"Rows left out for a missing cell: {len(rows) - len(complete)}.")
    order = ["participant", "task", "given", "x", "y"]
    rows = complete.sort_values(order, ascending=[True, True, False, True, True])
    # A copy, even of a given point, would pass for proof that there is no noise.
    if (twice := rows.duplicated(["participant", "task", "x", "y"])).any():
        warnings.append(f"Rows left out as exact copies of a point in their curve: {twice.sum()}.")
        rows = rows[~twice]
    if rows.duplicated(order[:-1]).groupby(rows["given"]).mean().max() > 0.25:
        warnings.append(
            "Many points share their x with another in the same curve. If people drew several "
            "curves, name the column that tells them apart with --task."
        )
    failures = {"no drawn point": rows.groupby("participant")["given"].all()}
    failures |= _failures(rows[~rows["given"]], rows["y"].std() or 1, options)
    dropped: set[str] = set()
    for reason, failed in failures.items():
        if names := list(failed.index[failed]):
            warnings.append(f"Dropped for {reason}: {quoted(names, len(names))}.")
            dropped |= set(names)
    rows = rows[~rows["participant"].isin(dropped)]
    record.participants, record.dropped = rows["participant"].nunique(), sorted(dropped)
    record.points = drawn = (~rows["given"]).sum()
    if drawn < 3:
        raise InputError("A kernel needs 3 or more drawn points: rows in which `given` is false.")
    if rows["y"].nunique() == 1:
        raise InputError("y is constant, so it has no kernel.")
    if rows.groupby(["participant", "task"])["x"].nunique().max() == 1:
        raise InputError("No curve has two different x, so no distance can be seen.")

    origin, span = rows["x"].min(), rows["x"].max() - rows["x"].min()
    centre, spread = rows["y"].mean(), rows["y"].std()
    numbers, people = pd.factorize(rows["participant"])
    rows = rows.assign(
        person=numbers,
        x=((rows["x"] - origin) / span).round(12),
        y=(rows["y"] - centre) / spread,
    )
    curves = [
        Curve(person, points["x"].to_numpy(), points["y"].to_numpy(), int(points["given"].sum()))
        for (person, _), points in rows.groupby(["person", "task"])
        if not points["given"].all()
    ]
    if bare := sum(not curve.given for curve in curves):
        warnings.append(
            f"{bare} of {len(curves)} curves have no given point, and count as unconditioned "
            "draws. List any given points under every participant who saw them; see --given."
        )
    if copies := len(curves) - len({(curve.design, curve.y.tobytes()) for curve in curves}):
        warnings.append(
            f"Curves that equal another in every point: {copies}. They count as further evidence; "
            "if they are copies, delete them."
        )
    sizes = np.array([len(design[0].x) for design in by_design(curves)])
    if sizes.max() > MAX_POINTS or sizes @ sizes > MAX_PAIRS:
        raise InputError(
            f"The curves are over the limit: {MAX_POINTS} points in one, and {MAX_PAIRS:,} pairs "
            "of points over all whose x differ. Thin them, or round x to a shared grid."
        )
    return Drawings(curves, list(people), origin, span, centre, spread)
