"""Turn one group of rows into standardised curves, leaving out what cannot be used."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fitlimits.analyses.kernel.curves import (
    merged_drawings,
    with_given_points,
    without_copied_curves,
)
from fitlimits.analyses.kernel.options import Options
from fitlimits.analyses.kernel.outliers import gross_heights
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
from fitlimits.lengthscales.gross_errors import codes_in_x
from fitlimits.tables.columns import quoted
from fitlimits.tables.rows import row_name

MAX_POINTS = 500  # in one curve
MAX_ROWS, MAX_PAIRS = 200_000, 1_000_000  # in one group; pairs count once for each distinct design
MOST_NAMED = 5  # gross errors in a warning


def _failures(drawn: pd.DataFrame, spread: float, options: Options) -> dict[str, pd.Series]:
    """Return, for each filter's reason in words, whether each participant fails it.

    Roughness is the root mean square step in y from point to point, over `spread`, the sd of all y.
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
        steps = drawn.groupby("curve")["y"].diff() / spread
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
        """Return a fit's parameters by name, in the units of the data.

        `parameters` is flat, or parameters × fits. Each value is then an array over the fits, and
        `kept` (people × fits) marks the people in each.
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
    """Return the usable curves of one group, and note in the record what was left out.

    `rows` has the columns participant, task, attempt, given, x and y, and response_time if a filter
    needs it. They are in the order of the file. Raises InputError if the group is unusable.
    """
    warnings = record.warnings
    if len(rows) > MAX_ROWS:
        raise InputError(f"There are {len(rows):,} points; the limit is {MAX_ROWS:,} in a group.")
    rows = rows.assign(curve=rows.groupby(["participant", "task", "attempt"]).ngroup())
    complete = rows.dropna(subset=["x", "y"])
    if len(complete) < len(rows):
        warnings.append(f"Rows left out for a missing cell: {len(rows) - len(complete)}.")
    record.outliers = []
    rows = complete if options.keep_outliers else _without_gross_errors(complete, record)
    if (merged := merged_drawings(rows)) and not options.attempt:
        raise InputError(
            f"{merged} Name the column that tells drawings apart: --task for different tasks, or "
            "--attempt for repeats of one task. If the points do belong to one curve, add "
            f"--attempt {options.participant}."
        )
    if merged:
        warnings.append(f"{merged} They count as one curve, as --attempt says.")
    rows = with_given_points(rows, warnings)
    rows = rows.sort_values(["curve", "given", "x", "y"], ascending=[True, False, True, True])
    # A copy, even of a given point, would pass for proof that there is no noise.
    if (twice := rows.duplicated(["curve", "x", "y"])).any():
        warnings.append(f"Rows left out as exact copies of a point in their curve: {twice.sum()}.")
        rows = rows[~twice]
    everyone = set(rows["participant"])
    rows = without_copied_curves(_without_failures(rows, options, warnings), warnings)
    record.participants = rows["participant"].nunique()
    record.dropped = sorted(everyone - set(rows["participant"]))
    record.points = drawn = (~rows["given"]).sum()
    if drawn < 3:
        raise InputError("A kernel needs 3 or more drawn points: rows in which `given` is false.")
    if rows["y"].nunique() == 1:
        raise InputError("y is constant, so it has no kernel.")
    if rows.groupby("curve")["x"].nunique().max() == 1:
        raise InputError("No curve has two different x, so no distance can be seen.")
    return _standardised(rows)


def _without_gross_errors(rows: pd.DataFrame, record: LearnedKernels) -> pd.DataFrame:
    """Leave out the rows with a gross error in x or y, and name them in the record."""
    if rows.empty:
        return rows
    in_x = pd.Series(codes_in_x(rows["x"].to_numpy()) & (record.unit is None), rows.index)
    in_y = gross_heights(rows[~in_x]).reindex(rows.index, fill_value=False)
    for name, found in ("x", rows.loc[in_x, "x"]), ("y", rows.loc[in_y, "y"]):
        if len(found):
            first = found.iloc[:MOST_NAMED].items()
            named = ", ".join(
                f"{value:.10g} at {row_name(rows.index, row)}" for row, value in first
            )
            more = f" and {len(found) - MOST_NAMED} more" if len(found) > MOST_NAMED else ""
            record.warnings.append(
                f"Left out as gross errors in {name}, far from what the other rows allow: "
                f"{named}{more}. To fit them, add --keep-outliers."
            )
    labels = rows.index[in_x | in_y]
    record.outliers = [row if pd.api.types.is_integer(row) else str(row) for row in labels]
    return rows[~(in_x | in_y)]


def _without_failures(rows: pd.DataFrame, options: Options, warnings: list[str]) -> pd.DataFrame:
    """Leave out, and name, the participants who drew nothing or who fail a filter."""
    failures = {"no drawn point": rows.groupby("participant")["given"].all()}
    failures |= _failures(rows[~rows["given"]], rows["y"].std() or 1, options)
    for reason, failed in failures.items():
        if names := list(failed.index[failed]):
            warnings.append(f"Dropped for {reason}: {quoted(names, len(names))}.")
            rows = rows[~rows["participant"].isin(names)]
    return rows


def _standardised(rows: pd.DataFrame) -> Drawings:
    """Return the curves with x from 0 to 1, and y with a mean of 0 and an sd of 1."""
    origin, span = rows["x"].min(), rows["x"].max() - rows["x"].min()
    centre, spread = rows["y"].mean(), rows["y"].std()
    numbers, people = pd.factorize(rows["participant"])
    x = ((rows["x"] - origin) / span).round(12).to_numpy()
    y, given = ((rows["y"] - centre) / spread).to_numpy(), rows["given"].to_numpy()
    curves = [
        Curve(int(numbers[own[0]]), x[own], y[own], int(given[own].sum()))
        for own in rows.groupby("curve").indices.values()
        if not given[own].all()
    ]
    sizes = np.array([len(design[0].x) for design in by_design(curves)])
    if sizes.max() > MAX_POINTS or sizes @ sizes > MAX_PAIRS:
        raise InputError(
            f"The curves are over the limit: {MAX_POINTS} points in one, and {MAX_PAIRS:,} pairs "
            "of points over all whose x differ. Thin them, or round x to a shared grid."
        )
    return Drawings(curves, list(people), origin, span, centre, spread)
