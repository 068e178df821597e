"""The figure of the dimension study."""

from itertools import cycle

import pandas as pd
from matplotlib.figure import Figure

from fitlimits.plotting import (
    BLUE,
    GREEN,
    MAGENTA,
    MARKERS,
    ORANGE,
    SKY,
    TRUTH,
    legend_below,
    log_x,
    styled,
)

_KINDS = {"shared": "One length-scale", "separate": "One for each dimension"}


@styled
def gp_dimensions(table: pd.DataFrame) -> Figure:
    """Draw the mean and median bias and the runaway share against dimension, for each setting."""
    measures = {
        "bias": "Mean bias",
        "median_bias": "Median bias",
        "runaway_share": "Share of fits that run away",
    }
    panels = table.groupby(["lengthscales", "design"])
    figure = Figure(figsize=(9, 6.5))
    grid = figure.subplots(len(measures), len(panels), sharex=True, sharey="row", squeeze=False)
    for column, ((kind, design), rows) in zip(grid.T, panels, strict=True):
        for axes, measure in zip(column, measures, strict=True):
            looks = zip(cycle((BLUE, ORANGE, GREEN, MAGENTA, SKY)), cycle(MARKERS))
            for (n, own), (colour, marker) in zip(rows.groupby("n"), looks, strict=False):
                error = own.get(f"{measure}_se")
                axes.errorbar(
                    own["dimension"],
                    own[measure],
                    error,
                    color=colour,
                    marker=marker,
                    label=f"n = {n}",
                )
            axes.axhline(0, color=TRUTH, linewidth=1)
        column[0].set_title(f"{_KINDS[kind]},\n{design.replace('_', ' ')}")
        log_x(column[-1], sorted(set(rows["dimension"])))
        column[-1].set_xlabel("Dimensions")
    for axes, label in zip(grid[:, 0], measures.values(), strict=True):
        axes.set_ylabel(label)
    legend_below(figure, grid[0, 0], 5)
    return figure
