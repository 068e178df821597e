"""The figure of the study of estimators."""

from itertools import cycle

import pandas as pd
from matplotlib.figure import Figure

from fitlimits.plotting import (
    BLUE,
    GREEN,
    GREY,
    MAGENTA,
    ORANGE,
    RED,
    TRUTH,
    legend_below,
    log_x,
    styled,
)

_LOOKS = {
    "local_ml": ("The paper's fit", MAGENTA, "o-"),
    "global_ml": ("Highest maximum", ORANGE, "s-"),
    "global_ml_free_mean": ("Highest maximum, mean unknown", RED, "x-"),
    "log_uniform_median": ("Log-uniform prior", GREEN, "^-"),
    "recommended": ("Recommended, mean unknown", BLUE, "D-"),
}
_MEASURES = {
    "bias": "Bias in log length-scale",
    "rmse": "Root mean square error",
    "coverage": "Share of 95% intervals\nthat hold the truth",
    "held_out_crps": "Forecast error",
}


@styled
def gp_estimators(table: pd.DataFrame) -> Figure:
    """Draw each measure (rows) at each true lengthscale (columns) against n."""
    looks = dict(_LOOKS)
    ranges = {name.split("_")[1] for name in table["estimator"] if name.startswith("uniform")}
    for longest, line in zip(sorted(ranges, key=float), cycle(["--", "-.", ":"])):
        looks[f"uniform_{longest}_median"] = f"Uniform prior up to {longest}", GREY, line
    panels = table.groupby("true_lengthscale")
    figure = Figure(figsize=(max(8, 0.9 + 1.8 * len(panels)), 9))
    grid = figure.subplots(len(_MEASURES), len(panels), sharex=True, sharey="row", squeeze=False)
    for column, (truth, rows) in zip(grid.T, panels, strict=True):
        for axes, measure in zip(column, _MEASURES, strict=True):
            for name, (label, colour, form) in looks.items():
                own = rows[rows["estimator"] == name]
                look = {"fmt": form, "color": colour, "linewidth": 1, "markersize": 2.5}
                axes.errorbar(own["n"], own[measure], own[f"{measure}_se"], label=label, **look)
        column[0].axhline(0, color=TRUTH, linewidth=1)
        column[2].axhline(0.95, color=TRUTH, linewidth=1)
        column[0].set_title(f"True length-scale {truth:g}")
        log_x(column[-1], sorted(set(rows["n"]))[::2])
        column[-1].set_xlabel("Points, n")
    for axes, label in zip(grid[:, 0], _MEASURES.values(), strict=True):
        axes.set_ylabel(label)
    legend_below(figure, grid[0, 0], 3)
    return figure
