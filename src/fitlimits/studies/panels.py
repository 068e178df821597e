"""Small multiples: how the cells of a scenario are laid out in a figure."""

from collections.abc import Iterator, Sequence
from math import ceil, prod
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from fitlimits.plotting import COLOURS
from fitlimits.studies.words import in_words, key_in_words

MAX_PANELS, MAX_ACROSS, MAX_NAMED = 36, 4, 12
TITLE_LETTERS_AN_INCH, LEGEND_LETTERS, LINE_INCHES = 12, 80, 0.15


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
        width = max(7, 0.8 + 2.3 * columns)
        letters = int(TITLE_LETTERS_AN_INCH * (width - 0.8) / columns)
        self._titles = [
            "\n".join(fill(words, letters) for setting in name for words in setting.split("; "))
            for name, _ in _groups(table, self._across)
        ]
        height += LINE_INCHES * max(title.count("\n") for title in self._titles)
        self.figure = Figure(figsize=(width, 0.9 + height * rows))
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
        groups = _groups(self._table, self._across)
        for axes, title, (_, rows) in zip(self._axes, self._titles, groups, strict=True):
            axes.set_title(title, fontsize=9)
            yield axes, rows

    def series(self, rows: pd.DataFrame) -> Iterator[tuple[Any, pd.DataFrame]]:
        """Yield the colour and the rows of each series in one panel."""
        for name, own in _groups(rows, self._within):
            yield self.colours[name], own

    def finish(self, x: str, y: str, marks: Sequence[Any]) -> Figure:
        """Label the axes, and add a legend of the `marks` and the colours."""
        named = [(", ".join(name), colour) for name, colour in self.colours.items() if name]
        if len(named) > MAX_NAMED:
            named = [(f"From {named[0][0]}", named[0][1]), (f"to {named[-1][0]}", named[-1][1])]
        patches = [Patch(color=colour, label=fill(name, LEGEND_LETTERS)) for name, colour in named]
        for columns in 3, 2, 1:  # as many as fit
            legend = self.figure.legend(
                handles=[*marks, *patches], loc="outside upper center", ncols=columns
            )
            width, height = np.divide(legend.get_window_extent().size, self.figure.dpi)
            if width < self.figure.get_figwidth() - 0.2 or columns == 1:
                break
            legend.remove()
        self.figure.set_figheight(self.figure.get_figheight() + height)
        self.figure.supxlabel(x, fontsize=10)
        self.figure.supylabel(y, fontsize=10)
        return self.figure


def _groups(table: pd.DataFrame, keys: list[str]) -> list[tuple[tuple[str, ...], pd.DataFrame]]:
    """Return the rows at each combination of the keys, after each key's setting in words."""
    return [
        (tuple(map(_setting, keys, values)), rows)
        for values, rows in (table.groupby(keys, sort=False) if keys else [((), table)])
    ]


def _setting(key: str, value: object) -> str:
    if key.endswith("models"):  # whose values name themselves
        return str(value)
    colon = ":" if key in ("known", "inputs", "estimator", "lengthscales") else ""
    return f"{key_in_words(key)}{colon} {in_words(value)}"
