"""Small multiples: how the cells of a scenario are laid out in a figure."""

from collections.abc import Iterator, Sequence
from math import ceil, prod
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from fitlimits.plotting import COLOURS
from fitlimits.studies.words import in_words

MAX_PANELS, MAX_ACROSS, MAX_NAMED = 36, 4, 12

_WORDS = {
    "lengthscale": "length-scale",
    "kernel": "drawn with",
    "fit_kernel": "fitted with",
    "known": "known:",
    "inputs": "inputs:",
    "estimator": "estimator:",
    "lengthscales": "length-scales:",
    "target_consistency": "consistency",
}


class Panels:
    """A panel for each value of the first two keys, and a colour for each value of the rest.

    Seeds never get panels, nor does a key that would make too many.
    """

    def __init__(self, table: pd.DataFrame, keys: Sequence[str], height: float = 2.0) -> None:
        counts = {key: table[key].nunique() for key in keys if table[key].nunique() > 1}
        self._table, self._across = table, list[str]()
        for key in counts:
            fits = prod(counts[k] for k in (*self._across, key)) <= MAX_PANELS
            if key != "seed" and len(self._across) < 2 and fits:
                self._across.append(key)
        self._within = [key for key in counts if key not in self._across]
        panels = len(_groups(table, self._across))
        columns = counts[self._across[1]] if len(self._across) == 2 else min(panels, MAX_ACROSS)
        rows = ceil(panels / columns)
        self.figure = Figure(figsize=(max(7, 0.8 + 2.3 * columns), 1.3 + height * rows))
        grid = self.figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
        for axes in grid[panels:]:
            axes.remove()
        for axes in grid[max(0, panels - columns) : panels]:
            axes.tick_params(labelbottom=True)
        self._axes = grid[:panels]
        names = [name for name, _ in _groups(table, self._within)]
        shades = colormaps["viridis"](np.linspace(0, 0.9, len(names)))
        self.colours = dict(zip(names, COLOURS if len(names) < 6 else shades, strict=False))

    def __iter__(self) -> Iterator[tuple[Axes, pd.DataFrame]]:
        for axes, (name, rows) in zip(self._axes, _groups(self._table, self._across), strict=True):
            axes.set_title(name.replace(", ", "\n", 1), fontsize=9)
            yield axes, rows

    def series(self, rows: pd.DataFrame) -> Iterator[tuple[Any, pd.DataFrame]]:
        """Yield the colour and the rows of each series in one panel."""
        for name, own in _groups(rows, self._within):
            yield self.colours[name], own

    def finish(self, x: str, y: str, marks: Sequence[Any]) -> Figure:
        """Label the axes, and add a legend of the `marks` and the colours."""
        named = list(self.colours.items())
        if len(named) > MAX_NAMED:
            named = [(f"From {named[0][0]}", named[0][1]), (f"to {named[-1][0]}", named[-1][1])]
        handles = [*marks, *(Patch(color=colour, label=name) for name, colour in named if name)]
        self.figure.legend(handles=handles, loc="outside upper center", ncols=3)
        self.figure.supxlabel(x, fontsize=10)
        self.figure.supylabel(y, fontsize=10)
        return self.figure


def _groups(table: pd.DataFrame, keys: list[str]) -> list[tuple[str, pd.DataFrame]]:
    """Return the rows at each combination of the keys, under a name in words."""
    groups = []
    for values, rows in table.groupby(keys, sort=False) if keys else [((), table)]:
        words = [f"{_WORDS.get(k, k)} {in_words(v)}" for k, v in zip(keys, values, strict=True)]
        groups.append((", ".join(words).replace("_", " "), rows))
    return groups
