"""The oracle paper's figure."""

import pandas as pd
from matplotlib.figure import Figure

from fitlimits.plotting import (
    BLUE,
    GREEN,
    GREY,
    MARKERS,
    ORANGE,
    TRUTH,
    legend_below,
    log_x,
    styled,
)

_SERIES = {
    "upper": ("Upper bound", ORANGE, "v", "--"),
    "beta": ("Beta estimate", BLUE, "s", "-"),
    "computed": ("Computed from the true μ", TRUTH, "o", "-"),
    "lower": ("Lower bound", GREEN, "^", "--"),
}
_ESTIMATORS = {
    "beta": "Beta",
    "midline": "Midline",
    "plug_in": "Plug-in",
    "grassberger": "Grassberger",
}


@styled
def oracle_deviance(summary: pd.DataFrame) -> Figure:
    """Draw mean deviance by model, with one panel for each consistency."""
    panels = summary.groupby("target_consistency")
    figure = Figure(figsize=(7, 0.9 + 2.2 * len(panels)))
    column = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
    for axes, (consistency, rows) in zip(column, panels, strict=True):
        for index, (name, (label, colour, marker, line)) in enumerate(_SERIES.items()):
            x = rows["model"] + 0.04 * (index - 1.5)
            look = {"color": colour, "marker": marker, "linestyle": line, "linewidth": 1}
            axes.errorbar(x, rows[name], rows[f"{name}_se"], capsize=2, label=label, **look)
        axes.set(title=f"Consistency {consistency:g}", ylabel="Deviance")
    column[-1].set_xticks(summary["model"].unique())
    column[-1].set_xlabel("Observer model (means of simulated runs ± 1 standard error)")
    legend_below(figure, column[0], 4)
    return figure


@styled
def oracle_passes(table: pd.DataFrame) -> Figure:
    """Draw each estimate's bias and RMSE, and the width of the bounds, against the passes."""
    figure = Figure(figsize=(10, 3.7))
    bias, rmse, width = figure.subplots(1, 3)
    for (name, label), marker in zip(_ESTIMATORS.items(), MARKERS, strict=False):
        rows = table[table["estimator"] == name]
        for axes, column in (bias, "bias"), (rmse, "rmse"):
            values, errors = rows[column], rows[f"{column}_se"]
            axes.errorbar(rows["passes"], values, errors, marker=marker, label=label)
    bias.axhline(0, color=TRUTH, linewidth=1)
    bias.set(title="a. Bias (± 1 standard error)", ylabel="Deviance a trial")
    rmse.set(title="b. Root mean squared error", ylim=(0, None))
    width.plot(rows["passes"], rows["interval_width"], "o--", color=GREY, label="95% interval")
    width.plot(rows["passes"], rows["sharp_width"], "o-", color=GREY, label="Sharp bounds")
    width.set(title="c. Mean width", ylim=(0, None))
    width.legend()
    for axes in figure.axes:
        log_x(axes, rows["passes"])
        axes.set_xlabel("Passes of each stimulus")
    legend_below(figure, bias, 4)
    return figure
