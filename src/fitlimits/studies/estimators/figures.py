"""The figure of claim G6: does averaging under a uniform prior remove the bias?"""

from itertools import cycle
from math import ceil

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
    WIDTH,
    legend_below,
    log_x,
    shade_share,
    styled,
)


@styled
def gp_estimators(table: pd.DataFrame) -> Figure:
    """Draw the bias against n under each uniform prior and of the paper's fit, by true lengthscale.

    `table` is extensions/estimators.csv.
    """
    lines = {"local_ml": ("The paper's fit", MAGENTA)}
    limits = {name.split("_")[1] for name in table["estimator"] if name.startswith("uniform")}
    for limit, colour in zip(sorted(limits, key=float), cycle([BLUE, GREEN, ORANGE, SKY])):
        lines[f"uniform_{limit}_median"] = f"Uniform prior up to {limit}", colour

    panels = table.groupby("true_lengthscale")
    columns = min(len(panels), 3)
    rows = ceil(len(panels) / columns)
    figure = Figure(figsize=(WIDTH, 1.0 + 1.8 * rows))
    grid = figure.subplots(rows, columns, sharey=True, squeeze=False)
    for axes, (truth, panel) in zip(grid.flat, panels, strict=False):
        for (name, (label, colour)), marker in zip(lines.items(), cycle(MARKERS)):
            n, bias, error = (
                panel[panel["estimator"] == name][["n", "bias", "bias_se"]].to_numpy().T
            )
            axes.plot(n, bias, color=colour, marker=marker, markersize=3, label=label)
            axes.fill_between(n, bias - error, bias + error, color=colour, alpha=0.2, linewidth=0)
        n, share = panel[panel["estimator"] == "local_ml"][["n", "no_signal_share"]].to_numpy().T
        shade_share(axes, n, share, "Only noise (right scale)")
        axes.axhline(0, color=TRUTH, linewidth=1, label="No bias")
        log_x(axes, sorted(set(panel["n"]))[::2])
        axes.set(title=f"True length-scale {truth:g}", xlabel="Points, n")
    for axes in grid.flat[len(panels) :]:
        axes.remove()
    figure.supylabel("Bias in log length-scale", fontsize="medium")
    legend_below(figure, grid[0, 0], 2)
    return figure
