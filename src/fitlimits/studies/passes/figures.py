"""The figure of the study of passes."""

import pandas as pd
from matplotlib.figure import Figure

from fitlimits.plotting import GREY, MARKERS, TRUTH, WIDTH, log_x, styled

_ESTIMATORS = {
    "beta": "Beta",
    "midline": "Midline",
    "plug_in": "Plug-in",
    "grassberger": "Grassberger",
}


@styled
def oracle_passes(table: pd.DataFrame) -> Figure:
    """Draw each estimate's bias and RMSE, and the width of the bounds, against the passes."""
    figure = Figure(figsize=(WIDTH, 5))
    bias, rmse, width = figure.subplot_mosaic("aa;bc").values()
    for (name, label), marker in zip(_ESTIMATORS.items(), MARKERS, strict=False):
        rows = table[table["estimator"] == name]
        for axes, column in (bias, "bias"), (rmse, "rmse"):
            values, errors = rows[column], rows[f"{column}_se"]
            axes.errorbar(
                rows["passes"], values, errors, marker=marker, label=label if axes is bias else None
            )
    bias.axhline(0, color=TRUTH, linewidth=1)
    bias.set(title="a. Bias (± 1 standard error)", ylabel="Deviance a trial")
    rmse.set(title="b. Root mean squared error", ylabel="Deviance a trial", ylim=(0, None))
    width.plot(rows["passes"], rows["sharp_width"], "o-", color=GREY, label="Sharp bounds")
    width.plot(rows["passes"], rows["interval_width"], "o--", color=GREY, label="95% interval")
    width.set(title="c. Mean width", ylim=(0, None))
    for axes in figure.axes:
        log_x(axes, rows["passes"])
        axes.set_xlabel("Passes of each stimulus")
    figure.legend(loc="outside lower center", ncols=3)
    return figure
