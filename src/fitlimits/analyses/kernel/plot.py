"""The figure of `kernel`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from fitlimits.plotting import (
    BLUE,
    GREEN,
    GREY,
    MAGENTA,
    ORANGE,
    SKY,
    TRUTH,
    first,
    styled,
)

MAX_ROWS, MAX_LINES = 60, 100
_KERNELS = {
    "rbf": ("RBF", BLUE, "-"),
    "rational_quadratic": ("Rational quadratic", ORANGE, "-."),
    "spectral_mixture": ("Spectral mixture", GREEN, "--"),
    "given": ("RBF of the given points alone", TRUTH, ":"),
}

Lines = list[tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Panel:
    """One group: its points, each kernel by distance, and draws from the `shown` family."""

    group: str
    given: Lines
    drawn: Lines
    empirical: dict[str, Any] | None
    kernels: pd.DataFrame
    changes: pd.DataFrame  # the sd of the change in y over each distance, noise included
    shown: str
    draws: Lines


@styled
def learned_kernels(panels: list[Panel], x: str, y: str) -> Figure:
    """Draw each group's curves, its kernels, and draws from the best of them."""
    figure = Figure(figsize=(13, 0.7 + 2.4 * min(len(panels), MAX_ROWS)))
    panels = first(panels, MAX_ROWS, figure)
    grid = figure.subplots(len(panels), 4, squeeze=False)
    for panel, (curves, kernels, changes, draws) in zip(panels, grid, strict=True):
        for line in panel.drawn[:MAX_LINES]:
            curves.plot(*line, color=SKY, linewidth=0.7, alpha=0.7)
        if panel.empirical:
            curves.plot(panel.empirical["x"], panel.empirical["mean"], color=MAGENTA)
        curves.plot(*np.hstack(panel.given[:MAX_LINES]), "o", color=TRUTH, markersize=3)
        curves.set(title=f"{panel.group or 'All'}: {len(panel.drawn)} curves", xlabel=x, ylabel=y)
        for name, values in panel.kernels.items():
            _, colour, line_style = _KERNELS[name]
            kernels.plot(values.index, values, line_style, color=colour)
            changes.plot(values.index, panel.changes[name], line_style, color=colour)
        changes.set(
            title="What they imply", xlabel=f"Distance in {x}", ylabel=f"Sd of change in {y}"
        )
        changes.set_ylim(bottom=0)
        kernels.set(title="Learned kernels", xlabel=f"Distance in {x}", ylabel="Correlation")
        for line in panel.draws:
            draws.plot(*line, color=GREY, linewidth=0.7)
        draws.plot(*panel.given[0], "o", color=TRUTH, markersize=3)
        draws.set(title=f"Draws: {_KERNELS[panel.shown][0]}", xlabel=x)
        draws.sharey(curves)
    looks = [("Mean of the curves", MAGENTA, "-"), *_KERNELS.values()]
    handles = [Line2D([], [], color=TRUTH, marker="o", linestyle="", label="Given")]
    handles += [
        curves.plot([], [], form, color=colour, label=label)[0] for label, colour, form in looks
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles))
    return figure
