"""What `lengthscale --predict` gives in place of its usual result."""

from dataclasses import dataclass, field, fields
from typing import Any

import pandas as pd

from fitlimits.analyses.groups import with_progress
from fitlimits.analyses.lengthscale.analysis import Lengthscales
from fitlimits.analyses.printing import number, print_table, span
from fitlimits.analyses.results import INLINE, GroupResult
from fitlimits.errors import InputError
from fitlimits.lengthscales.prediction import Forecast
from fitlimits.tables.cells import numbers, text


@dataclass
class Row(GroupResult):
    """One group's forecast at one x: the x columns by name, then the fields of a `Forecast`."""

    values: dict[str, Any] = field(default_factory=dict, metadata=INLINE)


class Forecasts(Lengthscales):
    """A row for each group and row of `new`, or only for its own group if `new` names the groups.

    The figure and `predict` are those of the `fitted` results.
    """

    def __init__(self, fitted: Lengthscales, new: pd.DataFrame, progress: bool) -> None:
        self.inputs, rows = fitted.inputs, []
        if taken := set(self.inputs) & {*Forecast._fields, *(f.name for f in fields(GroupResult))}:
            raise InputError(f"--predict has a result called {min(taken)!r}. Rename that x column.")
        cells = new.apply(text)
        plain = [name for axis in fitted.axes.values() if not axis.unit for name in axis.names]
        shown = cells.assign(**{name: numbers(new[name]) for name in plain})
        named = [name for name in fitted[0]["group"] if name in new]
        groups = {tuple(record["group"][name] for name in named) for record in fitted}
        if strangers := set(map(tuple, cells[named].to_numpy())) - groups:
            raise InputError(
                f"--predict names the group {', '.join(min(strangers))!r}, which has no data."
            )
        for record in with_progress(fitted, progress):
            own = new[(cells[named] == [record["group"][name] for name in named]).all(axis=1)]
            table = fitted.forecast_of(record["group"], own[self.inputs])
            table[self.inputs] = shown.loc[own.index, self.inputs]
            about = record["group"], record["status"], record["warnings"]
            rows += [Row(*about, values) for values in table.to_dict("records")]
        super().__init__(rows, fitted._fits, fitted.axes, fitted._y)


def show_forecasts(results: Forecasts) -> None:
    """Print each forecast, with enough digits to show the width of its band."""

    def cells(row: dict[str, Any]) -> dict[str, object]:
        size = max(abs(row["mean"] or 0) / row["sd"], 1) if row["sd"] else 1
        form = f".{min(len(f'{size:.0f}') + 2, 12)}g"
        return {
            **{name: row[name] for name in results.inputs},
            "forecast": number(row["mean"], form, row["sd"] and (row["low"], row["high"])),
            "a new reading": span((row["reading_low"], row["reading_high"]), form),
            "status": row["status"],
        }

    print_table("Forecasts, with 95% bands", ((row["group"], cells(row)) for row in results))
    print("The forecast is of the function without noise. A new reading has the noise too.")
