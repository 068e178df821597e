"""The figure of claim G7: does the bias grow with the number of dimensions?"""

from itertools import cycle

import pandas as pd
from matplotlib.figure import Figure

from fitlimits.plotting import COLOURS, MARKERS, TRUTH, WIDTH, legend_below, log_x, styled

KINDS = {"separate": "One length-scale each", "shared": "One shared length-scale"}


@styled
def gp_dimensions(table: pd.DataFrame) -> Figure:
    """Draw the bias against dimension, by kind of lengthscale (rows) and design (columns).

    `table` is extensions/dimensions.csv.
    """
    figure = Figure(figsize=(WIDTH, 4.4))
    grid = figure.subplots(2, 2, sharex=True, sharey=True)
    panels = table.groupby(["lengthscales", "design"])
    for axes, ((kind, design), panel) in zip(grid.flat, panels, strict=True):
        for (n, own), colour, marker in zip(panel.groupby("n"), cycle(COLOURS), cycle(MARKERS)):
            points = own[["dimension", "bias", "bias_se"]].to_numpy().T
            axes.errorbar(*points, color=colour, marker=marker, label=f"n = {n}")
        axes.axhline(0, color=TRUTH, linewidth=1)
        axes.set_title(f"{KINDS[kind]},\n{design.replace('_', ' ')}")
    log_x(axes, sorted(set(table["dimension"])))
    for axes in grid[-1]:
        axes.set_xlabel("Dimensions")
    figure.supylabel("Bias in log length-scale", fontsize="medium")
    legend_below(figure, axes, 4)
    return figure
